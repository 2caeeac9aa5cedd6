// Symbolic states for people to read.
#pragma once

#include <string>

#include "engine/tracking/tracker.hpp"

namespace horolog::tron {

std::size_t count_states(const Tracker& tracker);

/// A line for each of the first `most`: locations, clocks in model units, and variables.
std::string states_text(const Tracker& tracker, std::size_t most);

}  // namespace horolog::tron
