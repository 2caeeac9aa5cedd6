// Looks for what explains most confusing verdicts: a deadlock, a side that cannot take what the
// other sends, an edge that never fires, and a run-time error. What it reports is certain. What it
// cannot decide within its budget it leaves out.
#pragma once

#include <string>
#include <vector>

#include "models/interface/specification.hpp"

namespace horolog::search {

struct Findings {
    /// The hint of each holds its witness.
    std::vector<Diagnostic> warnings;
    /// Why the search stopped early, if it did.
    std::string unfinished;
};

/// Steps of models with many clocks or variables count as several.
Findings check_model(const Specification& specification, Duration tick, std::uint64_t steps);

}  // namespace horolog::search
