#include "sim/bench/setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/coverage/items.hpp"
#include "engine/semantics/time_scale.hpp"
#include "engine/tracking/separation.hpp"
#include "models/interface/time_text.hpp"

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

/// An event that only one side has can be followed only if each side runs alone.
bool loses_events(const Bench& bench, const Specification& specification) {
    const auto lossy = std::ranges::find_if(bench.links, [](const LinkSpec& link) {
        return link.reaches_tester() && link.quality.is_lossy();
    });
    if (lossy == bench.links.end()) return false;
    if (iut_side_stands_alone(specification) && !specification.partition.environment_dependence)
        return true;
    throw InputError{
        lossy->where, "this model cannot be tested over a link that loses or repeats events",
        "its sides must share nothing but events, with no priorities or urgent outputs"};
}

}  // namespace

Setup::Setup(Bench chosen)
    : has_default_duration{!chosen.duration && !chosen.timeout}, bench{std::move(chosen)} {
    specification = std::make_shared<Specification>(read_uppaal_file(bench.model, bench.overrides),
                                                    bench.interface, bench.unit);
    bench.duration = duration_of(bench, *specification);
    bench.resolution = bench.resolution.value_or(std::max(bench.unit / 1000, Duration{1}));

    if (bench.on_wall_clock) {
        constexpr Duration wall_tolerance = std::chrono::milliseconds{10};
        bench.input_tolerance = bench.input_tolerance.value_or(wall_tolerance);
        bench.output_tolerance = bench.output_tolerance.value_or(wall_tolerance);
    }
    tolerance = {.input = bench.input_tolerance.value_or(Duration{0}),
                 .output = bench.output_tolerance.value_or(Duration{0}),
                 .lossy = loses_events(bench, *specification)};

    if (bench.measures_coverage()) coverage_items = CoverageItems{*specification}.size();

    const Network& network = specification->network;
    const Partition& partition = specification->partition;
    warnings = network.warnings;
    if (partition.conflict) warnings.push_back(*partition.conflict);
    warnings.insert(warnings.end(), partition.unused.begin(), partition.unused.end());

    const auto longest_link = [&](LinkEnd LinkSpec::*end) {
        Duration longest{0};
        for (const LinkSpec& link : bench.links) {
            if ((link.*end).node == tester_name)
                longest = std::max(longest, link.quality.longest_delay());
        }
        return longest;
    };
    const Duration links = longest_link(&LinkSpec::from) + longest_link(&LinkSpec::to);
    const Duration blur = tolerance.input + tolerance.output + links;
    if (!network.clock_constants.empty() && network.clock_constants.front() <= blur / bench.unit) {
        warnings.push_back(
            {{network.file},
             fmt::format("the tolerance of {} in all{} swallows the model's bound of {}",
                         to_text(blur), links > Duration{0} ? ", with the tester's links," : "",
                         to_text(network.clock_constants.front() * bench.unit))});
    }
}

void Setup::allow_for(Duration waiting) {
    if (has_default_duration) bench.duration = std::min(duration() + waiting, longest_time);
}

std::optional<std::size_t> Setup::coverage_target() const {
    constexpr std::size_t billion = 1'000'000'000;
    if (!bench.target_coverage) return std::nullopt;
    return (coverage_items * *bench.target_coverage + billion - 1) / billion;
}

void Setup::require_interface() const {
    if (!bench.interface.empty()) return;
    throw InputError{{bench.model},
                     "no input or output is declared",
                     "name the channels with --input and --output, or give --interface FILE.trn"};
}

}  // namespace horolog
