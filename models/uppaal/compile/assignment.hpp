// Compiles `=`, `+=` and the like, `++` and `--`, on data and on clocks.
#pragma once

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

Operand compile_assignment(const Expr& expr, const Scope& scope);

}  // namespace horolog::uppaal
