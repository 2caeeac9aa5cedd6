// Sending signals and waiting for them, signalfd included.
#pragma once

#include "virtual_clock/programs/machine.hpp"
#include "virtual_clock/programs/syscalls/transfer.hpp"

namespace horolog::programs {

/// Null unless the file stands in for a signalfd. The calling process becomes its reader.
SignalFile* use_signal_file(Call& call, const File& file);

Outcome read_signal_file(Call& call, SignalFile& file, const Transfer& transfer);

}  // namespace horolog::programs
