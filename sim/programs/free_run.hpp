// Runs one command in virtual time with no tester, sharing our stdin, stdout and stderr.
//
// Those lead outside, to the wall clock. While a thread waits for one, virtual time keeps pace with
// the wall if a person may be typing. For a pipe it stands still, so that a slow writer changes
// nothing, but only for a while, so that a silent one does not hold the program up.
#pragma once

#include "virtual_clock/programs/supervisor.hpp"

namespace horolog {

/// Gives the command's exit code, or 128 plus its signal. What it leaves running is killed. Throws
/// SupervisorError if it cannot start, cannot be simulated, or waits for ever.
int run_freely(const programs::Launch& launch, programs::SupervisorOptions options);

}  // namespace horolog
