#include "virtual_clock/programs/tracing/core_claim.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>

#include "virtual_clock/programs/network/address.hpp"

namespace horolog::programs {

CoreClaim::CoreClaim() : claim_{socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
    if (sched_getaffinity(0, sizeof allowed_, &allowed_) != 0) return;
    // The kernel has put us where there was room, so the search starts there.
    const int first = std::max(sched_getcpu(), 0);
    for (int sharers = 0;; ++sharers) {
        for (int step = 0; step < CPU_SETSIZE; ++step) {
            const int core = (first + step) % CPU_SETSIZE;
            if (!CPU_ISSET(core, &allowed_)) continue;
            const AbstractName name{fmt::format("horolog/core/{}/{}", core, sharers)};
            if (bind(claim_.get(), name.get(), name.size()) != 0 && errno == EADDRINUSE) continue;
            cpu_set_t only{};
            CPU_SET(core, &only);
            sched_setaffinity(0, sizeof only, &only);
            return;
        }
    }
}

CoreClaim::~CoreClaim() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

}  // namespace horolog::programs
