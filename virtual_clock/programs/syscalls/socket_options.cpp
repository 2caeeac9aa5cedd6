// Options of TCP and UDP sockets. The Unix socket behind one would reject most of them, so we keep
// what a program sets and hand it back. Nagle's algorithm and keep-alive probes are not modelled.
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <algorithm>

#include "virtual_clock/programs/syscalls/datagrams.hpp"
#include "virtual_clock/programs/syscalls/handlers.hpp"
#include "virtual_clock/programs/syscalls/sockets.hpp"

namespace horolog::programs {
namespace {

constexpr std::size_t largest_option = 1024;

bool is_for_kernel(int level, int name) {
    return level == SOL_SOCKET && (name == SO_RCVTIMEO || name == SO_SNDTIMEO ||
                                   name == SO_RCVBUF || name == SO_SNDBUF || name == SO_LINGER);
}

Outcome set_option(Call& call) {
    Socket* socket = find_socket(call);
    if (socket == nullptr || is_for_kernel(call.integer(1), call.integer(2))) return pass();
    const auto size = static_cast<socklen_t>(call.arguments[4]);
    if (size > largest_option) return result(-EINVAL);
    std::string value(size, '\0');
    call.tracee.read(call.arguments[3], value.data(), size);
    socket->options[{call.integer(1), call.integer(2)}] = value;
    return result(0);
}

std::optional<int> derived_option(Call& call, Socket& socket) {
    if (call.integer(1) != SOL_SOCKET) return std::nullopt;
    switch (call.integer(2)) {
        case SO_TYPE: return socket.is_tcp ? SOCK_STREAM : SOCK_DGRAM;
        case SO_DOMAIN: return socket.family;
        case SO_PROTOCOL: return socket.is_tcp ? IPPROTO_TCP : IPPROTO_UDP;
        case SO_ERROR:
            return socket.error != 0 ? take_error(call, socket)
                                     : integer_option(call.file(), SO_ERROR);
        default: return std::nullopt;
    }
}

Outcome get_option(Call& call) {
    Socket* socket = find_socket(call);
    if (socket == nullptr) return pass();
    const std::size_t room = call.tracee.read<socklen_t>(call.arguments[4]);
    std::string value;
    if (const auto number = derived_option(call, *socket)) {
        value.assign(reinterpret_cast<const char*>(&*number), sizeof *number);
    } else if (const auto set = socket->options.find({call.integer(1), call.integer(2)});
               set != socket->options.end()) {
        value = set->second;
    } else if (call.integer(1) == SOL_SOCKET) {
        return pass();
    } else if (call.integer(1) != IPPROTO_IP || call.integer(2) != IP_OPTIONS) {
        value.resize(std::min(room, largest_option));
    }
    value.resize(std::min(value.size(), room));
    call.tracee.write(call.arguments[3], value.data(), value.size());
    call.tracee.write(call.arguments[4], static_cast<socklen_t>(value.size()));
    return result(0);
}

/// A program can wait by asking how much there is to read.
Outcome count_readable(Call& call) {
    int count = 0;
    if (const Socket* socket = find_socket(call); socket != nullptr && !socket->is_tcp) {
        if (!socket->inbox.empty()) count = static_cast<int>(socket->inbox.front().bytes.size());
    } else if (!call.file() || ioctl(call.file().copy.get(), FIONREAD, &count) != 0) {
        return pass();
    }
    call.tracee.write(call.arguments[2], count);
    return count == 0 ? fruitless(0) : result(0);
}

}  // namespace

void add_socket_options(Rules& rules) {
    rules.add({SYS_setsockopt}, set_option);
    rules.add({SYS_getsockopt}, get_option);
    rules.add_if({SYS_ioctl, 1, UINT32_MAX, FIONREAD}, count_readable);
}

}  // namespace horolog::programs
