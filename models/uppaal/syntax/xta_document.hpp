// Reads a model in UPPAAL's XTA text format.
#pragma once

#include <string_view>

#include "models/uppaal/syntax/tokens.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

Document parse_xta(std::string_view text, ParseState& state);

}  // namespace horolog::uppaal
