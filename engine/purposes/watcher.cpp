#include "engine/purposes/watcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/interface/time_text.hpp"

namespace horolog {
namespace {

std::int64_t nanoseconds(std::int64_t units, Duration unit) {
    const std::int64_t most = 2 * longest_time / unit + 1;
    return std::clamp(units, -most, most) * unit.count();
}

}  // namespace

Watcher::Watcher(const Purpose& purpose) : purpose_{purpose}, evaluator_{purpose.network} {
    check_plain_overlaps();
}

Watcher::Words Watcher::initial() const {
    Words words{purpose_.automaton().initial};
    for (const Slot& slot : purpose_.network.slots) words.push_back(slot.initial);
    return words;
}

std::vector<int> Watcher::stopped(const std::int32_t* words) {
    std::vector<int> clocks;
    evaluator_.invariant(purpose_.automaton().locations[words[0]], words + 1, bounds_, clocks);
    std::ranges::transform(clocks, clocks.begin(), zone_index);
    return clocks;
}

std::vector<Bound> Watcher::ceilings() const {
    std::vector<Bound> all(clocks(), Bound::below(0));
    for (const EdgeLabel& label : purpose_.automaton().labels) {
        for (const ClockUse& use : label.condition.compares) {
            Bound& ceiling = all[use.clock - 1];
            ceiling = std::max(
                ceiling, use.diagonal ? Bound::none()
                                      : Bound::at_most(nanoseconds(use.ceiling, purpose_.unit)));
        }
    }
    return all;
}

bool Watcher::enable(const Edge& edge, const std::int32_t* slots, Zone& zone) {
    bounds_.clear();
    return evaluator_.guard(edge, slots, bounds_) &&
           std::ranges::all_of(bounds_, [&](const ClockBound& bound) {
               const std::int64_t value = nanoseconds(bound.value, purpose_.unit);
               return zone.constrain({zone_index(bound.left), zone_index(bound.right),
                                      bound.strict ? Bound::below(value) : Bound::at_most(value)});
           });
}

std::vector<Watcher::Turn> Watcher::turns(const std::int32_t* words, ZoneView zone,
                                          const Action& action) {
    const Words before{words, words + 1 + purpose_.network.slots.size()};
    std::vector<Turn> turns;
    Zones rest{Zone{zone}};
    Words shown = before;
    const std::vector<SlotId>& slots = purpose_.slots[action.symbol];
    for (std::size_t i = 0; i < slots.size(); ++i) {
        if (slots[i] >= 0) shown[1 + slots[i]] = action.values[i];
    }
    for (const SymbolId symbol : {action.symbol, no_symbol}) {
        if (fate(words) == Fate::open) add_turns(shown, rest, symbol, turns);
        for (const Turn& turn : turns) subtract(rest, turn.source);
    }
    // A value is there only during its action, which keeps the states few.
    for (Turn& turn : turns) {
        for (const SlotId slot : slots) {
            if (slot >= 0) turn.words[1 + slot] = before[1 + slot];
        }
    }
    for (Zone& part : rest) turns.push_back({std::move(part), before});
    return turns;
}

void Watcher::add_turns(const Words& from, const Zones& zones, SymbolId symbol,
                        std::vector<Turn>& turns) {
    std::vector<std::pair<const Edge*, Zone>> taken;
    for (const Edge& edge : purpose_.automaton().edges) {
        if (edge.source != from[0]) continue;
        for (Zone zone : zones) {
            if (!enable(edge, from.data() + 1, zone) ||
                purpose_.symbols[evaluator_.channel(edge, from.data() + 1)] != symbol) {
                continue;
            }
            for (auto [other, overlap] : taken) {
                if (overlap.intersect(zone)) refuse_overlap(*other, edge);
            }
            taken.emplace_back(&edge, zone);
            Turn& turn = turns.emplace_back(Turn{zone, from});
            std::vector<ClockReset> resets;
            evaluator_.update(edge, turn.words.data() + 1, resets);
            turn.words[0] = edge.target;
            for (const auto& [clock, value] : resets) {
                std::erase_if(turn.resets, [index = zone_index(clock)](const Reset& old) {
                    return old.clock == index;
                });
                turn.resets.push_back({zone_index(clock), nanoseconds(value, purpose_.unit)});
            }
        }
    }
}

/// Edges whose guards read variables are checked as they are met.
void Watcher::check_plain_overlaps() {
    const Process& automaton = purpose_.automaton();
    const Words words = initial();
    std::map<std::pair<int, ChannelId>, std::vector<std::pair<const Edge*, Zone>>> rivals;
    for (const Edge& edge : automaton.edges) {
        Zone zone = everything(time_clock + 1 + clocks());
        if (!automaton.labels[edge.label].condition.reads.empty() || edge.channel < 0 ||
            !enable(edge, words.data() + 1, zone)) {
            continue;
        }
        auto& earlier = rivals[{edge.source, edge.channel}];
        for (auto [other, overlap] : earlier) {
            if (overlap.intersect(zone)) refuse_overlap(*other, edge);
        }
        earlier.emplace_back(&edge, std::move(zone));
    }
}

void Watcher::refuse_overlap(const Edge& first, const Edge& second) const {
    const Process& automaton = purpose_.automaton();
    throw InputError{automaton.labels[second.label].where,
                     fmt::format("the purpose is not deterministic: in '{}', this edge and the one "
                                 "on line {} can take the same action",
                                 automaton.locations[first.source].name,
                                 automaton.labels[first.label].where.line),
                     "give them guards that exclude each other"};
}

}  // namespace horolog
