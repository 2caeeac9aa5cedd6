// Cheapest ways through a model by brute force: Dijkstra's algorithm, one region at a time.
#pragma once

#include <functional>

#include "tests/engine/reference/regions.hpp"

namespace horolog::reference {

struct Tariff {
    /// Of each whole grain that passes in the region.
    std::function<int(const Region&)> grain = [](const Region&) { return 0; };
    std::function<int(const Transition&)> step = [](const Transition&) { return 0; };
    /// Bits that a step adds to the state.
    std::function<std::uint32_t(const Transition&)> marks = [](const Transition&) { return 0U; };
    /// Steps only at whole grains, which loses nothing if every bound is included.
    bool whole_grains = false;
    /// If set, the cost of going back to the start.
    std::optional<int> reset;
};

struct Visit {
    Region region;
    std::uint32_t marks = 0;
    int cost = 0;
};

struct Survey {
    /// By rising cost. Their time clocks hold only the fraction.
    std::vector<Visit> visits;
    /// Otherwise it has all that cost less than the last.
    bool is_complete = false;
};

Survey survey(const Regions& regions, const Tariff& tariff, std::size_t most_states);

bool is_deadlocked(const Regions& regions, Region region);

/// The model without strict bounds, and without whatever negates a bound.
Model closed(Model model);

}  // namespace horolog::reference
