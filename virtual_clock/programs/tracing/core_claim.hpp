// Pins us, and so the programs that we start, to one core. Only one of us runs at a time, and a
// hand-over within a core costs a fifth of one between cores.
#pragma once

#include <sched.h>

#include "virtual_clock/programs/descriptor.hpp"

namespace horolog::programs {

/// Takes the allowed core that the fewest other supervisors on this machine have taken.
class CoreClaim {
public:
    CoreClaim();
    ~CoreClaim();
    CoreClaim(const CoreClaim&) = delete;
    CoreClaim& operator=(const CoreClaim&) = delete;

private:
    cpu_set_t allowed_{};
    /// A socket that holds an abstract name. The kernel frees it however we end.
    Descriptor claim_;
};

}  // namespace horolog::programs
