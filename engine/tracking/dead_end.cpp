#include "engine/tracking/dead_end.hpp"

#include <algorithm>

#include "engine/polyhedra/exact_states.hpp"

namespace horolog {
namespace {

/// Whether the zone holds a valuation from which not one nanosecond can pass.
bool cannot_delay(Semantics& semantics, const std::int32_t* row, const Zone& zone) {
    Zone later = zone;
    semantics.delay(row, later);
    if (!later.confine(time_clock, 1, 1)) return true;
    for (int clock = time_clock; clock < semantics.view().dimension(); ++clock) {
        if (std::ranges::count(semantics.stopped_clocks(row), clock) == 0) later.shift(clock, -1);
    }
    return !later.view().includes(zone);
}

}  // namespace

bool has_dead_end(const Tracker& tracker, Semantics& iut, Instant at) {
    Tracker alone = tracker.rewound().continued_in(iut);
    if (alone.wait(at) || alone.frontier() > at) return false;
    StateSet slice = iut.empty_set();
    alone.look(at, at);
    alone.slice(Window::at(at), slice);
    bool found = false;
    slice.for_each([&](State state) {
        std::vector<Zone> idle{Zone{state.zone}};
        iut.steps(state, {hidden_steps | output_steps}, [&](const Step& step) {
            if (!step.needs_committed_outside) subtract(idle, step.source);
        });
        for (const Zone& zone : idle) {
            for_each_real_part(slice, state.row, zone, [&](ZoneView part) {
                found |= cannot_delay(iut, state.row, Zone{part});
            });
        }
    });
    return found;
}

}  // namespace horolog
