// Compiles a function and its statements, once for each process that declares it.
#pragma once

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

/// A function that uses something unsupported is refused only where it is called.
void declare_function(const FunctionSyntax& syntax, Scope& scope);

}  // namespace horolog::uppaal
