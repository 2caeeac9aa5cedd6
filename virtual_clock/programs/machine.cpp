#include "virtual_clock/programs/machine.hpp"

#include <fmt/core.h>

namespace horolog::programs {

std::string Thread::describe() const {
    const std::string whole =
        fmt::format("'{}' (process {})", thread_name(process.id), inner_id(process.id));
    if (tracee.id() == process.id) return "the main thread of " + whole;
    return fmt::format("thread {} '{}' of {}", inner_id(tracee.id()), thread_name(tracee.id()),
                       whole);
}

}  // namespace horolog::programs
