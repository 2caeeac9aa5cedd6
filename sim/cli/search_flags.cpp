#include "sim/cli/search_flags.hpp"

#include "models/expressions/limits.hpp"
#include "models/source/text_file.hpp"

namespace horolog {

Setup load_model_argument(const Arguments& arguments) {
    Bench bench;
    apply_target(bench, arguments.text("MODEL"));
    return load_setup(std::move(bench), arguments);
}

std::vector<Query> load_queries(Setup& setup, const std::vector<QuerySource>& sources) {
    const Bench& bench = setup.bench;
    auto [network, queries] = read_with_queries(read_text_file(bench.model, limits::file_bytes),
                                                bench.model, bench.overrides, sources);
    setup.specification =
        std::make_shared<Specification>(std::move(network), bench.interface, bench.unit);
    return std::move(queries);
}

}  // namespace horolog
