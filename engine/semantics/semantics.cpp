// Semantics, third part: the start, delays, and forgetting what no guard can see.
#include "engine/semantics/semantics.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace horolog {
namespace {

/// The ceiling of a clock that will be reset before it is compared.
constexpr Bound unused = Bound::below(0);

}  // namespace

Semantics::Semantics(const Specification& specification, Scope scope, Extension extension)
    : view_{specification, scope, std::move(extension)}, evaluator_{specification.network} {}

StateSet Semantics::initial_set() {
    const std::vector<std::int32_t> row = view_.initial_row();
    Zone zone{view_.dimension()};
    for (const int process : view_.processes()) {
        const Location& location = *view_.place(row.data(), process).location;
        if (location.invariant == no_code) continue;
        bounds_.clear();
        if (evaluator_.invariant(location, row.data() + view_.first_slot(), bounds_, stopped_) &&
            std::ranges::all_of(bounds_, [&](const ClockBound& bound) {
                return zone.view().implies(constraint(bound));
            })) {
            continue;
        }
        throw InputError{location.where,
                         fmt::format("the invariant {} of {}.{} does not hold at the start",
                                     location.invariant_text,
                                     view_.network().processes[process].name, location.name)};
    }
    arrive(row.data(), {}, zone);
    StateSet set = empty_set();
    set.insert(row.data(), zone);
    return set;
}

Constraint Semantics::constraint(const ClockBound& bound) const {
    const std::int64_t value = view_.nanoseconds(bound.value);
    const Constraint made{view_.zone_index(bound.left), view_.zone_index(bound.right),
                          bound.strict ? Bound::below(value) : Bound::at_most(value)};
    if (bound.left != 0 && bound.right != 0 && on_diagonal) on_diagonal(made);
    return made;
}

void Semantics::delay(const std::int32_t* row, Zone& zone) {
    if (is_urgent(row)) return;
    zone.delay(stopped_clocks(row));
    for (const ClockBound& bound : bounds_) zone.constrain(constraint(bound));
}

/// Leaves the invariants' bounds in `bounds_`.
std::span<const int> Semantics::stopped_clocks(const std::int32_t* row) {
    bounds_.clear();
    stopped_.clear();
    for (const int process : view_.processes()) {
        const Location& location = *view_.place(row, process).location;
        if (location.invariant == no_code) continue;
        evaluator_.invariant(location, row + view_.first_slot(), bounds_, stopped_);
    }
    stopped_indices_.clear();
    for (const ClockId clock : stopped_) {
        if (view_.zone_index(clock) > 0) stopped_indices_.push_back(view_.zone_index(clock));
    }
    return stopped_indices_;
}

bool Semantics::is_urgent(const std::int32_t* row) {
    for (const int process : view_.processes()) {
        if (view_.place(row, process).location->urgency != Urgency::none) return true;
    }
    if (!view_.has_urgent_channels()) return false;
    for (const int process : view_.processes()) {
        for (const View::Exit& exit : view_.place(row, process).starts) {
            if (!exit.may_be_urgent) continue;
            const Edge& edge = *exit.edge;
            if (edge.guard != no_code &&
                !evaluator_.guard(edge, row + view_.first_slot(), bounds_)) {
                continue;
            }
            const ChannelId id = channel_of(edge, row);
            const Channel& channel = view_.network().channels[id];
            if (!channel.urgent || view_.is_sent_from_outside(id)) continue;
            if (view_.is_received_outside(id)
                    ? outside_is_ready(row, process, id)
                    : channel.broadcast || has_ready_receiver(row, process, id)) {
                return true;
            }
        }
    }
    return false;
}

/// Whether a send to the outside is sure to be possible, so that it stops time or blocks others.
bool Semantics::outside_is_ready(const std::int32_t* row, int sender, ChannelId channel) {
    return view_.scope() != Scope::iut_in_whole || view_.network().channels[channel].broadcast ||
           has_ready_receiver(row, sender, channel);
}

bool Semantics::has_ready_receiver(const std::int32_t* row, int sender, ChannelId channel) {
    for (const int process : view_.listeners(channel)) {
        if (process == sender) continue;
        for (const Edge* edge : view_.place(row, process).receives) {
            if (edge->channel >= 0 && edge->channel != channel) continue;
            bounds_.clear();
            const bool holds = edge->guard == no_code ||
                               evaluator_.guard(*edge, row + view_.first_slot(), bounds_);
            if (holds && bounds_.empty() && channel_of(*edge, row) == channel) return true;
        }
    }
    return false;
}

void Semantics::find_ceilings(const std::int32_t* row) {
    ceilings_.assign(view_.dimension(), unused);
    std::fill_n(&ceilings_[time_clock], 1 + view_.extension().clocks, Bound::none());
    for (const int process : view_.processes()) {
        for (const auto& [clock, bound] : view_.place(row, process).ceilings) {
            ceilings_[clock] = std::max(ceilings_[clock], bound);
        }
    }
}

void Semantics::arrive(const std::int32_t* target, std::span<const Reset> resets, Zone& zone) {
    for (const Reset& reset : resets) zone.assign(reset.clock, reset.value);
    find_ceilings(target);
    zone.release_above(ceilings_);
}

void Semantics::extrapolate(const std::int32_t* row, Zone& zone, std::span<const Bound> extension) {
    find_ceilings(row);
    std::ranges::copy(extension, ceilings_.begin() + time_clock + 1);
    zone.extrapolate(ceilings_);
}

}  // namespace horolog
