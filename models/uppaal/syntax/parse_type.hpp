// Parses types and the names declared with them. Two names in a row can only be a type and a
// declarator, so no table of type names is needed.
#pragma once

#include <vector>

#include "models/uppaal/syntax/tokens.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

/// Whether a declaration of variables or a typedef comes next, rather than a statement.
bool at_variables(const Tokens& tokens);

TypeSyntax parse_type(Tokens& tokens);

Binding parse_binding(Tokens& tokens);

/// What follows the type, up to and including the semicolon.
Variables parse_declarators(Tokens& tokens, TypeSyntax type);

/// Variables or a typedef.
Variables parse_variables(Tokens& tokens);

/// Up to a closing bracket or the end of the text.
std::vector<Parameter> parse_parameters(Tokens& tokens);

}  // namespace horolog::uppaal
