// Parses what both file formats share above the level of expressions: declarations, the labels of
// edges and locations, and the system line.
#pragma once

#include <vector>

#include "models/uppaal/syntax/tokens.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

/// Parses one item, and appends whatever it declares.
void parse_declaration(Tokens& tokens, std::vector<Declaration>& declarations);

/// A guard or an invariant.
Label parse_condition_label(Tokens& tokens);

std::vector<Binding> parse_selects(Tokens& tokens);

void parse_synchronisation(Tokens& tokens, EdgeSyntax& edge);

/// The names on a system line, without the word before or the semicolon after.
std::vector<SystemEntry> parse_process_list(Tokens& tokens);

/// From the word `system` to the end of the text. The line may be missing.
void parse_system_line(Tokens& tokens, Document& document);

}  // namespace horolog::uppaal
