// What a run knows, beside its events, that takes the blame for a failure off the IUT.
#pragma once

#include <string>

#include "engine/testers/outcome.hpp"

namespace horolog {

/// Each is empty unless it applies.
struct Excuses {
    /// What horolog denied the IUT. It excuses every failure.
    std::string hindrance;
    /// How the IUT left, if it may have done so unheard or before its last input came. It excuses
    /// a missing output.
    std::string departure;

    /// The outcome, made inconclusive if it is an excused failure.
    Outcome applied_to(const Outcome& outcome) const;
};

}  // namespace horolog
