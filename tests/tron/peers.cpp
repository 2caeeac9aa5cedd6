#include "tests/tron/peers.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <boost/test/unit_test.hpp>
#include <csignal>
#include <sstream>

namespace horolog::testing {
namespace {

void await_data(const Descriptor& descriptor, const std::string& so_far = {}) {
    pollfd question{descriptor.get(), POLLIN, 0};
    if (::poll(&question, 1, 60'000) <= 0) throw std::runtime_error{"it hangs after: " + so_far};
}

std::string bytes_of(const std::string& hex) {
    std::string bytes;
    std::istringstream words{hex};
    for (int byte = 0; words >> std::hex >> byte;) bytes += static_cast<char>(byte);
    return bytes;
}

sockaddr_in loopback(int port) {
    return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
}

Descriptor new_socket() { return Descriptor{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)}; }

}  // namespace

Background::Background(const Scratch& scratch, const std::string& command) {
    Pipe pipe;
    const std::string script = "PATH=\"$0:$PATH\"; exec " + command;
    const std::string programs = build_dir() / "bin";
    child_ = ::fork();
    if (child_ == 0) {
        if (::chdir(scratch.folder().c_str()) != 0) ::_exit(127);
        ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        ::dup2(pipe.writer.get(), STDOUT_FILENO);
        ::dup2(pipe.writer.get(), STDERR_FILENO);
        ::execl("/bin/bash", "bash", "-c", script.c_str(), programs.c_str(), nullptr);
        ::_exit(127);
    }
    output_ = std::move(pipe.reader);
}

Background::~Background() {
    if (child_ <= 0) return;
    signal(SIGKILL);
    ::waitpid(child_, nullptr, 0);
}

void Background::signal(int number) const {
    if (child_ > 0) ::kill(child_, number);
}

bool Background::read_more() {
    await_data(output_, said_);
    std::array<char, 4096> buffer{};
    const ssize_t size = ::read(output_.get(), buffer.data(), buffer.size());
    if (size > 0) said_.append(buffer.data(), size);
    return size > 0;
}

void Background::await(const std::string& text) {
    while (said_.find('\n', said_.find(text)) == std::string::npos) {
        if (!read_more()) throw std::runtime_error{"it never said '" + text + "', but: " + said_};
    }
}

int Background::port(const std::string& what) {
    const std::string text = "listening for " + what + " on 127.0.0.1:";
    await(text);
    return std::stoi(said_.substr(said_.find(text) + text.size()));
}

Run Background::finish() {
    while (read_more()) {
    }
    int status = 0;
    ::waitpid(std::exchange(child_, -1), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), said_};
}

Wire::Wire(int port) : socket_{new_socket()} {
    const sockaddr_in address = loopback(port);
    const int on = 1;
    ::setsockopt(socket_.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throw std::runtime_error{"cannot connect"};
}

void Wire::send(const std::string& hex) const {
    const std::string bytes = bytes_of(hex);
    ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void Wire::send_bytewise(const std::string& hex) const {
    for (const char byte : bytes_of(hex)) {
        ::send(socket_.get(), &byte, 1, MSG_NOSIGNAL);
        ::usleep(500);
    }
}

std::string Wire::read(std::size_t count) const {
    std::string hex;
    for (unsigned char byte = 0; count > 0; --count) {
        await_data(socket_, hex);
        if (::read(socket_.get(), &byte, 1) != 1) break;
        hex += fmt::format("{}{:02x}", hex.empty() ? "" : " ", byte);
    }
    return hex;
}

void Wire::expect(const std::string& request, const std::string& reply) const {
    send(request);
    BOOST_TEST_INFO("the reply to " << request);
    BOOST_TEST_REQUIRE(read(bytes_of(reply).size()) == reply);
}

Listener::Listener() : socket_{new_socket()} {
    sockaddr_in address = loopback(0);
    auto* any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(socket_.get(), any, size) != 0 || ::listen(socket_.get(), 8) != 0)
        throw std::runtime_error{"cannot listen"};
    ::getsockname(socket_.get(), any, &size);
    port_ = ntohs(address.sin_port);
}

Wire Listener::accept() const {
    await_data(socket_);
    return Wire{Descriptor{::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC)}};
}

}  // namespace horolog::testing
