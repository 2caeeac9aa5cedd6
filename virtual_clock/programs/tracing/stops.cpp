#include "virtual_clock/programs/tracing/stops.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <cerrno>

#include "virtual_clock/programs/tracing/sandbox.hpp"

namespace horolog::programs {

std::optional<int> Stops::take_kept(pid_t thread) {
    const auto entry = kept_.extract(thread);
    return entry ? std::optional{entry.mapped()} : std::nullopt;
}

int Stops::await(pid_t thread, pid_t leader, Patience patience) {
    if (const auto status = take_kept(thread)) return *status;
    // Counting ticks, and not reading a clock, leaves out time in which we were suspended. The
    // first tick may have been on its way already.
    Duration waited = -keeper_tick;
    for (;;) {
        int status = 0;
        // __WCLONE leaves our caller's ordinary children alone. Traced ones count regardless.
        const pid_t changed = waitpid(-1, &status, static_cast<int>(__WCLONE | __WNOTHREAD));
        if (changed < 0 && errno == EINTR) continue;
        if (changed < 0) fail_to("wait for a program");
        if (options_.heartbeat) options_.heartbeat();
        if (changed == thread || (changed == leader && status >> 16 == PTRACE_EVENT_EXEC)) {
            return status;
        }
        if (changed != keeper_) {
            kept_[changed] = status;
            continue;
        }
        // If it was killed, the programs die too, and are reported as usual.
        if (!WIFSTOPPED(status)) continue;
        ptrace(PTRACE_CONT, keeper_, 0, 0);
        waited += keeper_tick;
        if (patience == Patience::watchdog && options_.watchdog > Duration::zero() &&
            waited >= options_.watchdog) {
            throw Stalled{};
        }
    }
}

int Stops::reap(pid_t thread) {
    for (;;) {
        const int status = await(thread, 0, Patience::endless);
        if (!WIFSTOPPED(status)) return status;
    }
}

}  // namespace horolog::programs
