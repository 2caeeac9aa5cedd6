// Starts a program inside the sandbox, traced and filtered from before its exec.
#pragma once

#include <sys/resource.h>

#include "virtual_clock/programs/captured_streams.hpp"
#include "virtual_clock/programs/supervisor.hpp"
#include "virtual_clock/programs/tracing/filter.hpp"
#include "virtual_clock/programs/tracing/sandbox.hpp"
#include "virtual_clock/programs/tracing/stops.hpp"

namespace horolog::programs {

class Launcher {
public:
    /// We hold a copy of every descriptor that a program waits for, so this raises our limit on
    /// descriptors while it lives. Programs get the old one.
    Launcher(const Sandbox& sandbox, Stops& stops, std::span<const Trap> traps);
    ~Launcher() { setrlimit(RLIMIT_NOFILE, &descriptor_limit_); }
    Launcher(const Launcher&) = delete;
    Launcher& operator=(const Launcher&) = delete;

    /// Gives a process that stands at the end of its exec. `streams` is null if they are inherited.
    /// Throws SupervisorError.
    pid_t start(const Launch& launch, const CapturedStreams* streams) const;

private:
    struct Plan;
    [[noreturn]] void fork_inside(Plan& plan) const;
    [[noreturn]] void become_program(Plan& plan) const;
    bool run_to_exec(pid_t process) const;

    const Sandbox& sandbox_;
    Stops& stops_;
    Filter filter_;
    rlimit descriptor_limit_{};
};

}  // namespace horolog::programs
