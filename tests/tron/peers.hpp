// A program in the background, and raw loopback connections to it. Nothing here waits for ever.
#pragma once

#include <sys/types.h>

#include "tests/end_to_end/command.hpp"
#include "virtual_clock/system/descriptor.hpp"

namespace horolog::testing {

class Background {
public:
    /// One command, in the scratch folder, with tron on the PATH.
    Background(const Scratch& scratch, const std::string& command);
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    /// Waits until it says that it listens for `what`, on loopback.
    int port(const std::string& what);
    void await(const std::string& text);
    void signal(int number) const;
    /// Both streams are in `out`.
    Run finish();

private:
    bool read_more();

    pid_t child_ = -1;
    Descriptor output_;
    std::string said_;
};

/// Bytes are written in hexadecimal, as in "01 ff".
class Wire {
public:
    explicit Wire(int port);
    explicit Wire(Descriptor socket) : socket_{std::move(socket)} {}

    void send(const std::string& hex) const;
    void send_bytewise(const std::string& hex) const;
    /// Fewer if the connection ends.
    std::string read(std::size_t count) const;
    /// Sends, and checks the reply.
    void expect(const std::string& request, const std::string& reply) const;
    bool is_silent() const { return socket_.poll_now(POLLIN) == 0; }
    void close() { socket_ = Descriptor{}; }

private:
    Descriptor socket_;
};

class Listener {
public:
    Listener();
    int port() const { return port_; }
    Wire accept() const;

private:
    Descriptor socket_;
    int port_ = 0;
};

}  // namespace horolog::testing
