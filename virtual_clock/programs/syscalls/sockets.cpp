#include "virtual_clock/programs/syscalls/sockets.hpp"

#include <fmt/core.h>
#include <sys/syscall.h>

#include <algorithm>

#include "virtual_clock/programs/syscalls/handlers.hpp"
#include "virtual_clock/programs/syscalls/transfer.hpp"

namespace horolog::programs {
namespace {

/// The path of a Unix socket, or '@' and its abstract name. Empty for any other address.
std::string unix_path(const std::string& name) {
    constexpr std::size_t start = offsetof(sockaddr_un, sun_path);
    if (name.size() <= start || name[0] != AF_UNIX || name[1] != 0) return {};
    if (name[start] != '\0') return name.substr(start, name.find('\0', start) - start);
    return '@' + name.substr(start + 1);
}

/// The same for all paths to one socket. Empty if there is none.
std::string unix_identity(const Call& call, const std::string& path) {
    if (path.empty() || path.starts_with('@')) return path;
    struct stat file {};
    if (stat(call.our_path(AT_FDCWD, path).c_str(), &file) != 0 || !S_ISSOCK(file.st_mode))
        return {};
    return fmt::format("{}:{}", file.st_dev, file.st_ino);
}

/// The C library tries these by itself and does without. So does a server that finds a stale
/// socket.
bool is_worth_reporting(const std::string& path) {
    if (path == "/dev/log" || path.find("/run/nscd/") != std::string::npos ||
        path.starts_with("/run/systemd/") || path.starts_with("/var/lib/sss/")) {
        return false;
    }
    const std::string last_part = path.substr(path.rfind('/') + 1);
    return std::ranges::any_of(unix_sockets(getpid()), [&](const UnixSocketEntry& entry) {
        return entry.name.ends_with(last_part);
    });
}

Outcome open_socket(Call& call) {
    const int family = call.integer(0);
    if (family == AF_UNIX || family == AF_NETLINK) return pass();
    const int flags = call.integer(1) & (SOCK_CLOEXEC | SOCK_NONBLOCK);
    const int type = call.integer(1) & ~flags;
    const int protocol = call.integer(2);
    const bool is_internet = family == AF_INET || family == AF_INET6;
    if (is_internet ? type == SOCK_RAW : family == AF_PACKET || family == AF_CAN) {
        call.refuse("a raw socket");
        return result(-EPERM);
    }
    if (!is_internet) return result(-EAFNOSUPPORT);

    if (type == SOCK_STREAM && (protocol == 0 || protocol == IPPROTO_TCP)) {
        const long number = call.tracee.execute(SYS_socket, {AF_UNIX, call.arguments[1], 0});
        if (number < 0) return result(number);
        const File file{call.process, static_cast<Word>(number)};
        call.machine.network.add(file.status.st_ino, {.family = family});
        return result(number);
    }
    if (type != SOCK_DGRAM || (protocol != 0 && protocol != IPPROTO_UDP)) {
        return result(-EPROTONOSUPPORT);
    }
    StandIn stand_in = call.open_stand_in(flags);
    const int number = stand_in.number;
    const ino_t inode = stand_in.inode;
    if (number >= 0) {
        call.machine.network.add(
            inode, {.is_tcp = false, .family = family, .stand_in = std::move(stand_in)});
    }
    return result(number);
}

std::string name_argument(const Call& call) {
    return read_name(call.tracee, call.arguments[1], static_cast<socklen_t>(call.arguments[2]));
}

Outcome bind_socket(Call& call) {
    const std::string name = name_argument(call);
    if (Socket* socket = find_socket(call)) {
        const auto address = Address::decode(name);
        if (!address) return result(-EINVAL);
        if (name.front() != socket->family) return result(-EAFNOSUPPORT);
        if (address->host.is_inside()) return result(call.machine.network.bind(*socket, *address));
        call.refuse("the address " + address->text());
        return result(-EADDRNOTAVAIL);
    }
    const long failure = call.execute();
    if (failure == 0) {
        // The kernel picks a name if it is given none.
        std::string bound(sizeof(sockaddr_storage), '\0');
        socklen_t size = sizeof(sockaddr_storage);
        getsockname(call.file().copy.get(), reinterpret_cast<sockaddr*>(bound.data()), &size);
        call.machine.network.unix_names.insert(
            unix_identity(call, unix_path(bound.substr(0, size))));
    }
    return result(failure);
}

Outcome listen_on_socket(Call& call) {
    Socket* socket = find_socket(call);
    return socket != nullptr ? result(call.machine.network.listen(*socket, call.file().copy))
                             : pass();
}

Outcome wait_for_backlog() { return wait({.topic = Topic::progress}, restart_if_asked); }

Outcome connect_internet(Call& call, Socket& socket) {
    const std::string name = name_argument(call);
    if (!socket.is_tcp && name.starts_with(char{AF_UNSPEC})) {
        socket.peer.reset();
        return result(0);
    }
    const auto peer = Address::decode(name);
    if (!peer) return result(-EINVAL);
    if (!peer->host.is_inside()) {
        call.refuse("the address " + peer->text());
        return result(-ENETUNREACH);
    }
    if (socket.family == AF_INET && !peer->host.is_v4()) return result(-EAFNOSUPPORT);
    const Descriptor& file = call.file().copy;
    if (!socket.is_tcp) return result(call.machine.network.connect(socket, file, *peer));

    // On loopback the outcome is known at once, but one that does not block is told it later.
    if (socket.error != 0) return result(-std::exchange(socket.error, 0));
    if (socket.state == Socket::State::connecting) {
        socket.state = Socket::State::connected;
        return result(0);
    }
    if (socket.state != Socket::State::fresh) return result(-EISCONN);
    const int failure = call.machine.network.connect(socket, file, *peer);
    if (failure == -ECONNREFUSED) explain_absence(call, socket, *peer);
    if (file.is_blocking()) return failure == -EAGAIN ? wait_for_backlog() : result(failure);
    if (failure == 0) socket.state = Socket::State::connecting;
    if (failure == -ECONNREFUSED) socket.error = ECONNREFUSED;
    return result(failure == 0 || failure == -ECONNREFUSED ? -EINPROGRESS : failure);
}

Outcome connect_socket(Call& call) {
    if (!call.file().is_socket()) return pass();
    Outcome outcome;
    if (Socket* socket = find_socket(call)) {
        outcome = connect_internet(call, *socket);
    } else if (is_refused_unix_name(call, call.arguments[1],
                                    static_cast<socklen_t>(call.arguments[2]))) {
        outcome = result(-ECONNREFUSED);
    } else {
        const bool blocks = call.file().copy.is_blocking();
        const NonBlocking non_blocking{call.file().copy};
        const long failure = call.execute();
        outcome = failure == -EAGAIN && blocks ? wait_for_backlog() : result(failure);
    }
    // Programs that start together race, and a server that can run should get to listen.
    outcome.yields = outcome.kind == Outcome::Kind::result && outcome.value < 0;
    return outcome;
}

Outcome accept_connection(Call& call) {
    const Socket* listener = find_socket(call);
    if (listener != nullptr && !listener->is_tcp) return result(-EOPNOTSUPP);
    const Descriptor& file = call.file().copy;
    if (integer_option(call.file(), SO_ACCEPTCONN) == 0) return pass();
    if (file.poll_now(POLLIN) == 0) {
        return file.is_blocking() ? call.wait_for_file(POLLIN) : fruitless(-EAGAIN);
    }
    if (listener == nullptr) return pass();

    const long number = call.execute_with(1, 0);
    if (number < 0) return result(number);
    const Socket& accepted =
        call.machine.network.adopt(*listener, copy_descriptor(call.process.handle, number));
    write_name(call.tracee, call.arguments[1], call.arguments[2],
               accepted.peer->encode(accepted.family));
    return result(number);
}

Outcome get_name(Call& call) {
    const Socket* socket = find_socket(call);
    if (socket == nullptr) return pass();
    const std::optional<Address> address =
        call.number == SYS_getpeername
            ? socket->peer
            : socket->local.value_or(Address{Host::any(socket->family == AF_INET)});
    if (!address) return result(-ENOTCONN);
    write_name(call.tracee, call.arguments[1], call.arguments[2], address->encode(socket->family));
    return result(0);
}

Outcome shut_down(Call& call) {
    Socket* socket = find_socket(call);
    if (socket == nullptr) return pass();
    if (socket->is_tcp) {
        if (socket->state == Socket::State::fresh) return result(-ENOTCONN);
        if (call.integer(1) != SHUT_RD) socket->may_lose_a_write = false;
        return pass();
    }
    // This is how one thread ends another's wait for a datagram.
    if (call.integer(1) != SHUT_WR) {
        socket->is_shut_for_reading = true;
        socket->stand_in.raise();
    }
    return result(socket->peer ? 0 : -ENOTCONN);
}

}  // namespace

Socket* find_socket(Call& call) {
    return call.file().is_socket() ? call.machine.network.find(call.file().status.st_ino) : nullptr;
}

int integer_option(const File& file, int option) {
    int value = 0;
    socklen_t size = sizeof value;
    getsockopt(file.copy.get(), SOL_SOCKET, option, &value, &size);
    return value;
}

void explain_absence(Call& call, const Socket& socket, const Address& target) {
    // Asking is slow, and a client may try for ever.
    if (call.machine.network.absent_ports.emplace(socket.is_tcp, target.port).second &&
        is_port_served(socket.is_tcp, target.port)) {
        call.refuse(fmt::format("the server at {}, which horolog did not start", target.text()));
    }
}

bool is_refused_unix_name(Call& call, Word address, std::size_t size) {
    if (address == 0) return false;
    const std::string path = unix_path(read_name(call.tracee, address, size));
    const std::string identity = unix_identity(call, path);
    if (identity.empty() || call.machine.network.unix_names.contains(identity)) return false;
    if (is_worth_reporting(path)) call.refuse("the socket " + path);
    return true;
}

void add_sockets(Rules& rules) {
    rules.add({SYS_socket}, open_socket);
    rules.add({SYS_bind}, bind_socket);
    rules.add({SYS_listen}, listen_on_socket);
    rules.add({SYS_connect}, connect_socket);
    rules.add({SYS_accept, SYS_accept4}, accept_connection);
    rules.add({SYS_getsockname, SYS_getpeername}, get_name);
    rules.add({SYS_shutdown}, shut_down);
}

}  // namespace horolog::programs
