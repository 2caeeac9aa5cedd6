// Sending and receiving on a UDP socket. The bytes go between the program's memory and the network
// without passing through the kernel.
#pragma once

#include "virtual_clock/programs/machine.hpp"

namespace horolog::programs {

Outcome send_datagrams(Call& call, Socket& socket);
Outcome receive_datagrams(Call& call, Socket& socket);

/// The socket's pending errno, which is then cleared.
int take_error(Call& call, Socket& socket);

}  // namespace horolog::programs
