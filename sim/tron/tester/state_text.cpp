#include "sim/tron/tester/state_text.hpp"

#include <fmt/core.h>

#include "sim/tron/tester/stamps.hpp"

namespace horolog::tron {
namespace {

std::string clock_text(const std::string& name, ZoneView zone, int clock, Instant origin,
                       Duration unit) {
    const Instant least = origin - Duration{zone.at(0, clock).last()};
    if (const Bound most = zone.at(clock, 0); !most.is_none()) {
        return fmt::format(" {}={}", name,
                           window_text({least, origin + Duration{most.last()}}, unit));
    }
    const Instant whole = round_down(least, unit);
    return fmt::format(" {}{}{}", name, whole == least ? ">=" : ">",
                       whole.time_since_epoch() / unit);
}

std::string state_text(const Tracker& tracker, State state) {
    constexpr std::size_t longest_line = 1000;
    const View& view = tracker.semantics().view();
    const Network& network = view.network();
    const Duration unit = view.specification().unit;
    std::string text = " ";
    for (const int process : view.processes()) {
        text += fmt::format(" {}.{}", network.processes[process].name,
                            view.place(state.row, process).location->name);
    }
    text += clock_text("#t", state.zone, time_clock, tracker.frontier(), unit);
    for (ClockId clock = 1; clock < std::ssize(network.clocks); ++clock) {
        if (const int index = view.zone_index(clock); index > 0)
            text += clock_text(network.clocks[clock], state.zone, index, {}, unit);
    }
    for (std::size_t slot = 0; slot < network.slots.size() && text.size() <= longest_line; ++slot) {
        text +=
            fmt::format(" {}={}", network.slots[slot].name, state.row[view.first_slot() + slot]);
    }
    return (text.size() > longest_line ? text.substr(0, longest_line) + "..." : text) + "\n";
}

}  // namespace

std::size_t count_states(const Tracker& tracker) {
    std::size_t count = 0;
    tracker.states().for_each([&](State /*state*/) { ++count; });
    return count;
}

std::string states_text(const Tracker& tracker, std::size_t most) {
    std::string text;
    std::size_t count = 0;
    tracker.states().for_each([&](State state) {
        if (++count <= most) text += state_text(tracker, state);
    });
    return count > most ? text + fmt::format("  and {} more\n", count - most) : text;
}

}  // namespace horolog::tron
