// The requests and replies of TRON's virtual clock.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace horolog::tron {

enum class Operation : std::uint8_t {
    deactivate = 1,
    activate,
    new_mutex,
    destroy_mutex,
    lock,
    unlock,
    new_condition,
    destroy_condition,
    wait,
    wait_until,
    wait_for,
    wake_one,
    wake_all,
    get_time,
    quit = 127,
};

enum ClockCode : std::uint8_t {
    clock_ok = 0,
    clock_error = 64,
    clock_timed_out,
    clock_interrupted,
    clock_busy,
    clock_invalid,
};

struct Request {
    Operation operation = Operation::quit;
    std::array<std::int32_t, 4> arguments{};
};

/// None for a byte that is no operation.
inline std::optional<std::size_t> argument_count(Operation operation) {
    switch (operation) {
        case Operation::deactivate:
        case Operation::activate:
        case Operation::new_mutex:
        case Operation::new_condition:
        case Operation::get_time:
        case Operation::quit: return 0;
        case Operation::destroy_mutex:
        case Operation::lock:
        case Operation::unlock:
        case Operation::destroy_condition:
        case Operation::wake_one:
        case Operation::wake_all: return 1;
        case Operation::wait: return 2;
        case Operation::wait_until:
        case Operation::wait_for: return 4;
    }
    return std::nullopt;
}

/// A thread of this name times out last in its instant, so that it acts on a settled IUT.
inline constexpr std::string_view tester_thread = "horolog tester";

}  // namespace horolog::tron
