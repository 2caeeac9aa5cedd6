// Declares variables, constants and typedefs, and works out their initial values.
#pragma once

#include <vector>

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

/// Globally or in a template. A name whose declaration is refused can still go unused.
void declare_variables(const Variables& variables, Scope& scope);

/// In a function. Appends the nodes that initialise them.
void declare_local_variables(const Variables& variables, Scope& scope, std::vector<NodeId>& steps);

/// A template's parameter that is passed by value. `mark` is from before the argument was compiled.
Operand allocate_argument(const Name& name, QualifiedType type, const Operand& argument,
                          Address mark, const Scope& scope);

}  // namespace horolog::uppaal
