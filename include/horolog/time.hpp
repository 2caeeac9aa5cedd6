// Virtual time: a 64-bit count of nanoseconds since the start of a run.
#pragma once

#include <chrono>

namespace horolog {

using Duration = std::chrono::nanoseconds;

/// Simulated time. It has no now(): only the kernel knows what time it is.
struct VirtualClock {
    using duration = Duration;
};

/// Does not mix with the instants of a wall clock.
using Instant = std::chrono::time_point<VirtualClock, Duration>;

}  // namespace horolog
