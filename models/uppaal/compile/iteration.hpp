// Compiles what binds a name to each value of a range: quantifiers, and `for (i : T)`.
#pragma once

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

/// The values that a name goes through. Bounds written in place may depend on variables.
struct Range {
    const Type* type = nullptr;
    NodeId low = no_node;
    NodeId high = no_node;
};

Range compile_range(const TypeSyntax& syntax, const Scope& scope);

/// Declares a read-only name whose cell the caller sets, and returns the cell's address.
Address declare_bound_name(const Name& name, const Type& type, Scope& scope);

/// Declares a name for a number that is known.
void declare_number(const Name& name, const Type& type, std::int32_t number, Scope& scope);

Operand compile_quantifier(const Expr& expr, const Scope& scope);

}  // namespace horolog::uppaal
