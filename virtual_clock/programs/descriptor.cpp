#include "virtual_clock/programs/descriptor.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "virtual_clock/programs/supervisor.hpp"

namespace horolog::programs {

Pipe::Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to("make a pipe");
    reader = Descriptor{ends[0]};
    writer = Descriptor{ends[1]};
}

void fail_to(const char* action) {
    throw SupervisorError{fmt::format("cannot {}: {}", action, std::strerror(errno))};
}

}  // namespace horolog::programs
