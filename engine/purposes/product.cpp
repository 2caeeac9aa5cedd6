#include "engine/purposes/product.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace horolog {

Extension extension_for(const Purpose* purpose) {
    if (purpose == nullptr) return {};
    return {.words = 1 + static_cast<int>(purpose->network.slots.size()),
            .clocks = static_cast<int>(purpose->network.clocks.size()) - 1};
}

Zone invariant_of(Semantics& semantics, const std::int32_t* row) {
    Zone zone = everything(semantics.view().dimension());
    semantics.delay(row, zone);
    return zone;
}

Product::Product(const Specification& specification, const Purpose* purpose)
    : purpose_{purpose}, semantics_{specification, Scope::whole, extension_for(purpose)} {
    if (purpose != nullptr) ceilings_ = watcher_.emplace(*purpose).ceilings();
}

std::vector<std::int32_t> Product::initial_row() const {
    std::vector<std::int32_t> row = view().initial_row();
    if (watcher_) std::ranges::copy(watcher_->initial(), row.begin() + view().first_word());
    return row;
}

Fate Product::fate(const std::int32_t* row) const {
    return watcher_ ? watcher_->fate(row + view().first_word()) : Fate::open;
}

std::vector<int> Product::stopped(const std::int32_t* row) {
    std::vector<int> clocks =
        watcher_ ? watcher_->stopped(row + view().first_word()) : std::vector<int>{};
    for (const int clock : semantics_.stopped_clocks(row)) clocks.push_back(clock);
    return clocks;
}

void Product::steps(State from, FunctionRef<Step> visit) {
    semantics_.steps(from, {all_steps}, [&](const Step& step) {
        if (!watcher_ || step.symbol == no_symbol || step.error) return visit(step);
        const Action action{step.symbol, {step.values.begin(), step.values.end()}};
        for (Watcher::Turn& turn :
             watcher_->turns(from.row + view().first_word(), step.source, action)) {
            turn.words.insert(turn.words.begin(), step.target, step.target + view().first_word());
            turn.resets.insert(turn.resets.end(), step.resets.begin(), step.resets.end());
            visit({step.symbol, step.values, step.moves, turn.source, turn.words.data(),
                   turn.resets});
        }
    });
}

void Product::delay(const std::int32_t* row, Zone& zone) {
    if (semantics_.is_urgent(row)) return;
    zone.delay(stopped(row));
    zone.intersect(invariant_of(semantics_, row));
}

void Product::extrapolate(const std::int32_t* row, Zone& zone) {
    zone.release(time_clock);
    semantics_.extrapolate(row, zone, ceilings_);
    zone.release(time_clock);
}

std::vector<std::string> Product::clock_names() const {
    std::vector<std::string> names(view().dimension());
    const std::vector<std::string>& own = view().network().clocks;
    for (ClockId clock = 1; clock < std::ssize(own); ++clock) {
        if (view().zone_index(clock) > 0) names[view().zone_index(clock)] = own[clock];
    }
    for (ClockId clock = 1; watcher_ && clock <= watcher_->clocks(); ++clock) {
        std::string name = purpose_->network.clocks[clock];
        while (std::ranges::count(names, name) > 0) name.insert(0, "purpose.");
        names[Watcher::zone_index(clock)] = name;
    }
    return names;
}

std::string Product::describe(const std::int32_t* row) const {
    std::vector<std::string> parts;
    const auto add = [&](const Network& network, const std::int32_t* cells) {
        for (const Process& process : network.processes) {
            const Location& location = process.locations[*cells++];
            if (process.locations.size() > 1) parts.push_back(process.name + "." + location.name);
        }
        for (const Slot& slot : network.slots) {
            if (const std::int32_t value = *cells++; value != slot.initial)
                parts.push_back(fmt::format("{}={}", slot.name, value));
        }
    };
    add(view().network(), row + View::location_index(0));
    if (watcher_) add(purpose_->network, row + view().first_word());
    return fmt::to_string(fmt::join(parts, " "));
}

}  // namespace horolog
