// With stopwatches a game's zones hold too much, so it may see ways to its aim that no run takes.
// This looks for a real one, on polyhedra.
#pragma once

#include "engine/games/game.hpp"

namespace horolog {

enum class Inputs : std::uint8_t { all, of_strategy };

/// Empty if the search has met a limit.
std::optional<bool> has_exact_way(const Game& game, Inputs inputs);

}  // namespace horolog
