// The one event type, shared by testers, runs and traces.
#pragma once

#include <cstdint>
#include <horolog/time.hpp>
#include <string>
#include <vector>

#include "models/interface/alphabet.hpp"

namespace horolog {

/// Where an input stands among the things that the IUT does in the same instant.
enum class Order : std::uint8_t {
    /// After all that the IUT had to do.
    settled,
    /// Before it, and the IUT was seen to take the input.
    first,
    /// Given first, but buffered: the outputs that follow may have been decided before it.
    racing,
};

struct Event {
    Instant at;
    Direction direction = Direction::input;
    std::string name;
    std::vector<std::int32_t> values;
    Order order = Order::settled;
    /// Delay that horolog itself had added by then. It widens the stamp as tolerance does.
    Duration slack{0};

    std::string text() const { return action_text(name, values); }
};

/// An input stamped t reached the IUT in [t, t + input]. An output stamped t left it in
/// [t - output, t].
struct Tolerance {
    Duration input{0};
    Duration output{0};

    bool is_zero() const { return input == Duration{0} && output == Duration{0}; }
};

}  // namespace horolog
