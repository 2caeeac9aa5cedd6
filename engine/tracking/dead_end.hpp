// States of the IUT side that can neither wait nor act.
#pragma once

#include "engine/tracking/tracker.hpp"

namespace horolog {

/// Whether silence since the tracker's last event can leave `iut` in such a state at `at`.
bool has_dead_end(const Tracker& tracker, Semantics& iut, Instant at);

}  // namespace horolog
