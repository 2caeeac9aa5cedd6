#include "virtual_clock/programs/descriptor.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>

#include "virtual_clock/programs/supervisor.hpp"

namespace horolog::programs {

void fail_to(const char* action) {
    throw SupervisorError{fmt::format("cannot {}: {}", action, std::strerror(errno))};
}

}  // namespace horolog::programs
