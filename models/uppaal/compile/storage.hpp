// Gives a declared name its cells, clocks and channels.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

struct InitialValue {
    std::int32_t number = 0;
    /// Of the initialiser, or of the name if there is none.
    Position at = 0;
    bool written = false;
};

Cell describe_cell(const Type& type, std::int32_t name, Cell::Use use);

/// Adds a variable to the state, or a constant to the program. There is a value for each integer
/// in the type, and a written one outside its range is an error.
Operand allocate(const Name& name, QualifiedType type, std::span<const InitialValue> values,
                 const Scope& scope);

/// Adds cells for a function's own use, and returns the address of the first.
Address allocate_local(const Name& name, const Type& type, Compilation& compilation);

Operand local_place(const Type& type, Address address, bool writable, Position at,
                    Compilation& compilation);

/// A node that fills the cells from allocate_local() with what as_stored() gave.
NodeId initialise_local(Address address, const Type& type, NodeId source, Position at,
                        Compilation& compilation);

}  // namespace horolog::uppaal
