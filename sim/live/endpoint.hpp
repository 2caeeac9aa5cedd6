// Where a live IUT is, as a URL says it.
#pragma once

#include <cstdint>
#include <string>

#include "models/source/input_error.hpp"

namespace horolog {

struct Endpoint {
    enum class Kind : std::uint8_t { tcp, tcp_listen, udp, serial };

    Kind kind = Kind::tcp;
    std::string url;
    /// Or the path of a serial port.
    std::string host;
    std::uint16_t port = 0;
    /// Of UDP. The system picks one for 0.
    std::uint16_t local_port = 0;

    unsigned baud = 115'200;
    unsigned data_bits = 8;
    unsigned stop_bits = 1;
    std::string parity = "none";
    std::string flow = "none";
};

/// Throws InputError.
Endpoint parse_endpoint(const std::string& url, const SourceLocation& where);

}  // namespace horolog
