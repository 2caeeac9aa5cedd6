// A zone with the cost of reaching each of its valuations, which is linear in the clocks (Larsen
// and others, 2001). Waiting and resets keep it linear by splitting the zone along its faces.
// Every bound is included, and the time clock is left free.
#pragma once

#include "engine/generation/least_cost.hpp"
#include "engine/semantics/semantics.hpp"

namespace horolog::generation {

struct PricedZone {
    Zone zone;
    Cost base = 0;
    /// By zone index. Empty where costs do not count.
    std::vector<std::int64_t> slopes;

    /// Within a part of the zone.
    Cost least_cost(ZoneView part) const;

    /// Whether it has every valuation of `other`, at no greater cost.
    bool covers(const PricedZone& other) const;
};

/// What a step leads to from `source`, once time has passed at `rate`. Clocks are cut off at their
/// ceilings, so that only finitely many zones arise.
std::vector<PricedZone> priced_successors(Semantics& semantics, const std::int32_t* target,
                                          PricedZone source, std::span<const Reset> resets,
                                          std::span<const Bound> ceilings, std::int64_t rate,
                                          Duration tick);

}  // namespace horolog::generation
