// Timers: alarm, setitimer, timer_create and timerfd. The kernel gets none of them. We keep their
// deadlines, and send the signal or make the descriptor readable ourselves.
#pragma once

#include "virtual_clock/programs/machine.hpp"
#include "virtual_clock/programs/syscalls/transfer.hpp"

namespace horolog::programs {

/// When the first is due, or Instant::max().
Instant next_timer(const Machine& machine);
/// Fires all that are due.
void fire_timers(Machine& machine);

/// Null unless the file stands in for a timerfd.
TimerFile* find_timer_file(Machine& machine, const File& file);
Outcome read_timer_file(Call& call, TimerFile& timer, const Transfer& transfer);

}  // namespace horolog::programs
