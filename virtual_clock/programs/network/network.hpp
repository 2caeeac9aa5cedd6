// The private network of the programs: TCP and UDP on loopback addresses, IPv4 and IPv6.
//
// The kernel's own loopback has real timers and ports that all users share, so none of it is used.
// A TCP socket is really a Unix stream socket, named after its inode. A UDP socket is a stand-in
// whose datagrams wait here. Ports exist only in this table. Results are 0 or a negated errno.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "virtual_clock/programs/network/address.hpp"
#include "virtual_clock/programs/stand_in.hpp"

namespace horolog::programs {

struct Datagram {
    Address source;
    std::string bytes;
};

struct Socket {
    enum class State : std::uint8_t { fresh, listening, connecting, connected, accepted };

    bool is_tcp = true;
    int family = AF_INET;
    State state = State::fresh;
    std::optional<Address> local;
    std::optional<Address> peer;
    /// The errno that its next call reports.
    int error = 0;
    /// The values that the program has set, by level and name. Few of them change anything.
    std::map<std::pair<int, int>, std::string> options;

    /// TCP: the listener has yet to learn our address, so this entry outlives its socket.
    bool awaits_accept = false;
    /// TCP: a write to a closed peer is lost without an error, but only once.
    bool may_lose_a_write = true;

    StandIn stand_in;
    std::deque<Datagram> inbox;
    std::size_t inbox_bytes = 0;
    bool is_shut_for_reading = false;

    /// Set by the network.
    ino_t inode = 0;
    std::uint64_t age = 0;

    bool has(int level, int option) const;
    /// Whether what is sent to `host` reaches the address that it is bound to.
    bool covers(const Host& host) const;
};

class Network {
public:
    /// `keeper` is any process in the programs' network namespace.
    explicit Network(pid_t keeper) : keeper_{keeper} {}

    Socket* find(ino_t inode);
    Socket& add(ino_t inode, Socket socket);

    /// Port 0 takes the next free one.
    int bind(Socket& socket, Address address);
    /// `file` is a copy of the program's descriptor.
    int listen(Socket& socket, const Descriptor& file);
    /// Never blocks: a full backlog gives EAGAIN.
    int connect(Socket& socket, const Descriptor& file, Address peer);
    /// Enters the connection that the program has just accepted.
    Socket& adopt(const Socket& listener, const Descriptor& file);

    /// Gives ECONNREFUSED if nobody is there, which the sender is not to see.
    int send(Socket& socket, Address target, std::string bytes);

    /// Names of Unix sockets that the programs have bound, and so may reach.
    std::set<std::string> unix_names;
    /// The TCP (true) and UDP ports at which a program has found nobody.
    std::set<std::pair<bool, std::uint16_t>> absent_ports;

private:
    bool is_taken(const Socket& socket) const;
    Socket* receiver(bool is_tcp, const Address& target, const Address& source);
    int connect_stream(const Socket& socket, const Descriptor& file, const Address& peer);
    /// We do not see close(), so we ask the kernel when it matters.
    void drop_closed();

    static constexpr std::uint16_t first_free_port = 32768;
    static constexpr std::uint16_t last_free_port = 60999;

    pid_t keeper_;
    std::map<ino_t, Socket> sockets_;
    std::uint64_t added_ = 0;
    std::size_t next_sweep_ = 64;
    std::uint16_t next_port_ = first_free_port;
};

}  // namespace horolog::programs
