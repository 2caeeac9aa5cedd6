// A clock that runs fast or slow against the kernel's. Both read zero at the start.
#pragma once

#include <algorithm>
#include <cstdint>
#include <horolog/time.hpp>

namespace horolog {

class Drift {
public:
    static constexpr std::int64_t billion = 1'000'000'000;

    /// Positive is fast. It must be above minus a billion.
    explicit Drift(std::int64_t parts_per_billion = 0) : rate_{billion + parts_per_billion} {}

    std::int64_t parts_per_billion() const { return rate_ - billion; }
    explicit operator bool() const { return rate_ != billion; }

    /// What this clock reads at a time of the kernel.
    Instant local(Instant global) const { return scale(global, rate_, billion, 0); }
    /// The first time of the kernel at which it reads `local` or more.
    Instant global(Instant local) const { return scale(local, billion, rate_, rate_ - 1); }

private:
    Instant scale(Instant time, __int128_t times, std::int64_t over, std::int64_t rounding) const {
        if (rate_ == billion || time == Instant::max()) return time;
        const __int128_t scaled = (time.time_since_epoch().count() * times + rounding) / over;
        return Instant{Duration{std::min<__int128_t>(scaled, Duration::max().count())}};
    }

    std::int64_t rate_;
};

}  // namespace horolog
