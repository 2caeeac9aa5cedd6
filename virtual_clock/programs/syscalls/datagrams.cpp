#include "virtual_clock/programs/syscalls/datagrams.hpp"

#include <sys/syscall.h>

#include "virtual_clock/programs/syscalls/sockets.hpp"
#include "virtual_clock/programs/syscalls/transfer.hpp"

namespace horolog::programs {
namespace {

constexpr std::size_t largest_v4_datagram = 65'507;
constexpr std::size_t largest_v6_datagram = 65'527;

long send_one(Call& call, Socket& socket, const Transfer& transfer) {
    std::optional<Address> target = socket.peer;
    if (transfer.name != 0 && transfer.name_size != 0) {
        target = Address::decode(read_name(call.tracee, transfer.name, transfer.name_size));
        if (!target || target->port == 0) return -EINVAL;
    }
    if (!target) return -EDESTADDRREQ;
    if (!target->host.is_inside()) {
        call.refuse("the address " + target->text());
        return -ENETUNREACH;
    }
    if (socket.family == AF_INET && !target->host.is_v4()) return -EAFNOSUPPORT;
    if (transfer.size() > (target->host.is_v4() ? largest_v4_datagram : largest_v6_datagram)) {
        return -EMSGSIZE;
    }
    if (const int error = take_error(call, socket)) return -error;
    const int failure = call.machine.network.send(socket, *target, transfer.gather(call.tracee));
    if (failure == -ECONNREFUSED) explain_absence(call, socket, *target);
    return failure != 0 && failure != -ECONNREFUSED ? failure : static_cast<long>(transfer.size());
}

long receive_one(Call& call, Socket& socket, const Transfer& transfer) {
    if ((transfer.flags & MSG_ERRQUEUE) != 0) return -EAGAIN;
    if (const int error = take_error(call, socket)) return -error;
    if (socket.inbox.empty()) return socket.is_shut_for_reading ? 0 : -EAGAIN;

    const Datagram& datagram = socket.inbox.front();
    const long whole = std::ssize(datagram.bytes);
    const long size = transfer.scatter(call.tracee, datagram.bytes);
    write_name(call.tracee, transfer.name, transfer.name_size_address,
               datagram.source.encode(socket.family));
    if (transfer.header != 0) {
        call.tracee.write(transfer.header + offsetof(msghdr, msg_controllen), std::size_t{0});
        call.tracee.write(transfer.header + offsetof(msghdr, msg_flags),
                          size < whole ? int{MSG_TRUNC} : 0);
    }
    if ((transfer.flags & MSG_PEEK) == 0) {
        socket.inbox_bytes -= datagram.bytes.size();
        socket.inbox.pop_front();
        if (socket.inbox.empty()) StandIn::lower(call.file().copy);
    }
    return (transfer.flags & MSG_TRUNC) != 0 ? whole : size;
}

/// Moves the one datagram of a call, or as many of sendmmsg's or recvmmsg's as it can. Gives the
/// result of the last attempt.
template <typename Move>
long move_all(Call& call, Socket& socket, Move move_one) {
    if (call.number != SYS_sendmmsg && call.number != SYS_recvmmsg) {
        return move_one(call, socket, Transfer::of(call));
    }
    for (; call.done < static_cast<unsigned>(call.arguments[2]); ++call.done) {
        const Transfer transfer = Transfer::of(call, call.done);
        const long size = move_one(call, socket, transfer);
        if (size < 0) return size;
        call.tracee.write(transfer.header + offsetof(mmsghdr, msg_len),
                          static_cast<unsigned>(size));
    }
    return 0;
}

Outcome count_or(const Call& call, long last) {
    return result(call.done > 0 ? static_cast<long>(call.done) : last);
}

}  // namespace

int take_error(Call& call, Socket& socket) {
    if (socket.error != 0 && !socket.is_tcp && socket.inbox.empty()) {
        StandIn::lower(call.file().copy);
    }
    return std::exchange(socket.error, 0);
}

Outcome send_datagrams(Call& call, Socket& socket) {
    return count_or(call, move_all(call, socket, send_one));
}

Outcome receive_datagrams(Call& call, Socket& socket) {
    const long last = move_all(call, socket, receive_one);
    if (last != -EAGAIN) return count_or(call, last);
    const int flags = Transfer::of(call).flags;
    const bool blocks =
        (flags & (MSG_DONTWAIT | MSG_ERRQUEUE)) == 0 && call.file().copy.is_blocking();
    if (call.done > 0 && (!blocks || (flags & MSG_WAITFORONE) != 0)) return count_or(call, last);
    return blocks ? call.wait_for_file(POLLIN) : fruitless(-EAGAIN);
}

}  // namespace horolog::programs
