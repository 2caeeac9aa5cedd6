#include "engine/generation/least_cost.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace horolog::generation {
namespace {

/// Goods go from the clocks of negative weight to those of positive weight. A unit from i to j
/// costs the bound on `i - j`.
class Transport {
public:
    Transport(ZoneView zone, std::vector<std::int64_t> weights)
        : zone_{zone}, demands_{std::move(weights)} {
        for (int clock = 0; clock < zone.dimension(); ++clock) {
            if (demands_[clock] != 0) (demands_[clock] < 0 ? sources_ : sinks_).push_back(clock);
        }
        for (const int from : sources_) {
            for (const int to : sinks_) {
                if (!zone.at(from, to).is_none()) routes_.push_back({from, to, 0});
            }
        }
    }

    bool solve() {
        return std::ranges::all_of(sinks_, [&](int sink) {
            while (demands_[sink] > 0) {
                if (!supply(sink)) return false;
            }
            return true;
        });
    }

    Cost cost(std::vector<Constraint>* tight) const {
        Cost sum = 0;
        for (const auto& [from, to, load] : routes_) {
            const std::int64_t price = zone_.at(from, to).value();
            sum += Cost{load} * price;
            if (tight != nullptr && load > 0) tight->push_back({to, from, Bound::at_most(-price)});
        }
        return sum;
    }

private:
    struct Route {
        int from;
        int to;
        std::int64_t load;
    };

    /// Sends as much as it can along the cheapest way, which may take loads back.
    bool supply(int sink) {
        std::vector<std::optional<Cost>> distances(demands_.size());
        std::vector<Route*> last(demands_.size());
        for (const int source : sources_) {
            if (demands_[source] < 0) distances[source] = 0;
        }
        const auto shorten = [&](int start, int end, std::int64_t price, Route& route) {
            const std::optional<Cost> before = distances[start];
            if (!before || *before + price >= distances[end].value_or(*before + price + 1))
                return false;
            distances[end] = *before + price;
            last[end] = &route;
            return true;
        };
        for (bool changed = true; std::exchange(changed, false);) {
            for (Route& route : routes_) {
                const std::int64_t price = zone_.at(route.from, route.to).value();
                changed |= shorten(route.from, route.to, price, route);
                changed |= route.load > 0 && shorten(route.to, route.from, -price, route);
            }
        }
        if (!distances[sink]) return false;

        const auto before = [&](int at) { return last[at]->from + last[at]->to - at; };
        std::int64_t amount = demands_[sink];
        int source = sink;
        for (; last[source] != nullptr; source = before(source)) {
            if (last[source]->from == source) amount = std::min(amount, last[source]->load);
        }
        amount = std::min(amount, -demands_[source]);
        for (int at = sink; at != source; at = before(at)) {
            last[at]->load += last[at]->to == at ? amount : -amount;
        }
        demands_[source] += amount;
        demands_[sink] -= amount;
        return true;
    }

    ZoneView zone_;
    std::vector<std::int64_t> demands_;
    std::vector<int> sources_;
    std::vector<int> sinks_;
    std::vector<Route> routes_;
};

}  // namespace

std::optional<Cost> least_sum(ZoneView zone, std::vector<std::int64_t> weights,
                              std::vector<Constraint>* tight) {
    weights[0] = -std::accumulate(weights.begin() + 1, weights.end(), std::int64_t{0});
    Transport transport{zone, std::move(weights)};
    if (!transport.solve()) return std::nullopt;
    return -transport.cost(tight);
}

}  // namespace horolog::generation
