// The function pointers of <tron/timing.h>.
#pragma once

namespace horolog::tron {

class SharedClock;

/// At POSIX for null, and otherwise at whichever virtual clock is chosen when they are called.
void point_thread_functions_at(const SharedClock* clock);

}  // namespace horolog::tron
