// The commands that run an IUT.
#include <fmt/format.h>

#include <csignal>

#include "sim/bench/make_iut.hpp"
#include "sim/cli/bench_flags.hpp"
#include "sim/report/log.hpp"
#include "sim/run/plans.hpp"
#include "sim/run/seed_range.hpp"

namespace horolog {
namespace {

const Flag trace_flag{"--trace", "F", "Records the run there (default: only if it does not pass)"};
const Flag determinism_flag{"--check-determinism", "", "Runs twice and compares the events"};

/// Ctrl-C ends a run inconclusive, with its trace whole.
void catch_interrupts() {
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int /*signal*/) { IsolatedRun::interrupt_all(); });
    }
}

SeedRange seeds_of(const Arguments& arguments) {
    if (!arguments.has("--seeds")) {
        const std::uint64_t seed = arguments.number("--seed").value_or(draw_seed());
        return {seed, seed};
    }
    if (arguments.has("--seed")) throw InputError{{}, "give --seed or --seeds, not both"};
    const std::string text = arguments.text("--seeds");
    if (const std::size_t dots = text.find(".."); dots != std::string::npos) {
        const SeedRange range{parse_number(text.substr(0, dots), "--seeds"),
                              parse_number(text.substr(dots + 2), "--seeds")};
        if (range.first <= range.last) return range;
    }
    throw InputError{{}, fmt::format("--seeds takes a range such as 1..100, not '{}'", text)};
}

int test(const Arguments& arguments) {
    constexpr std::uint64_t most_jobs = 256;
    const SeedRange seeds = seeds_of(arguments);
    const std::uint64_t jobs = arguments.number("--jobs").value_or(1);
    if (jobs == 0 || jobs > most_jobs) {
        throw InputError{{}, fmt::format("--jobs takes a number from 1 to {}", most_jobs)};
    }
    Bench bench;
    apply_target(bench, arguments.text("TARGET"));
    const Setup setup = load_setup(std::move(bench), arguments);

    catch_interrupts();
    int code = 0;
    std::map<Verdict, std::uint64_t> counts;
    const bool brief = seeds.first != seeds.last && !arguments.has("--json");
    const RecordOptions options{.trace = arguments.text("--trace"),
                                .check_determinism = arguments.has(determinism_flag.name)};
    test_seeds(setup, seeds, jobs, options, [&](const Result& result) {
        ++counts[result.outcome.verdict];
        if (brief && result.outcome.verdict == Verdict::pass) return;
        code = worse(code, print(result, arguments));
    });
    if (brief) {
        print_result(fmt::format("{} passed, {} failed, {} inconclusive\n", counts[Verdict::pass],
                                 counts[Verdict::fail], counts[Verdict::inconclusive]));
        for (const std::string& name : setup.approximations()) {
            print_result(name + " are over-approximated, so a fault may have been missed\n");
        }
    }
    return IsolatedRun::is_interrupted() ? worse(code, static_cast<int>(Verdict::inconclusive))
                                         : code;
}

int replay(const Arguments& arguments) {
    const std::string path = arguments.text("TRACE");
    Bench bench = recorded_bench(path);
    if (arguments.has("--model")) apply_target(bench, arguments.text("--model"));
    if (bench.model.empty()) {
        throw InputError{{path, 1, 1}, "the trace names no model", "give one with --model"};
    }
    const Setup setup = load_setup(std::move(bench), arguments);
    RunPlan plan = plan_replay(setup, make_iut(setup), path);

    catch_interrupts();
    const RecordOptions options{arguments.text("--trace"), path,
                                !arguments.has("--model") && !has_bench_flags(arguments),
                                arguments.has(determinism_flag.name)};
    return print(RecordedRun{setup, std::move(plan), options}.finish(), arguments);
}

}  // namespace

Command test_command() {
    return {
        "test",
        "Tests an implementation against a model",
        "horolog test light.xml --interface light.trn --iut-model light.xml --seed 7",
        with_bench_flags({{"TARGET", "", "A model, a bench file, or a folder with horolog.toml"},
                          {"--seed", "N", "Fixes every random choice (default: drawn)"},
                          {"--seeds", "A..B", "Runs one test for each seed"},
                          {"--jobs", "N", "Runs so many tests at a time (1)"},
                          trace_flag,
                          determinism_flag},
                         model_flags | length_flags | tolerance_flags | tester_flags | iut_flags),
        test,
        true};
}

Command replay_command() {
    return {"replay",
            "Gives a recorded test's inputs again, and judges afresh",
            "horolog replay horolog-out/light-7.jsonl --iut-library fixed.so",
            with_bench_flags({{"TRACE", "", "The recorded test"},
                              {"--model", "M", "Judges by this model or bench instead"},
                              trace_flag,
                              determinism_flag},
                             model_flags | tolerance_flags | iut_flags),
            replay,
            true};
}

}  // namespace horolog
