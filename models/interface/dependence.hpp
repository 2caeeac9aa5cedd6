// Whether one side of a consistent partition can run alone, knowing of the other only what the
// events carry.
#pragma once

#include <optional>
#include <vector>

#include "models/interface/partition.hpp"

namespace horolog {

/// A variable or clock that `side` reads and that the other side changes behind its back.
std::optional<Diagnostic> dependence(const Network& network, const Alphabet& alphabet,
                                     const std::vector<Side>& sides, Side side);

}  // namespace horolog
