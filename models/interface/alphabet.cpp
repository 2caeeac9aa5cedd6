#include "models/interface/alphabet.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace horolog {
namespace {

/// The items called `name`, or the elements and fields of the one called so.
template <typename Item>
std::vector<std::int32_t> resolve(const Network& network, const std::vector<Item>& items,
                                  const std::string& name, const std::string& kind,
                                  const SourceLocation& where) {
    std::vector<std::int32_t> found;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::string& full = items[i].name;
        if (!full.starts_with(name)) continue;
        if (full == name || full[name.size()] == '[' || full[name.size()] == '.') {
            found.push_back(static_cast<std::int32_t>(i));
        }
    }
    if (!found.empty()) return found;

    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Item& item : items) names.push_back(item.name);
    const bool located = !where.file.empty();
    throw InputError{
        located ? where : SourceLocation{network.file},
        fmt::format("the model{} has no {} '{}'", located ? " " + network.file : "", kind, name),
        suggest(name, names, kind + "s")};
}

bool only_receivers_write(const Network& network, ChannelId channel, SlotId slot) {
    bool receiver_writes = false;
    for (const Process& process : network.processes) {
        bool sends = false;
        bool writes = false;
        for (const Edge& edge : process.edges) {
            const EdgeLabel& label = process.labels[edge.label];
            const bool on_channel = std::ranges::binary_search(label.channels, channel);
            const bool edge_writes = std::ranges::binary_search(label.update.writes, slot);
            sends |= on_channel && edge.sync == Sync::send;
            writes |= edge_writes;
            receiver_writes |= on_channel && edge.sync == Sync::receive && edge_writes;
        }
        if (sends && writes) return false;
    }
    return receiver_writes;
}

}  // namespace

std::string action_text(std::string_view name, std::span<const std::int32_t> values) {
    if (values.empty()) return std::string{name};
    return fmt::format("{}({})", name, fmt::join(values.begin(), values.end(), ","));
}

Alphabet::Alphabet(const Network& network, const Interface& interface)
    : by_channel_(network.channels.size(), no_symbol) {
    for (const Signature& input : interface.inputs) declare(network, input, Direction::input);
    for (const Signature& output : interface.outputs) declare(network, output, Direction::output);
}

void Alphabet::declare(const Network& network, const Signature& signature, Direction direction) {
    std::vector<SlotId> slots;
    for (const std::string& variable : signature.variables) {
        const auto found = resolve(network, network.slots, variable, "variable", signature.where);
        slots.insert(slots.end(), found.begin(), found.end());
    }
    for (const ChannelId channel :
         resolve(network, network.channels, signature.channel, "channel", signature.where)) {
        Symbol symbol{network.channels[channel].name, direction, channel, {}};
        if (const SymbolId known = by_channel_[channel]; known != no_symbol) {
            const bool same_direction = symbols_[known].direction == direction;
            if (same_direction &&
                std::ranges::equal(symbols_[known].carries, slots, {}, &Carried::slot)) {
                continue;
            }
            throw InputError{signature.where,
                             fmt::format("'{}' is declared {}", symbol.name,
                                         same_direction ? "twice, with different variables"
                                                        : "as both an input and an output")};
        }
        for (const SlotId slot : slots) {
            symbol.carries.push_back({slot, direction == Direction::output &&
                                                only_receivers_write(network, channel, slot)});
        }
        by_name_[symbol.name] = by_channel_[channel] = static_cast<SymbolId>(symbols_.size());
        symbols_.push_back(std::move(symbol));
    }
}

SymbolId Alphabet::find(std::string_view name, Direction direction) const {
    const auto found = by_name_.find(name);
    const bool known = found != by_name_.end() && symbols_[found->second].direction == direction;
    return known ? found->second : no_symbol;
}

std::vector<std::string> Alphabet::names(Direction direction) const {
    std::vector<std::string> all;
    for (const Symbol& symbol : symbols_) {
        if (symbol.direction == direction) all.push_back(symbol.name);
    }
    return all;
}

}  // namespace horolog
