#include "tests/engine/reference/regions.hpp"

#include <algorithm>
#include <bit>
#include <climits>

namespace horolog::reference {

Regions::Regions(Model model)
    : model_{std::move(model)}, processes_{static_cast<int>(model_.processes.size())} {
    std::ranges::fill(ceilings_, -8);
    ceilings_[0] = INT_MAX;
    const auto note = [&](const std::vector<Comparison>& comparisons) {
        for (const Comparison& c : comparisons) {
            const int largest = c.constant + (c.variable == none ? 0 : value_count - 1);
            ceilings_[c.clock] = std::max(ceilings_[c.clock], largest * model_.grains * 8);
            if (c.other != none) ceilings_[c.clock] = ceilings_[c.other] = INT_MAX;
        }
    };
    for (const Process& process : model_.processes) {
        for (const Location& place : process.locations) note(place.invariant);
        for (const Edge& edge : process.edges) note(edge.comparisons);
    }
}

std::optional<Region> Regions::delay(const Region& from) const {
    bool runs[clock_count];
    for (int c = 0; c < clock_count; ++c) runs[c] = from.clocks[c] <= ceilings_[c];
    for (int process = 0; process < processes_; ++process) {
        const Location& place = location(from, process);
        if (place.urgent || place.committed) return std::nullopt;
        if (place.stopped_clock != none) runs[place.stopped_clock] = false;
    }
    for (const Transition& urgent : synchronisations(from, true)) {
        if (model_.processes[urgent.moves[0].first].party != Party::outside) return std::nullopt;
    }

    // Whole clocks leave their grain. If there are none, those nearest to the next one reach it.
    bool some_whole = false;
    int largest_fraction = 0;
    for (int c = 0; c < clock_count; ++c) {
        if (!runs[c]) continue;
        some_whole |= from.clocks[c] % 8 == 0;
        largest_fraction = std::max(largest_fraction, from.clocks[c] % 8);
    }
    Region to = from;
    for (int c = 0; c < clock_count; ++c) {
        if (runs[c]) to.clocks[c] += some_whole ? 1 : 8 - largest_fraction;
    }
    normalise(to);
    return meets_invariants(to) ? std::optional{to} : std::nullopt;
}

std::vector<Transition> Regions::transitions(const Region& from) const {
    std::vector<Transition> possible;
    for (Transition& transition : synchronisations(from, false)) {
        if (complete(from, transition)) possible.push_back(std::move(transition));
    }
    const bool has_priorities =
        std::ranges::any_of(model_.channels, [](const Channel& c) { return c.priority != 1; }) ||
        std::ranges::any_of(model_.processes, [](const Process& p) { return p.priority != 0; });
    if (!has_priorities) return possible;

    std::vector<Transition> unblocked;
    for (const Transition& low : possible) {
        const auto blocks_it = [&](const Transition& high) { return blocks(high, low); };
        if (std::ranges::none_of(possible, blocks_it)) unblocked.push_back(low);
    }
    return unblocked;
}

std::vector<Transition> Regions::synchronisations(const Region& from, bool only_urgent) const {
    std::vector<Transition> all;
    for (int process = 0; process < processes_; ++process) {
        for (const Edge& edge : model_.processes[process].edges) {
            if (edge.channel != none && !edge.sends) continue;
            const Channel* channel = edge.sends ? &model_.channels[edge.channel] : nullptr;
            if (only_urgent && (channel == nullptr || !channel->urgent)) continue;
            if (!is_enabled(from, process, edge)) continue;
            if (channel == nullptr) {
                all.push_back({{}, {{process, &edge}}});
            } else {
                const Label label{channel->role, edge.channel, element(from, edge)};
                add_receivers(from, {label, {{process, &edge}}}, all);
            }
        }
    }
    return all;
}

void Regions::add_receivers(const Region& from, const Transition& sent,
                            std::vector<Transition>& all) const {
    const bool broadcast = model_.channels[sent.label.channel].broadcast;
    std::vector<Transition> partial{sent};
    for (int process = 0; process < processes_; ++process) {
        if (process == sent.moves[0].first) continue;
        std::vector<Transition> joined;
        for (const Edge& edge : model_.processes[process].edges) {
            if (edge.channel != sent.label.channel || edge.sends) continue;
            if (!is_enabled(from, process, edge)) continue;
            if (element(from, edge) != sent.label.element) continue;
            for (const Transition& others : partial) {
                (broadcast ? joined : all).emplace_back(others).moves.emplace_back(process, &edge);
            }
        }
        if (!joined.empty()) partial = std::move(joined);
    }
    if (broadcast) all.insert(all.end(), partial.begin(), partial.end());
}

/// Runs the updates. False if an invariant or a committed location rules the transition out.
bool Regions::complete(const Region& from, Transition& transition) const {
    Region& to = transition.target = from;
    bool held_back = is_committed(from);
    bool outside_leads = false;
    for (const auto& [process, edge] : transition.moves) {
        held_back &= !location(from, process).committed;
        outside_leads |= edge->committed;
        for (const auto& [variable, source, constant] : edge->assignments) {
            const int sum = constant + (source == none ? 0 : to.variables[source]);
            to.variables[variable] = static_cast<std::int8_t>(sum % value_count);
        }
        for (const Reset& reset : edge->resets) {
            to.clocks[reset.clock] = static_cast<std::int16_t>(reset.value * model_.grains * 8);
        }
        to.locations[process] = static_cast<std::int8_t>(edge->target);
    }
    if (transition.label.channel != none) {
        const int carried = model_.channels[transition.label.channel].carries;
        if (carried != none) {
            transition.label.value =
                static_cast<unsigned char>(std::exchange(to.variables[carried], 0));
        }
    }
    normalise(to);
    transition.needs_committed_outside = held_back;
    return (!held_back || outside_leads) && meets_invariants(to);
}

/// The outside need neither send nor be committed, so what relies on that blocks nothing. But it
/// may be any process that it stands for.
bool Regions::blocks(const Transition& high, const Transition& low) const {
    const auto rank = [&](const Transition& transition, bool with_outside) {
        const int channel = transition.label.channel;
        std::pair both{channel == none ? 1 : model_.channels[channel].priority, 0};
        for (const auto& [process, edge] : transition.moves) {
            both.second = std::max({both.second, model_.processes[process].priority,
                                    with_outside ? edge->priority : 0});
        }
        return both;
    };
    return model_.processes[high.moves[0].first].party != Party::outside &&
           !high.needs_committed_outside && rank(high, false) > rank(low, true);
}

bool Regions::is_committed(const Region& region) const {
    for (int process = 0; process < processes_; ++process) {
        if (location(region, process).committed) return true;
    }
    return false;
}

bool Regions::is_enabled(const Region& region, int process, const Edge& edge) const {
    if (edge.source != region.locations[process]) return false;
    for (const auto& [variable, value, equal] : edge.conditions) {
        if ((region.variables[variable] == value) != equal) return false;
    }
    return holds(region, edge.comparisons);
}

bool Regions::holds(const Region& region, const std::vector<Comparison>& comparisons) const {
    for (const Comparison& c : comparisons) {
        const int left = region.clocks[c.clock] - (c.other == none ? 0 : region.clocks[c.other]);
        const int units = c.constant + (c.variable == none ? 0 : region.variables[c.variable]);
        const int right = units * model_.grains * 8;
        const bool by_relation[] = {(left < right), left <= right, left == right, left >= right,
                                    (left > right)};
        if (!by_relation[static_cast<int>(c.relation)]) return false;
    }
    return true;
}

bool Regions::meets_invariants(const Region& region) const {
    for (int process = 0; process < processes_; ++process) {
        if (!holds(region, location(region, process).invariant)) return false;
    }
    return true;
}

const Location& Regions::location(const Region& region, int process) const {
    return model_.processes[process].locations[region.locations[process]];
}

int Regions::element(const Region& region, const Edge& edge) const {
    const int index = edge.index == none ? 0 : region.variables[edge.index];
    return (index + edge.element) % model_.channels[edge.channel].width;
}

void Regions::normalise(Region& region) const {
    unsigned fractions = 1;
    for (int c = 0; c < clock_count; ++c) {
        std::int16_t& clock = region.clocks[c];
        if (clock > ceilings_[c]) clock = static_cast<std::int16_t>(ceilings_[c] + 8);
        fractions |= 1U << (clock % 8);
    }
    for (std::int16_t& clock : region.clocks) {
        const int rank = std::popcount(fractions & ((1U << (clock % 8)) - 1));
        clock = static_cast<std::int16_t>(clock / 8 * 8 + rank);
    }
}

}  // namespace horolog::reference
