#include "virtual_clock/programs/network/network.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <tuple>

#include "virtual_clock/programs/tracing/procfs.hpp"

namespace horolog::programs {
namespace {

/// The receiver cannot run during a burst, as it would on a real machine, so this is generous.
constexpr std::size_t inbox_capacity = 16 << 20;
constexpr std::size_t datagram_overhead = 256;

AbstractName name_of(const Socket& socket) {
    return AbstractName{fmt::format("horolog/socket/{}", socket.inode)};
}

/// A second attempt fails, and does no harm.
void take_name(const Socket& socket, const Descriptor& file) {
    const AbstractName name = name_of(socket);
    std::ignore = bind(file.get(), name.get(), name.size());
}

/// Unix sockets count a small write as far larger than TCP does.
void widen_buffer(const Descriptor& file) {
    const int size = 208 << 10;
    setsockopt(file.get(), SOL_SOCKET, SO_SNDBUF, &size, sizeof size);
}

Address or_loopback(Address address, bool is_v4) {
    if (address.host.is_any()) address.host = Host::loopback(is_v4);
    return address;
}

bool may_share_port(const Socket& one, const Socket& other) {
    const auto both = [&](int option) {
        return one.has(SOL_SOCKET, option) && other.has(SOL_SOCKET, option);
    };
    return other.state == Socket::State::accepted || both(SO_REUSEPORT) ||
           (both(SO_REUSEADDR) && other.state != Socket::State::listening);
}

}  // namespace

bool Socket::has(int level, int option) const {
    const auto found = options.find({level, option});
    return found != options.end() && found->second.find_first_not_of('\0') != std::string::npos;
}

bool Socket::covers(const Host& host) const {
    if (!local->host.is_any()) return local->host == host;
    return local->host.is_v4() ? host.is_v4() : !host.is_v4() || !has(IPPROTO_IPV6, IPV6_V6ONLY);
}

Socket* Network::find(ino_t inode) {
    const auto found = sockets_.find(inode);
    return found == sockets_.end() ? nullptr : &found->second;
}

Socket& Network::add(ino_t inode, Socket socket) {
    if (sockets_.size() >= next_sweep_) {
        drop_closed();
        next_sweep_ = 2 * sockets_.size() + 64;
    }
    socket.inode = inode;
    socket.age = added_++;
    return sockets_.insert_or_assign(inode, std::move(socket)).first->second;
}

void Network::drop_closed() {
    std::set<ino_t> open;
    for (const UnixSocketEntry& entry : unix_sockets(keeper_)) open.insert(entry.inode);
    std::erase_if(sockets_, [&](const auto& entry) {
        return !open.contains(entry.first) && !entry.second.awaits_accept;
    });
}

bool Network::is_taken(const Socket& socket) const {
    return std::ranges::any_of(sockets_, [&](const auto& entry) {
        const Socket& other = entry.second;
        return &other != &socket && other.is_tcp == socket.is_tcp && other.local &&
               other.local->port == socket.local->port &&
               (other.covers(socket.local->host) || socket.covers(other.local->host)) &&
               !may_share_port(socket, other);
    });
}

int Network::bind(Socket& socket, Address address) {
    if (socket.local) return -EINVAL;
    socket.local = address;
    if (address.port != 0) {
        if (is_taken(socket)) drop_closed();
        if (!is_taken(socket)) return 0;
    }
    for (int port = first_free_port; address.port == 0 && port <= last_free_port; ++port) {
        socket.local->port = next_port_;
        next_port_ = next_port_ == last_free_port ? first_free_port : next_port_ + 1;
        if (!is_taken(socket)) return 0;
    }
    socket.local.reset();
    return -EADDRINUSE;
}

int Network::listen(Socket& socket, const Descriptor& file) {
    if (!socket.is_tcp) return -EOPNOTSUPP;
    if (socket.peer) return -EINVAL;
    if (!socket.local) bind(socket, {Host::any(socket.family == AF_INET)});
    if (socket.local && is_taken(socket)) drop_closed();
    if (!socket.local || is_taken(socket)) return -EADDRINUSE;
    take_name(socket, file);
    // TCP tries again when a backlog is full, so the longest is the nearest to it.
    if (::listen(file.get(), INT_MAX) != 0) return -errno;
    socket.state = Socket::State::listening;
    return 0;
}

Socket* Network::receiver(bool is_tcp, const Address& target, const Address& source) {
    const auto rank = [](const Socket& socket) {
        return std::tuple{socket.peer.has_value(), !socket.local->host.is_any(),
                          socket.family == AF_INET, socket.age};
    };
    Socket* best = nullptr;
    for (auto& [inode, socket] : sockets_) {
        if (socket.is_tcp != is_tcp || !socket.local || socket.local->port != target.port ||
            !socket.covers(target.host)) {
            continue;
        }
        const bool takes =
            is_tcp ? socket.state == Socket::State::listening
                   : (!socket.peer || socket.peer == source) && !socket.stand_in.is_closed();
        if (takes && (best == nullptr || rank(socket) > rank(*best))) best = &socket;
    }
    return best;
}

int Network::connect_stream(const Socket& socket, const Descriptor& file, const Address& peer) {
    take_name(socket, file);
    widen_buffer(file);
    const NonBlocking non_blocking{file};
    while (Socket* listener = receiver(true, peer, *socket.local)) {
        const AbstractName name = name_of(*listener);
        if (::connect(file.get(), name.get(), name.size()) == 0) return 0;
        if (errno != ECONNREFUSED) return -errno;
        listener->state = Socket::State::fresh;  // It has been closed.
    }
    return -ECONNREFUSED;
}

int Network::connect(Socket& socket, const Descriptor& file, Address peer) {
    const bool is_v4 = peer.host.is_v4();
    peer = or_loopback(peer, is_v4);
    if (!socket.local && bind(socket, {Host::any(socket.family == AF_INET)}) != 0) {
        return -EADDRNOTAVAIL;
    }
    if (socket.is_tcp) {
        if (const int result = connect_stream(socket, file, peer); result != 0) return result;
        socket.awaits_accept = true;
    }
    socket.local = or_loopback(*socket.local, is_v4);
    socket.peer = peer;
    socket.state = Socket::State::connected;
    return 0;
}

Socket& Network::adopt(const Socket& listener, const Descriptor& file) {
    Socket accepted{.family = listener.family,
                    .state = Socket::State::accepted,
                    .local = listener.local,
                    .peer = Address{Host::loopback(listener.family == AF_INET)},
                    .options = listener.options};
    sockaddr_un name{};
    socklen_t size = sizeof name;
    getpeername(file.get(), reinterpret_cast<sockaddr*>(&name), &size);
    ino_t inode = 0;
    std::sscanf(name.sun_path + 1, "horolog/socket/%lu", &inode);
    if (Socket* client = find(inode)) {
        client->awaits_accept = false;
        accepted.local = client->peer;
        accepted.peer = client->local;
    }
    widen_buffer(file);
    struct stat identity {};
    fstat(file.get(), &identity);
    return add(identity.st_ino, std::move(accepted));
}

int Network::send(Socket& socket, Address target, std::string bytes) {
    if (!socket.local && bind(socket, {Host::any(socket.family == AF_INET)}) != 0) return -EAGAIN;
    const bool is_v4 = target.host.is_v4();
    const Address source = or_loopback(*socket.local, is_v4);
    Socket* other = receiver(false, or_loopback(target, is_v4), source);
    if (other == nullptr && socket.peer) {
        socket.error = ECONNREFUSED;
        socket.stand_in.raise();
    }
    if (other == nullptr) return -ECONNREFUSED;
    if (other->inbox_bytes + other->inbox.size() * datagram_overhead > inbox_capacity) return 0;
    other->inbox_bytes += bytes.size();
    other->inbox.push_back({source, std::move(bytes)});
    other->stand_in.raise();
    return 0;
}

}  // namespace horolog::programs
