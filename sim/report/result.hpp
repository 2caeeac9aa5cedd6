// The result of one run or one checked trace, and its two forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/testers/outcome.hpp"
#include "sim/trace/tally.hpp"
#include "virtual_clock/wall/lateness.hpp"

namespace horolog {

struct Result {
    /// The model's name, or the checked trace's.
    std::string subject;
    /// None for a checked trace.
    std::optional<std::uint64_t> seed;
    Outcome outcome;
    Tally tally;
    std::vector<std::string> approximations;
    /// Where the run is recorded, if it is.
    std::string trace;
    /// For a run that was compared with an earlier one: the first difference, or empty.
    std::optional<std::string> difference;
    /// On the wall clock.
    std::optional<Lateness> lateness;
};

/// For people. Ends in a line end.
std::string to_report(const Result& result);

/// One line, without its end.
std::string to_json(const Result& result);

}  // namespace horolog
