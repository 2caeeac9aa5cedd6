// What `lint` says about a model.
#pragma once

#include <string>

#include "sim/bench/setup.hpp"

namespace horolog {

/// For people. Ends in a line end.
std::string summary_text(const Setup& setup);

/// One line, without its end.
std::string summary_json(const Setup& setup);

/// The processes, by side, and the channels, variables and clocks between them, for Graphviz.
std::string signal_flow_dot(const Specification& specification);

}  // namespace horolog
