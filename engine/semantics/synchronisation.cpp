// Semantics, first part: choosing the edges that make up a step.
#include <algorithm>

#include "engine/semantics/semantics.hpp"

namespace horolog {

void Semantics::steps(State from, Wanted wanted, FunctionRef<Step> visit) {
    from_ = from;
    visit_ = &visit;
    fired_ = 0;
    committed_ = view_.has_committed_locations() &&
                 std::ranges::any_of(view_.processes(), [&](int p) { return is_committed(p); });
    if (view_.network().has_priorities) {
        blockers_.clear();
        collecting_blockers_ = true;
        wanted_ = {all_steps};
        enumerate();
    }
    collecting_blockers_ = false;
    wanted_ = wanted;
    enumerate();
}

void Semantics::enumerate() {
    moves_.clear();
    sent_from_outside_ = false;
    std::uint8_t kinds = wanted_.kinds;
    if (wanted_.action != nullptr) {
        const ChannelId channel = view_.alphabet()[wanted_.action->symbol].channel;
        kinds = view_.kind_of(channel);
        sent_from_outside_ = view_.is_sent_from_outside(channel);
        if (sent_from_outside_) return synchronise(channel, from_.zone);
    }
    for (const int process : view_.processes()) {
        const bool held_back = committed_ && !is_committed(process);
        for (const View::Exit& exit : view_.place(from_.row, process).starts) {
            if ((exit.kinds & kinds) == 0 || (held_back && exit.edge->sync == Sync::none)) continue;
            start(process, *exit.edge);
        }
    }
}

void Semantics::start(int process, const Edge& edge) {
    const auto is_wanted = [&](ChannelId channel) {
        if (view_.is_sent_from_outside(channel)) return false;
        if (wanted_.action == nullptr) return (view_.kind_of(channel) & wanted_.kinds) != 0;
        return view_.alphabet().of_channel(channel) == wanted_.action->symbol;
    };
    if (edge.sync == Sync::send && edge.channel >= 0 && !is_wanted(edge.channel)) return;

    moves_.clear();
    ZoneView zone = from_.zone;
    if (!enable(edge, zone, storage(0))) return;
    moves_.push_back({process, &edge});
    if (edge.sync == Sync::none) return fire(-1, zone);
    const ChannelId channel = channel_of(edge, from_.row);
    if (!is_wanted(channel)) return;
    if (view_.is_received_outside(channel)) return fire(channel, zone);
    synchronise(channel, zone);
}

void Semantics::synchronise(ChannelId channel, ZoneView zone) {
    if (view_.network().channels[channel].broadcast) return broadcast(channel, 0, zone);
    const int sender = sent_from_outside_ ? -1 : moves_.front().process;
    for (const int process : view_.listeners(channel)) {
        if (process == sender || !view_.runs(process)) continue;
        for (const Edge* edge : view_.place(from_.row, process).receives) {
            ZoneView both = zone;
            if (!enable_receiver(*edge, channel, both, storage(moves_.size()))) continue;
            moves_.push_back({process, edge});
            fire(channel, both);
            moves_.pop_back();
        }
    }
}

/// Each listener joins by one enabled edge, and stays out where it has none.
void Semantics::broadcast(ChannelId channel, std::size_t listener, ZoneView zone) {
    const std::vector<int>& listeners = view_.listeners(channel);
    const int sender = sent_from_outside_ ? -1 : moves_.front().process;
    for (; listener < listeners.size(); ++listener) {
        const int process = listeners[listener];
        if (process == sender || !view_.runs(process)) continue;
        bool joins = false;
        std::vector<Zone> outside;
        for (const Edge* edge : view_.place(from_.row, process).receives) {
            ZoneView both = zone;
            if (!enable_receiver(*edge, channel, both, storage(moves_.size()))) continue;
            if (both.includes(zone)) {
                outside.clear();
            } else {
                if (!joins) outside.emplace_back(zone);
                subtract(outside, both);
            }
            joins = true;
            moves_.push_back({process, edge});
            broadcast(channel, listener + 1, both);
            moves_.pop_back();
        }
        if (!joins) continue;
        for (const Zone& part : outside) broadcast(channel, listener + 1, part);
        return;
    }
    fire(channel, zone);
}

void Semantics::input_guards(State from, FunctionRef<ZoneView> visit) {
    from_ = from;
    for (const int process : view_.processes()) {
        for (const Edge* edge : view_.place(from.row, process).receives) {
            if (edge->channel >= 0 && view_.kind_of(edge->channel) != input_steps) continue;
            if (ZoneView zone = from.zone; enable(*edge, zone, storage(0))) visit(zone);
        }
    }
}

bool Semantics::enable(const Edge& edge, ZoneView& zone, Zone& storage) {
    if (edge.guard == no_code) return true;
    bounds_.clear();
    if (!evaluator_.guard(edge, from_.row + view_.first_slot(), bounds_)) return false;
    return std::ranges::all_of(
        bounds_, [&](const ClockBound& bound) { return narrow(zone, constraint(bound), storage); });
}

bool Semantics::enable_receiver(const Edge& edge, ChannelId channel, ZoneView& zone,
                                Zone& storage) {
    if (edge.channel >= 0 && edge.channel != channel) return false;
    return enable(edge, zone, storage) && channel_of(edge, from_.row) == channel;
}

bool Semantics::is_committed(int process) const {
    return view_.place(from_.row, process).location->urgency == Urgency::committed;
}

ChannelId Semantics::channel_of(const Edge& edge, const std::int32_t* row) {
    return edge.channel >= 0 ? edge.channel : evaluator_.channel(edge, row + view_.first_slot());
}

Zone& Semantics::storage(std::size_t depth) {
    if (depth >= storage_.size()) storage_.resize(depth + 1);
    return storage_[depth];
}

}  // namespace horolog
