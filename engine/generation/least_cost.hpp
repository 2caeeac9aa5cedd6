// The least value of a linear function on a zone whose bounds are all included. The dual of that
// linear program is a transport problem, which shortest paths solve exactly.
#pragma once

#include <optional>
#include <vector>

#include "engine/zones/zone.hpp"

namespace horolog::generation {

/// A rate times a number of nanoseconds does not fit 64 bits.
__extension__ using Cost = __int128;

/// `weights` are by zone index, and the first is ignored. Empty if there is no least value.
/// `tight` gets constraints that narrow the zone to where the value is least.
std::optional<Cost> least_sum(ZoneView zone, std::vector<std::int64_t> weights,
                              std::vector<Constraint>* tight = nullptr);

}  // namespace horolog::generation
