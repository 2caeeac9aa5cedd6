#include "tests/engine/reference/optimum.hpp"

#include <cstring>
#include <map>
#include <unordered_set>

namespace horolog::reference {

Survey survey(const Regions& regions, const Tariff& tariff, std::size_t most_states) {
    Survey found;
    std::unordered_set<std::string> seen;
    std::multimap<int, Visit> waiting{{0, {}}};
    const auto add = [&](const Visit& visit) { waiting.emplace(visit.cost, visit); };
    while (!waiting.empty() && found.visits.size() < most_states) {
        const Visit at = waiting.extract(waiting.begin()).mapped();
        std::string key(sizeof at.region, '\0');
        std::memcpy(key.data(), &at.region, sizeof at.region);
        if (!seen.insert(key + std::to_string(at.marks)).second) continue;
        found.visits.push_back(at);
        if (std::optional<Region> later = regions.delay(at.region)) {
            const int cost = at.cost + later->time() * tariff.grain(at.region);
            later->clocks[0] %= 8;
            add({*later, at.marks, cost});
        }
        if (tariff.whole_grains && !at.region.is_at_whole_time()) continue;
        for (const Transition& step : regions.transitions(at.region)) {
            add({step.target, at.marks | tariff.marks(step), at.cost + tariff.step(step)});
        }
        if (tariff.reset) add({{}, at.marks, at.cost + *tariff.reset});
    }
    found.is_complete = waiting.empty();
    return found;
}

bool is_deadlocked(const Regions& regions, Region region) {
    // Long enough for every clock to pass every bound.
    for (int wait = 0; wait < 80; ++wait) {
        if (!regions.transitions(region).empty()) return false;
        const std::optional<Region> later = regions.delay(region);
        if (!later) break;
        region = *later;
    }
    return true;
}

Model closed(Model model) {
    const auto close = [](std::vector<Comparison>& comparisons) {
        for (Comparison& c : comparisons) {
            if (c.relation == Relation::less) c.relation = Relation::at_most;
            if (c.relation == Relation::greater) c.relation = Relation::at_least;
        }
    };
    for (Channel& channel : model.channels) {
        channel.broadcast = false;
        channel.priority = 1;
    }
    for (Process& process : model.processes) {
        process.priority = 0;
        for (Location& location : process.locations) close(location.invariant);
        for (Edge& edge : process.edges) close(edge.comparisons);
    }
    return model;
}

}  // namespace horolog::reference
