// How late the kernel has been on the wall clock, in constant memory.
#pragma once

#include <cstdint>
#include <horolog/time.hpp>
#include <map>

namespace horolog {

struct Lateness {
    Duration median{0};
    Duration percentile_99{0};
    Duration worst{0};
};

/// Rounds each sample up to three significant digits.
class LatenessHistogram {
public:
    void add(Duration sample);
    Lateness summary() const;

private:
    Duration percentile(std::uint64_t percent) const;

    std::map<Duration, std::uint64_t> counts_;
    std::uint64_t total_ = 0;
};

}  // namespace horolog
