// Wakes parked threads for their signals.
//
// The kernel queues and delivers signals as ever, but wakes no thread that stands at a ptrace stop.
// So whenever one may have been sent we look at the queues, and give the turn to the thread that
// the kernel would have chosen. A stop signal is never delivered: the process gets no turn while it
// is pending, and the kernel removes it when a SIGCONT comes.
#pragma once

#include "virtual_clock/programs/machine.hpp"

namespace horolog::programs {

/// Throws Gone if the process has been killed.
void notice_signals(Machine& machine, Process& process);

/// Whether a pending signal ends the wait of a thread that stands at a call.
bool is_interrupted(const Thread& thread);

/// Whether delivering this signal would stop the thread's process.
bool would_stop(const Thread& thread, int signal);

}  // namespace horolog::programs
