// Lets Ctrl-C end a test with a verdict and whole logs. A second one ends the process.
#pragma once

#include <array>
#include <atomic>
#include <csignal>

namespace horolog::tron {

class Interruption {
public:
    Interruption() {
        has_come_ = false;
        struct sigaction action {};
        action.sa_handler = [](int /*signal*/) { has_come_ = true; };
        action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
        ::sigaction(SIGINT, &action, &before_.front());
        ::sigaction(SIGTERM, &action, &before_.back());
    }
    ~Interruption() {
        ::sigaction(SIGINT, &before_.front(), nullptr);
        ::sigaction(SIGTERM, &before_.back(), nullptr);
    }
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

    static bool has_come() { return has_come_; }

private:
    static inline std::atomic<bool> has_come_ = false;
    std::array<struct sigaction, 2> before_{};
};

}  // namespace horolog::tron
