// Semantics, second part: running the chosen edges, and deciding whether the step exists.
#include <fmt/format.h>

#include <algorithm>

#include "engine/semantics/semantics.hpp"
#include "engine/zones/limit_reached.hpp"
#include "models/interface/time_text.hpp"

namespace horolog {

void Semantics::fire(ChannelId channel, ZoneView zone) {
    if (++fired_ > most_steps_of_a_state) {
        throw LimitReached{
            fmt::format("one state has more than the limit of {} steps", most_steps_of_a_state)};
    }
    const bool held_back = committed_ && std::ranges::none_of(moves_, [&](const Move& move) {
                               return is_committed(move.process);
                           });
    if (held_back) {
        const bool open =
            channel >= 0 && (sent_from_outside_ || view_.is_received_outside(channel));
        // The outside need not be committed just now, so such a step blocks no other.
        if (!open || !view_.outside_may_be_committed(channel) || collecting_blockers_) return;
    }

    target_.assign(from_.row, from_.row + view_.row_size());
    Step step{.symbol = channel < 0 ? no_symbol : view_.alphabet().of_channel(channel),
              .moves = moves_,
              .source = zone,
              .target = target_.data(),
              .needs_committed_outside = held_back};
    values_.resize(step.symbol == no_symbol ? 0 : view_.alphabet()[step.symbol].carries.size());
    step.values = values_;
    try {
        if (!run_updates(step) || !meets_invariants(step.source)) return;
    } catch (const InputError&) {
        step.error = std::current_exception();
        step.source = zone;
    }
    if (annotate) annotate(from_.row, step, target_.data() + view_.first_word());
    if (view_.network().has_priorities) return offer(step, channel);
    (*visit_)(step);
}

/// False if the step does not carry the wanted values. An outside receiver may fill in any.
bool Semantics::run_updates(Step& step) {
    std::int32_t* slots = target_.data() + view_.first_slot();
    const std::span<const Carried> carries =
        values_.empty() ? std::span<const Carried>{} : view_.alphabet()[step.symbol].carries;
    const auto read_values = [&](bool written_by_receiver) {
        for (std::size_t i = 0; i < carries.size(); ++i) {
            if (carries[i].written_by_receiver != written_by_receiver) continue;
            values_[i] = slots[carries[i].slot];
            if (wanted_.action != nullptr && wanted_.action->values[i] != values_[i]) return false;
        }
        return true;
    };
    const auto run = [&](const Move& move) {
        if (move.edge->update != no_code) evaluator_.update(*move.edge, slots, assignments_);
        target_[View::location_index(move.process)] = move.edge->target;
    };

    assignments_.clear();
    if (sent_from_outside_) {
        for (std::size_t i = 0; i < carries.size(); ++i) {
            const Slot& slot = view_.network().slots[carries[i].slot];
            const std::int32_t value = wanted_.action->values[i];
            if (value < slot.low || value > slot.high) return false;
            if (!carries[i].written_by_receiver) slots[carries[i].slot] = value;
        }
    } else {
        run(moves_.front());
    }
    if (!read_values(false)) return false;
    for (const Move& receiver : step.moves.subspan(sent_from_outside_ ? 0 : 1)) run(receiver);
    if (!read_values(true) && !view_.is_received_outside(view_.alphabet()[step.symbol].channel)) {
        return false;
    }

    resets_.clear();
    for (const ClockReset& assignment : assignments_) {
        const Reset reset{view_.zone_index(assignment.clock), view_.nanoseconds(assignment.value)};
        if (reset.clock < 0) continue;
        if (reset.value > longest_time.count()) {
            const Move& move = moves_.front();
            throw InputError{
                view_.network().processes[move.process].labels[move.edge->label].where,
                fmt::format("clock '{}' is set to more than the limit of {}",
                            view_.network().clocks[assignment.clock], to_text(longest_time))};
        }
        std::erase_if(resets_, [&](const Reset& earlier) { return earlier.clock == reset.clock; });
        resets_.push_back(reset);
    }
    step.resets = resets_;
    return true;
}

/// Narrows the source zone to where the target's invariants will hold after the resets.
bool Semantics::meets_invariants(ZoneView& zone) {
    bounds_.clear();
    stopped_.clear();
    for (const int process : view_.processes()) {
        const Location& location = *view_.place(target_.data(), process).location;
        if (location.invariant == no_code) continue;
        if (!evaluator_.invariant(location, target_.data() + view_.first_slot(), bounds_,
                                  stopped_)) {
            return false;
        }
    }
    for (const ClockBound& bound : bounds_) {
        Constraint before = constraint(bound);
        for (const Reset& reset : resets_) {
            if (before.left == reset.clock) {
                before = {0, before.right, before.bound.shifted(-reset.value)};
            }
            if (before.right == reset.clock) {
                before = {before.left, 0, before.bound.shifted(reset.value)};
            }
        }
        if (!narrow(zone, before, source_)) return false;
    }
    return true;
}

/// With priorities: notes the step as a blocker, or hands over the parts that nothing blocks.
void Semantics::offer(Step& step, ChannelId channel) {
    const Network& network = view_.network();
    Rank rank{channel < 0 ? network.default_priority : network.channels[channel].priority, 0};
    for (const Move& move : moves_) {
        rank.second = std::max(rank.second, network.processes[move.process].priority);
    }
    const bool open = channel >= 0 && view_.is_received_outside(channel);
    if (collecting_blockers_) {
        if (!open || outside_is_ready(from_.row, moves_.front().process, channel)) {
            blockers_.emplace_back(rank, step.source);
        }
        return;
    }

    // The outside end of a channel may be any process that uses it.
    if (sent_from_outside_) rank.second = INT32_MAX;
    for (const int process : open ? std::span{view_.listeners(channel)} : std::span<const int>{}) {
        rank.second = std::max(rank.second, network.processes[process].priority);
    }
    std::vector<Zone> free{Zone{step.source}};
    for (const auto& [higher, zone] : blockers_) {
        if (higher > rank) subtract(free, zone);
    }
    for (const Zone& part : free) {
        step.source = part;
        (*visit_)(step);
    }
}

}  // namespace horolog
