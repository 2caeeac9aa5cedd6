// Addresses on the programs' private network, and the names of the Unix sockets behind it.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace horolog::programs {

/// An IPv6 address. One of IPv4 is kept in its mapped form, ::ffff:a.b.c.d.
struct Host {
    std::array<std::uint8_t, 16> bytes{};

    static Host any(bool is_v4);
    static Host loopback(bool is_v4);

    bool is_v4() const;
    bool is_any() const { return *this == any(is_v4()); }
    /// Whether it is a loopback address or the wildcard. All others lie outside the simulation.
    bool is_inside() const;
    bool operator==(const Host&) const = default;
};

struct Address {
    Host host;
    std::uint16_t port = 0;

    /// From the bytes of a sockaddr_in or sockaddr_in6. Empty for anything else.
    static std::optional<Address> decode(std::string_view bytes);
    /// The bytes of the sockaddr that a socket of this family would report.
    std::string encode(int family) const;

    /// Such as "127.0.0.1:80" or "[::1]:80".
    std::string text() const;
    bool operator==(const Address&) const = default;
};

/// The name of a Unix socket that is no file.
class AbstractName {
public:
    explicit AbstractName(std::string_view name);

    const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&address_); }
    socklen_t size() const { return size_; }

private:
    sockaddr_un address_{AF_UNIX, {}};
    socklen_t size_;
};

}  // namespace horolog::programs
