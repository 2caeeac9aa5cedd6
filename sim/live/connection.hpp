// Opens the way to a live IUT.
#pragma once

#include <horolog/time.hpp>

#include "sim/live/endpoint.hpp"
#include "virtual_clock/system/descriptor.hpp"

namespace horolog {

/// Tries again, or listens, for as long as `patience`. Throws InputError.
Descriptor open_connection(const Endpoint& endpoint, Duration patience);

}  // namespace horolog
