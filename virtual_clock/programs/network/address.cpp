#include "virtual_clock/programs/network/address.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace horolog::programs {
namespace {

/// Where the four bytes of an IPv4 address lie in its mapped form.
constexpr std::size_t v4_start = 12;
constexpr std::uint8_t v4_loopback_network = 127;

template <typename Struct>
std::string bytes_of(const Struct& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

Host Host::any(bool is_v4) {
    Host host;
    if (is_v4) host.bytes[v4_start - 2] = host.bytes[v4_start - 1] = 0xff;
    return host;
}

Host Host::loopback(bool is_v4) {
    Host host = any(is_v4);
    if (is_v4) host.bytes[v4_start] = v4_loopback_network;
    host.bytes.back() = 1;
    return host;
}

bool Host::is_v4() const {
    return std::equal(bytes.begin(), bytes.begin() + v4_start, any(true).bytes.begin());
}

bool Host::is_inside() const {
    return is_any() ||
           (is_v4() ? bytes[v4_start] == v4_loopback_network : *this == loopback(false));
}

std::optional<Address> Address::decode(std::string_view bytes) {
    sockaddr_in v4{};
    sockaddr_in6 v6{};
    bytes.copy(reinterpret_cast<char*>(&v4), sizeof v4);
    bytes.copy(reinterpret_cast<char*>(&v6), sizeof v6);
    if (v4.sin_family == AF_INET && bytes.size() >= sizeof v4) {
        Address address{Host::any(true), ntohs(v4.sin_port)};
        std::memcpy(&address.host.bytes[v4_start], &v4.sin_addr, sizeof v4.sin_addr);
        return address;
    }
    if (v6.sin6_family == AF_INET6 && bytes.size() >= offsetof(sockaddr_in6, sin6_scope_id)) {
        Address address{{}, ntohs(v6.sin6_port)};
        std::memcpy(address.host.bytes.data(), &v6.sin6_addr, sizeof v6.sin6_addr);
        return address;
    }
    return std::nullopt;
}

std::string Address::encode(int family) const {
    if (family == AF_INET) {
        sockaddr_in v4{AF_INET, htons(port)};
        std::memcpy(&v4.sin_addr, &host.bytes[v4_start], sizeof v4.sin_addr);
        return bytes_of(v4);
    }
    sockaddr_in6 v6{AF_INET6, htons(port)};
    std::memcpy(&v6.sin6_addr, host.bytes.data(), sizeof v6.sin6_addr);
    return bytes_of(v6);
}

std::string Address::text() const {
    std::array<char, INET6_ADDRSTRLEN> name{};
    if (host.is_v4()) {
        return fmt::format(
            "{}:{}", inet_ntop(AF_INET, &host.bytes[v4_start], name.data(), name.size()), port);
    }
    return fmt::format("[{}]:{}", inet_ntop(AF_INET6, host.bytes.data(), name.data(), name.size()),
                       port);
}

AbstractName::AbstractName(std::string_view name)
    : size_{
          static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 +
                                 name.copy(address_.sun_path + 1, sizeof address_.sun_path - 1))} {}

}  // namespace horolog::programs
