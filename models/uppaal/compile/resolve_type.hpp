// Turns a written type into a Type, evaluating its sizes and bounds.
#pragma once

#include <span>

#include "models/uppaal/compile/scope.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

QualifiedType resolve_type(const TypeSyntax& syntax, const Scope& scope);

/// The type of a declarator that has these dimensions.
QualifiedType with_dimensions(QualifiedType base, std::span<const Expr> dimensions,
                              const Scope& scope);

QualifiedType resolve_parameter(const Parameter& parameter, const Scope& scope);

/// A type whose values can be gone through: a bounded integer or a scalar set.
const Type& resolve_range(const TypeSyntax& syntax, const Scope& scope);

/// The index of a struct's field. An unknown name is an error.
std::size_t find_field(const Type& record, const std::string& name, Position at,
                       Compilation& compilation);

}  // namespace horolog::uppaal
