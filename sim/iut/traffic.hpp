// A message from one IUT to another. Traces hold it, and verdicts do not see it.
#pragma once

#include <cstdint>
#include <horolog/time.hpp>
#include <string>
#include <vector>

namespace horolog {

struct Traffic {
    Instant at;
    /// Each as "iut.channel".
    std::string from;
    std::string to;
    std::vector<std::int32_t> values;
    /// None if it is lost, and two if it is repeated.
    std::vector<Instant> arrivals;
};

}  // namespace horolog
