// The ways in which a context can use an operand. Each gives a located error for a wrong type.
#pragma once

#include <cstdint>
#include <string_view>

#include "models/uppaal/compile/compilation.hpp"
#include "models/uppaal/compile/operand.hpp"

namespace horolog::uppaal {

[[noreturn]] void fail_type(const Operand& found, std::string_view expected,
                            const Compilation& compilation);

bool matches(const Operand& operand, const Type& type, Match match, Compilation& compilation);

/// An integer or a boolean.
NodeId as_integer(const Operand& operand, Compilation& compilation);

/// An integer, or a constraint on clocks.
NodeId as_condition(const Operand& operand, Compilation& compilation);

/// What to store in a `type`: a number, or the address of an array or struct.
NodeId as_stored(const Operand& operand, const Type& type, Compilation& compilation);

/// A node with the operand's effects, whose value means nothing.
NodeId as_effect(const Operand& operand, Compilation& compilation);

/// Something that can be assigned.
Operand as_target(const Operand& operand, Compilation& compilation);

/// Checks that a reference parameter can stand for the operand. Gives the place that it then names,
/// or the operand itself if that is a value for a constant reference.
Operand as_reference(const Operand& operand, QualifiedType formal, Compilation& compilation);

/// Runs a node that must name no variable but the locals added since `mark`.
std::int32_t evaluate_constant(NodeId node, Address mark, Position at, Compilation& compilation);

}  // namespace horolog::uppaal
