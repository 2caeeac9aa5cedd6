#include "engine/generation/prices.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/generation/items.hpp"

namespace horolog::generation {
namespace {

int location_named(const Network& network, int index, const std::string& name) {
    const Process& process = network.processes[index];
    std::vector<std::string> names;
    for (const Location& location : process.locations) {
        if (location.name == name) return static_cast<int>(names.size());
        names.push_back(location.name);
    }
    throw InputError{{network.file},
                     fmt::format("{} has no location '{}'", process.name, name),
                     suggest(name, names, "locations")};
}

std::pair<std::string, std::string> split_at_dot(const std::string& name) {
    const std::size_t dot = name.find('.');
    if (dot != std::string::npos) return {name.substr(0, dot), name.substr(dot + 1)};
    throw InputError{{}, fmt::format("'{}' needs its process, as in 'Light.{}'", name, name)};
}

}  // namespace

Prices::Prices(const Specification& specification, const PriceList& steps, const PriceList& rates)
    : specification_{specification},
      evaluator_{specification.network},
      channels_(specification.network.channels.size()) {
    const Network& network = specification.network;
    for (const Process& process : network.processes) {
        edges_.emplace_back(process.labels.size());
        rates_.emplace_back(process.locations.size());
    }
    for (const auto& [name, price] : steps) {
        name.find("->") == std::string::npos ? price_channels(name, price)
                                             : price_edges(name, price);
    }
    for (const auto& [name, rate] : rates) {
        const auto [owner, location] = split_at_dot(name);
        for (const int process : processes_named(network, owner)) {
            rates_[process][location_named(network, process, location)] = rate;
        }
    }
}

void Prices::price_edges(const std::string& name, std::int64_t price) {
    const Network& network = specification_.network;
    const std::size_t arrow = name.find("->");
    const auto [owner, from] = split_at_dot(name.substr(0, arrow));
    bool any = false;
    for (const int process : processes_named(network, owner)) {
        const int source = location_named(network, process, from);
        const int target = location_named(network, process, name.substr(arrow + 2));
        for (const Edge& edge : network.processes[process].edges) {
            if (edge.source != source || edge.target != target) continue;
            edges_[process][edge.label] = price;
            any = true;
        }
    }
    if (!any) throw InputError{{network.file}, fmt::format("the model has no edge '{}'", name)};
}

void Prices::price_channels(const std::string& name, std::int64_t price) {
    std::vector<std::string> names;
    bool any = false;
    for (const Channel& channel : specification_.network.channels) {
        if (channel.name == name || channel.name.starts_with(name + "[")) {
            channels_[names.size()] = price;
            any = true;
        }
        names.push_back(channel.name);
    }
    if (any) return;
    throw InputError{
        {specification_.network.file},
        fmt::format("'{}' is neither a channel nor an edge such as 'P.From->To'", name),
        suggest(name, names, "channels")};
}

Cost Prices::of_step(const std::int32_t* row, std::span<const Move> moves) {
    const std::int32_t* slots = row + View::location_index(static_cast<int>(edges_.size()));
    Cost sum = 0;
    for (const auto& [process, edge] : moves) {
        sum += edges_[process][edge->label];
        if (edge->sync == Sync::send) sum += channels_[evaluator_.channel(*edge, slots)];
    }
    return sum * specification_.unit.count();
}

std::int64_t Prices::rate(const std::int32_t* row) const {
    std::int64_t sum = 0;
    for (int process = 0; process < std::ssize(rates_); ++process) {
        sum += rates_[process][row[View::location_index(process)]];
    }
    return sum;
}

}  // namespace horolog::generation
