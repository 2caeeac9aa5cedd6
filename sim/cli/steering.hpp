// What `test` and `generate` do for a purpose, or for a goal that is played as a game.
#pragma once

#include "sim/cli/bench_flags.hpp"

namespace horolog {

/// Gives the setup its game, if its bench has an aim, and logs how that stands. Throws InputError
/// if the aim cannot be met.
void prepare_steering(Setup& setup);

/// Writes or draws the adaptive test. Gives the exit code.
int generate_tree(Setup& setup, const Arguments& arguments);

}  // namespace horolog
