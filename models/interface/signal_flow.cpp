#include "models/interface/signal_flow.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace horolog {
namespace {

using Kind = Resource::Kind;

void add_uses(const Footprint& footprint, std::int32_t process, bool observable,
              std::set<Use>& uses) {
    const auto add = [&](Kind kind, const std::vector<std::int32_t>& ids, bool writes) {
        for (const std::int32_t id : ids) uses.insert({{kind, id}, process, writes, observable});
    };
    add(Kind::variable, footprint.reads, false);
    add(Kind::variable, footprint.writes, true);
    add(Kind::clock, footprint.resets, true);
    add(Kind::clock, footprint.stops, true);
    for (const ClockUse& use : footprint.compares) add(Kind::clock, {use.clock}, false);
}

}  // namespace

std::vector<Sync> label_syncs(const Process& process) {
    std::vector<Sync> syncs(process.labels.size(), Sync::none);
    for (const Edge& edge : process.edges) syncs[edge.label] = edge.sync;
    return syncs;
}

std::vector<Use> signal_flow(const Network& network, const Alphabet& alphabet) {
    std::set<Use> uses;
    for (std::int32_t p = 0; p < std::ssize(network.processes); ++p) {
        const Process& process = network.processes[p];
        for (const Location& location : process.locations) {
            add_uses(location.footprint, p, false, uses);
        }
        const std::vector<Sync> syncs = label_syncs(process);
        for (std::size_t i = 0; i < syncs.size(); ++i) {
            const EdgeLabel& label = process.labels[i];
            bool always_observable = !label.channels.empty();
            for (const ChannelId channel : label.channels) {
                const bool observable = alphabet.of_channel(channel) != no_symbol;
                always_observable &= observable;
                uses.insert({{Kind::channel, channel}, p, syncs[i] == Sync::send, observable});
            }
            add_uses(label.condition, p, always_observable, uses);
            add_uses(label.update, p, always_observable, uses);
        }
    }

    std::set<Resource> changed;
    for (const Use& use : uses) {
        if (use.writes || use.resource.kind == Kind::channel) changed.insert(use.resource);
    }
    std::erase_if(uses, [&](const Use& use) { return !changed.contains(use.resource); });
    return {uses.begin(), uses.end()};
}

const std::string& name_of(const Network& network, Resource resource) {
    if (resource.kind == Kind::channel) return network.channels[resource.id].name;
    if (resource.kind == Kind::variable) return network.slots[resource.id].name;
    return network.clocks[resource.id];
}

std::string describe(const Network& network, Resource resource) {
    const char* kind = resource.kind == Kind::channel    ? "channel"
                       : resource.kind == Kind::variable ? "variable"
                                                         : "clock";
    return fmt::format("{} '{}'", kind, name_of(network, resource));
}

}  // namespace horolog
