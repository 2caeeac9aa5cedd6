// Zones described plainly, and unions of them.
#pragma once

#include <vector>

#include "engine/zones/zone.hpp"

namespace horolog {

/// Every valuation.
Zone everything(int dimension);

/// Constraints that give the zone, of which none follows from two others or from clocks not being
/// negative.
std::vector<Constraint> fewest_constraints(ZoneView zone);

using Zones = std::vector<Zone>;

/// Adds the zone, merged with those with which it is convex.
void unite(Zones& zones, Zone zone);
Zones without(Zones zones, const Zones& holes);

}  // namespace horolog
