#include "engine/tracking/uptake.hpp"

#include <algorithm>

namespace horolog {
namespace {

/// Narrows a zone of a step's target to the part of its source that leads there.
bool step_back(const Step& step, Zone& zone) {
    for (const Reset& reset : step.resets) {
        if (!zone.confine(reset.clock, reset.value, reset.value)) return false;
        zone.release(reset.clock);
    }
    return zone.intersect(step.source);
}

/// Grows the ready part of the set backwards along hidden steps, to a fixed point.
bool all_become_ready(Semantics& iut, const StateSet& states, const Action& input,
                      const std::function<bool(State)>& matters) {
    StateSet ready = iut.empty_set();
    std::vector<std::vector<Zone>> unready(states.entries());
    const auto mark = [&](std::size_t entry, ZoneView zone) {
        ready.insert(states[entry].row, zone);
        subtract(unready[entry], zone);
    };
    for (std::size_t entry = 0; entry < states.entries(); ++entry) {
        if (!states.is_live(entry)) continue;
        unready[entry].emplace_back(states[entry].zone);
        iut.steps(states[entry], Wanted::only(input),
                  [&](const Step& step) { mark(entry, step.source); });
    }

    for (bool grew = !ready.empty(); grew;) {
        grew = false;
        for (std::size_t entry = states.entries(); entry-- > 0;) {
            for (const Zone& part : std::vector{unready[entry]}) {
                iut.steps({states[entry].row, part}, {hidden_steps}, [&](const Step& step) {
                    if (step.error) return;
                    for (Zone& zone : ready.zones_of(step.target)) {
                        if (!step_back(step, zone)) continue;
                        mark(entry, zone);
                        grew = true;
                    }
                });
            }
        }
    }
    for (std::size_t entry = 0; entry < states.entries(); ++entry) {
        if (!unready[entry].empty() && matters(states[entry])) return false;
    }
    return true;
}

}  // namespace

bool all_can_take(Semantics& iut, const StateSet& states, const Action& input,
                  const std::function<bool(State)>& matters) {
    // Mostly one step takes a whole state.
    bool plain = true;
    bool hopeless = false;
    states.for_each([&](State state) {
        if (!plain || !matters(state)) return;
        bool some = false;
        plain = false;
        iut.steps(state, Wanted::only(input), [&](const Step& step) {
            some = true;
            plain = plain || step.source.includes(state.zone);
        });
        hopeless = !some && !iut.view().has_hidden_steps();
    });
    return plain || (!hopeless && all_become_ready(iut, states, input, matters));
}

bool is_mid_sequence(const View& view, State state) {
    return std::ranges::any_of(view.processes(), [&](int process) {
        return view.place(state.row, process).location->urgency == Urgency::committed;
    });
}

}  // namespace horolog
