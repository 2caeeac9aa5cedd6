// Splits query text into queries, tells their kinds apart and compiles those that can be answered.
#pragma once

#include "models/uppaal/compile/scope.hpp"
#include "models/uppaal/queries.hpp"
#include "models/uppaal/syntax/tokens.hpp"

namespace horolog::uppaal {

std::vector<Query> compile_queries(const std::vector<QuerySource>& sources, const Scope& system,
                                   ParseState& state);

}  // namespace horolog::uppaal
