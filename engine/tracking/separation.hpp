// How far the two sides of a specification can be tracked apart without changing its meaning.
#pragma once

#include "models/interface/specification.hpp"

namespace horolog {

/// Whether the IUT side, run alone, can do all that it can do in the closed network.
bool iut_side_stands_alone(const Specification& specification);

/// Whether the closed network explains a trace exactly when each side alone does.
bool sides_are_independent(const Specification& specification);

}  // namespace horolog
