// The namespaces that the programs of one supervisor share, and the keeper process that holds them.
//
// The keeper is process 1 there, so that ids repeat and orphans are reaped. It is traced like the
// programs, so it dies with us, and takes the namespace along. It also stops ten times a second,
// which ends our wait for a thread that never stops, with no timer or signal handler of ours.
// Where namespaces are forbidden it does only that.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "virtual_clock/programs/descriptor.hpp"

namespace horolog::programs {

inline constexpr std::chrono::milliseconds keeper_tick{100};

/// Starts to trace a child and all that it will start. They are killed if we end. Says whether it
/// could.
bool seize(pid_t child);

/// The error for a seize() that has just failed.
[[noreturn]] void fail_to_seize(int error);

/// Ends a child or tracee of ours that has no other threads, and waits for it.
void kill_and_reap(pid_t process);

class Sandbox {
public:
    /// Throws SupervisorError.
    Sandbox();
    /// All programs must have been reaped.
    ~Sandbox() { kill_and_reap(keeper_); }
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;

    pid_t keeper() const { return keeper_; }

    /// For a forked child: joins the namespaces, of which that of ids holds only for its own
    /// children. Says whether it could.
    bool enter() const;

private:
    bool start_keeper(int namespaces);

    pid_t keeper_ = 0;
    int namespaces_ = 0;
};

}  // namespace horolog::programs
