#include "engine/generation/spent_slots.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

namespace horolog::generation {
namespace {

void for_each_label(const Network& network, const auto& visit) {
    for (const Process& process : network.processes) {
        std::int32_t last = -1;
        for (const Edge& edge : process.edges) {
            if (edge.label != last) visit(edge.sync, process.labels[edge.label]);
            last = edge.label;
        }
    }
}

}  // namespace

std::vector<bool> spent_slots(const Network& network) {
    // By channel: what each of its senders is sure to assign.
    std::vector<std::optional<std::vector<SlotId>>> fresh(network.channels.size());
    for_each_label(network, [&](Sync sync, const EdgeLabel& label) {
        if (sync != Sync::send) return;
        for (const ChannelId channel : label.channels) {
            std::vector<SlotId> both;
            std::ranges::set_intersection(fresh[channel].value_or(label.update.sure_writes),
                                          label.update.sure_writes, std::back_inserter(both));
            fresh[channel] = std::move(both);
        }
    });

    std::vector<bool> spent(network.slots.size(), true);
    for_each_label(network, [&](Sync sync, const EdgeLabel& label) {
        for (const SlotId slot : label.condition.reads) spent[slot] = false;
        for (const SlotId slot : label.update.reads) {
            const auto is_fresh = [&](ChannelId channel) {
                return !fresh[channel] || std::ranges::binary_search(*fresh[channel], slot);
            };
            if (sync != Sync::receive || !std::ranges::all_of(label.channels, is_fresh)) {
                spent[slot] = false;
            }
        }
    });
    for (const Process& process : network.processes) {
        for (const Location& location : process.locations) {
            for (const SlotId slot : location.footprint.reads) spent[slot] = false;
        }
    }
    return spent;
}

}  // namespace horolog::generation
