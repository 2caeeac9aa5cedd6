// Searches for a smaller test that fails alike. It knows nothing of how tests are run.
#pragma once

#include <functional>
#include <optional>

#include "engine/testers/event.hpp"

namespace horolog {

struct Script {
    /// Decides all that the inputs do not, such as the order of threads.
    std::uint64_t seed = 0;
    std::vector<Event> inputs;
    /// When it fails, or until when to wait for that.
    Instant end;
};

struct ShrinkOptions {
    /// Runs a script. If it fails alike, gives the part that ran, with the time of the failure.
    std::function<std::optional<Script>(const Script&)> attempt;
    std::function<bool()> goes_on;
    Duration unit;
    /// The model's clock bounds, in order.
    std::vector<Duration> bounds;
};

/// Drops inputs, shortens and rounds delays, and simplifies values and the order within instants.
Script shrink(Script failing, const ShrinkOptions& options);

}  // namespace horolog
