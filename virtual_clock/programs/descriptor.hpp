// What the supervisor needs of descriptors, beyond owning them.
#pragma once

#include "virtual_clock/system/descriptor.hpp"

namespace horolog::programs {

/// Keeps a file from blocking while it lives. The flag is shared by all copies of a descriptor, so
/// it holds for the program too.
class NonBlocking {
public:
    explicit NonBlocking(const Descriptor& file) : number_{file.get()}, flags_{file.flags()} {
        if ((flags_ & O_NONBLOCK) == 0) fcntl(number_, F_SETFL, flags_ | O_NONBLOCK);
    }
    ~NonBlocking() {
        if ((flags_ & O_NONBLOCK) == 0) fcntl(number_, F_SETFL, flags_);
    }
    NonBlocking(const NonBlocking&) = delete;
    NonBlocking& operator=(const NonBlocking&) = delete;

private:
    int number_;
    int flags_;
};

/// Throws a SupervisorError that reads "cannot `action`: " and the text of errno.
[[noreturn]] void fail_to(const char* action);

}  // namespace horolog::programs
