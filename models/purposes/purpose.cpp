#include "models/purposes/purpose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "models/interface/time_text.hpp"
#include "models/source/text_file.hpp"

namespace horolog {
namespace {

void check_shape(const Network& network) {
    if (network.processes.size() != 1) {
        throw InputError{
            {network.file},
            fmt::format("a purpose has one process, not {}", network.processes.size())};
    }
    const Process& process = network.processes.front();
    for (const Location& location : process.locations) {
        if (location.urgency == Urgency::none && location.footprint.compares.empty() &&
            location.footprint.reads.empty()) {
            continue;
        }
        throw InputError{
            location.where,
            fmt::format("a purpose only watches, so '{}' cannot hold up time", location.name),
            "put bounds in guards; an invariant may only stop clocks, as in x' == 0"};
    }
    for (const Edge& edge : process.edges) {
        if (edge.sync != Sync::none) continue;
        throw InputError{process.labels[edge.label].where, "an edge of a purpose needs an action",
                         "declare chan any, and write any? for every other action"};
    }
}

SymbolId symbol_named(const std::string& name, const SourceLocation& where,
                      const Alphabet& alphabet) {
    std::vector<std::string> names;
    for (const Symbol& symbol : alphabet.symbols()) {
        if (symbol.name == name) return static_cast<SymbolId>(names.size());
        names.push_back(symbol.name);
    }
    if (name == "any") return no_symbol;
    throw InputError{where, fmt::format("'{}' is no input or output", name),
                     suggest(name, names, "actions")};
}

/// A variable of the purpose's process hides a global one.
SlotId slot_showing(const std::string& carried, const Network& network) {
    for (const std::string& name : {network.processes.front().name + "." + carried, carried}) {
        const auto slot = std::ranges::find(network.slots, name, &Slot::name);
        if (slot != network.slots.end()) return static_cast<SlotId>(slot - network.slots.begin());
    }
    return -1;
}

}  // namespace

Duration Purpose::waiting_time() const {
    const std::int64_t most = longest_time / unit;
    std::int64_t units = 0;
    for (const EdgeLabel& label : automaton().labels) {
        for (const ClockUse& use : label.condition.compares)
            units = std::min(units + std::clamp<std::int64_t>(use.ceiling, 0, most), most);
    }
    return units * unit;
}

bool names_purpose_file(const std::string& text) {
    return has_extension(text, ".xml") || has_extension(text, ".xta");
}

Purpose to_purpose(Network automaton, const Specification& specification) {
    check_shape(automaton);
    Purpose purpose{std::move(automaton), specification.unit};
    const Network& network = purpose.network;
    purpose.symbols.assign(network.channels.size(), no_symbol);
    for (const EdgeLabel& label : purpose.automaton().labels) {
        for (const ChannelId channel : label.channels) {
            purpose.symbols[channel] =
                symbol_named(network.channels[channel].name, label.where, specification.alphabet);
        }
    }
    for (const Symbol& symbol : specification.alphabet.symbols()) {
        std::vector<SlotId>& slots = purpose.slots.emplace_back();
        for (const Carried& carried : symbol.carries) {
            slots.push_back(slot_showing(specification.network.slots[carried.slot].name, network));
        }
    }
    for (const Location& location : purpose.automaton().locations) {
        purpose.fates.push_back(location.name == "Accept"   ? Fate::accepted
                                : location.name == "Reject" ? Fate::rejected
                                                            : Fate::open);
    }
    if (std::ranges::count(purpose.fates, Fate::accepted) == 0)
        throw InputError{purpose.automaton().where, "the purpose has no location called Accept"};
    return purpose;
}

}  // namespace horolog
