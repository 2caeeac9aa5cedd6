// The JSON that the page's script draws from. Times are strings of nanoseconds, since the numbers
// of JavaScript hold only 104 days of them.
#pragma once

#include "sim/reports/dossier.hpp"

namespace horolog::reports {

/// A run, with at most so many of its last messages.
std::string run_json(const RunRecord& record, std::uint64_t most_messages);

/// The names in a model, and its automata with what is covered of them.
std::string model_json(const Setup& setup, const Coverage& covered);

std::string overview_json(const Dossier& dossier);

inline std::string json_time(Duration time) { return '"' + std::to_string(time.count()) + '"'; }
inline std::string json_time(Instant at) { return json_time(at.time_since_epoch()); }

}  // namespace horolog::reports
