// Reads a model in the XML that UPPAAL's editor saves. No DTD or external entity is ever loaded.
#pragma once

#include <string_view>

#include "models/uppaal/syntax/tokens.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

/// `text` is UTF-8, whatever it declares.
Document parse_xml(std::string_view text, ParseState& state);

}  // namespace horolog::uppaal
