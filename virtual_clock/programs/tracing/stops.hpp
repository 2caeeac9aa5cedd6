// Waits for one traced thread at a time, under the watchdog. The kernel reports stops and deaths in
// an order of its own, so those of other threads are kept until they are asked for.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>

#include "virtual_clock/programs/supervisor.hpp"

namespace horolog::programs {

/// Thrown when a thread has taken longer than the watchdog allows.
struct Stalled {};

enum class Patience : std::uint8_t { watchdog, endless };

class Stops {
public:
    Stops(pid_t keeper, const SupervisorOptions& options) : keeper_{keeper}, options_{options} {}

    /// The next status of a thread, as waitpid() gives it. A thread that calls exec takes the id of
    /// its `leader`, so that event counts as its own.
    int await(pid_t thread, pid_t leader = 0, Patience patience = Patience::watchdog);

    /// Puts back the status of a thread that has died, for reap().
    void put_back(pid_t thread, int status) { kept_[thread] = status; }

    /// Waits for a dying thread and gives its last status.
    int reap(pid_t thread);

    /// Drops what is known of a thread that an exec has removed.
    void forget(pid_t thread) { kept_.erase(thread); }

private:
    std::optional<int> take_kept(pid_t thread);

    pid_t keeper_;
    const SupervisorOptions& options_;
    std::map<pid_t, int> kept_;
};

}  // namespace horolog::programs
