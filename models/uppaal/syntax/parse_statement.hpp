// Parses the bodies of functions.
#pragma once

#include "models/uppaal/syntax/tokens.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

/// From the opening brace to the closing one.
Statement parse_block(Tokens& tokens);

}  // namespace horolog::uppaal
