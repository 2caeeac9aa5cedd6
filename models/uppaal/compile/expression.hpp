// Checks the types of an expression and compiles it, within a scope.
#pragma once

#include <cstdint>

#include "models/uppaal/compile/operand.hpp"
#include "models/uppaal/compile/scope.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

Operand compile(const Expr& expr, const Scope& scope);

/// An integer or a boolean.
NodeId compile_integer(const Expr& expr, const Scope& scope);

/// An expression that is run only for its effect.
NodeId compile_effect(const Expr& expr, const Scope& scope);

/// An integer that must be known at load time.
std::int32_t constant_integer(const Expr& expr, const Scope& scope);

}  // namespace horolog::uppaal
