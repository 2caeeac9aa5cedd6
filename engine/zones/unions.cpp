#include "engine/zones/unions.hpp"

#include <algorithm>

namespace horolog {

Zone everything(int dimension) {
    Zone zone{dimension};
    for (int clock = 1; clock < dimension; ++clock) zone.release(clock);
    return zone;
}

std::vector<Constraint> fewest_constraints(ZoneView zone) {
    const int size = zone.dimension();
    std::vector<Bound> kept{zone.bounds().begin(), zone.bounds().end()};
    const auto at = [&](int left, int right) -> Bound& { return kept[left * size + right]; };
    std::vector<Constraint> constraints;
    // From the last clock back, so that bounds on one clock outlive those on differences.
    for (const bool is_difference : {true, false}) {
        for (int cell = size * size - 1; cell > 0; --cell) {
            const int left = cell / size;
            const int right = cell % size;
            const Bound bound = at(left, right);
            if (left == right || bound.is_none() || is_difference != (left != 0 && right != 0))
                continue;
            if (left == 0 && bound == Bound::at_most(0)) continue;
            bool follows = false;
            for (int via = 0; via < size && !follows; ++via)
                follows = via != left && via != right && at(left, via) + at(via, right) <= bound;
            follows ? void(at(left, right) = Bound::none())
                    : constraints.push_back({left, right, bound});
        }
    }
    std::ranges::reverse(constraints);
    return constraints;
}

void unite(Zones& zones, Zone zone) {
    if (std::ranges::any_of(zones, [&](const Zone& old) { return old.view().includes(zone); }))
        return;
    while (std::erase_if(zones, [&](const Zone& old) { return zone.merge(old); }) > 0) {
    }
    zones.push_back(std::move(zone));
}

Zones without(Zones zones, const Zones& holes) {
    for (const Zone& hole : holes) subtract(zones, hole);
    return zones;
}

}  // namespace horolog
