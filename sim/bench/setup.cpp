#include "sim/bench/setup.hpp"

#include <fmt/format.h>

#include "engine/semantics/time_scale.hpp"
#include "models/interface/time_text.hpp"
#include "sim/iut/library_iut.hpp"
#include "sim/iut/model_iut.hpp"
#include "sim/programs/program_iut.hpp"

namespace horolog {
namespace {

Duration duration_of(const Bench& bench, const Specification& specification) {
    if (bench.duration) return *bench.duration;
    if (!bench.timeout) return default_duration(specification);
    if (*bench.timeout <= longest_time / bench.unit) return *bench.timeout * bench.unit;
    throw InputError{{},
                     fmt::format("a timeout of {} units of {} is over the limit of {}",
                                 *bench.timeout, to_text(bench.unit), to_text(longest_time))};
}

}  // namespace

Setup::Setup(Bench chosen) : bench{std::move(chosen)} {
    specification = std::make_shared<Specification>(read_uppaal_file(bench.model, bench.overrides),
                                                    bench.interface, bench.unit);
    bench.duration = duration_of(bench, *specification);
    bench.resolution = bench.resolution.value_or(std::max(bench.unit / 1000, Duration{1}));

    const Network& network = specification->network;
    const Partition& partition = specification->partition;
    warnings = network.warnings;
    if (partition.conflict) warnings.push_back(*partition.conflict);
    warnings.insert(warnings.end(), partition.unused.begin(), partition.unused.end());

    const Duration blur = bench.tolerance.input + bench.tolerance.output;
    if (!network.clock_constants.empty() && network.clock_constants.front() <= blur / bench.unit) {
        warnings.push_back(
            {{network.file},
             fmt::format("the tolerance of {} in all swallows the model's bound of {}",
                         to_text(blur), to_text(network.clock_constants.front() * bench.unit))});
    }
}

void Setup::require_interface() const {
    if (!bench.interface.empty()) return;
    throw InputError{{bench.model},
                     "no input or output is declared",
                     "name the channels with --input and --output, or give --interface FILE.trn"};
}

std::vector<std::string> Setup::approximations() const {
    if (specification->network.has_stopwatches) return {"stopwatches"};
    return {};
}

IutFactory make_iut(const Setup& setup) {
    const IutSpec& iut = setup.bench.iut;
    switch (iut.kind) {
        case IutSpec::Kind::library: return library_iut(iut.path);
        case IutSpec::Kind::model:
            return model_iut(std::make_shared<Specification>(
                                 read_uppaal_file(iut.path, {iut.system, iut.settings}),
                                 setup.bench.interface, setup.bench.unit),
                             setup.tick(), setup.duration());
        case IutSpec::Kind::program:
            return program_iut(
                iut.program, setup.specification->alphabet.names(Direction::output),
                {.start_date = setup.bench.start_date.value_or(programs::default_start_date),
                 .watchdog = setup.bench.watchdog});
        case IutSpec::Kind::none: break;
    }
    throw InputError{{},
                     "there is no IUT to test",
                     "give --iut-model MODEL, --iut-library LIBRARY or -- COMMAND, or an [iut] in the bench"};
}

}  // namespace horolog
