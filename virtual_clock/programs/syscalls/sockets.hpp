// Making, naming and connecting sockets. Every address is checked here, before the kernel sees the
// call: programs reach only each other.
#pragma once

#include "virtual_clock/programs/machine.hpp"

namespace horolog::programs {

/// Null unless the call's file is a TCP or UDP socket.
Socket* find_socket(Call& call);

/// An option of the level SOL_SOCKET, or 0.
int integer_option(const File& file, int option);

/// For an address that no supervised program serves: tells the user if an outside server does.
void explain_absence(Call& call, const Socket& socket, const Address& target);

/// Whether the address names a Unix socket that no supervised program has bound.
bool is_refused_unix_name(Call& call, Word address, std::size_t size);

}  // namespace horolog::programs
