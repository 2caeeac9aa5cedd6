// Brings a list of declarations into a scope, in order.
#pragma once

#include <span>

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

/// `int8_t`, `INT16_MAX` and the like. A model's own declarations go in a scope within this one.
void predeclare(Scope& scope);

/// Leaves instances to the caller.
void declare_all(std::span<const Declaration> declarations, Scope& scope);

}  // namespace horolog::uppaal
