// The stretch of time within which something happens.
#pragma once

#include <horolog/time.hpp>

namespace horolog {

/// Both ends are included.
struct Window {
    Instant earliest;
    Instant latest;

    static Window at(Instant instant) { return {instant, instant}; }
    bool contains(Instant instant) const { return earliest <= instant && instant <= latest; }
};

}  // namespace horolog
