// Compiles a whole document: its declarations, and a process for each entry of the system line.
#pragma once

#include "models/uppaal/compile/compilation.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

/// Fills the compilation's network and program.
void compile_system(const Document& document, Compilation& compilation);

}  // namespace horolog::uppaal
