// What the commands that search a model share.
#pragma once

#include "models/uppaal/queries.hpp"
#include "sim/cli/bench_flags.hpp"

namespace horolog {

/// Loads the bench that MODEL names, with the flags.
Setup load_model_argument(const Arguments& arguments);

/// Gives the setup a network that was compiled together with the queries.
std::vector<Query> load_queries(Setup& setup, const std::vector<QuerySource>& sources);

}  // namespace horolog
