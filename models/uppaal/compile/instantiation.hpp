// Makes processes from a template, binding its parameters through any chain of instances.
#pragma once

#include "models/uppaal/compile/scope.hpp"

namespace horolog::uppaal {

/// A template, or an instance that binds the parameters of its target and may open others.
struct Blueprint {
    /// The template at the end of the chain.
    const TemplateSyntax* automaton = nullptr;
    /// Both are null for a template.
    const InstanceSyntax* instance = nullptr;
    const Blueprint* target = nullptr;
    /// Where it was declared.
    const Scope* scope = nullptr;
    int depth = 0;
};

/// Adds one process for each combination of values of the open parameters.
void add_processes(const Blueprint& blueprint, const SystemEntry& entry);

}  // namespace horolog::uppaal
