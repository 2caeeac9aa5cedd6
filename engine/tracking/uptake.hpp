// Whether the tracked states are ready for an input. The model says nothing about a state that is
// not, so after such an input the IUT cannot be blamed.
#pragma once

#include <functional>

#include "engine/semantics/semantics.hpp"

namespace horolog {

/// Whether every state of `states` that `matters` can take the input, after hidden steps that take
/// no time. The set must be closed under those.
bool all_can_take(Semantics& iut, const StateSet& states, const Action& input,
                  const std::function<bool(State)>& matters);

/// Whether the state is in the middle of an atomic sequence, so that a buffered input has to wait.
bool is_mid_sequence(const View& view, State state);

}  // namespace horolog
