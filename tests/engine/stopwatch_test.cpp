// Stopwatches with hidden steps, against trying every length of every phase.
#include <fmt/core.h>

#include <array>

#include "engine/tracking/judge.hpp"
#include "models/uppaal/reader.hpp"
#include "tests/engine/cases.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;

constexpr int phase_count = 4;
constexpr int watch_count = 3;
/// The lengths solve four equations with factors of 0 and 1, so their denominators divide 6.
constexpr int sixths = 6;

/// It ends unseen, once the stopwatches are within its bounds. The last one ends with `done`.
struct Phase {
    std::array<bool, watch_count> runs{};
    std::array<int, watch_count> least{};
    std::array<int, watch_count> most{};
};
using Phases = std::array<Phase, phase_count>;

Phases draw(Random& random) {
    Phases phases;
    for (Phase& phase : phases) {
        for (int watch = 0; watch < watch_count; ++watch) {
            const bool is_bound = &phase == &phases.back() || random.one_in(5);
            phase.runs[watch] = random.one_in(2);
            phase.least[watch] = is_bound ? static_cast<int>(random.below(4)) : 0;
            phase.most[watch] =
                is_bound ? phase.least[watch] + static_cast<int>(random.below(3)) : 99;
        }
    }
    return phases;
}

std::string text_of(const Phases& phases) {
    std::string states;
    std::string edges;
    for (int index = 0; index < phase_count; ++index) {
        const Phase& phase = phases[index];
        std::string rates = "true";
        std::string guard = "true";
        for (int watch = 0; watch < watch_count; ++watch) {
            rates += fmt::format(" && w[{}]' == {}", watch, phase.runs[watch] ? 1 : 0);
            guard += fmt::format(" && w[{0}] >= {1} && w[{0}] <= {2}", watch, phase.least[watch],
                                 phase.most[watch]);
        }
        states += fmt::format("L{} {{ {} }}, ", index, rates);
        const bool is_last = index + 1 == phase_count;
        edges += fmt::format("L{} -> L{} {{ guard {}; {}", index, index + 1, guard,
                             is_last ? "sync done!; };" : "},");
    }
    return fmt::format(
        "clock w[3]; chan done;\n"
        "process Env() {{ state S; init S; trans S -> S {{ sync done?; }}; }}\n"
        "process Job() {{ state {} L4; init L0; trans {} }}\nsystem Env, Job;",
        states, edges);
}

bool can_end(const Phases& phases, int index, int left, std::array<int, watch_count> start) {
    const Phase& phase = phases[index];
    const bool is_last = index + 1 == phase_count;
    for (int length = is_last ? left : 0; length <= left; ++length) {
        std::array<int, watch_count> watches = start;
        bool holds = true;
        for (int watch = 0; watch < watch_count; ++watch) {
            watches[watch] += phase.runs[watch] ? length : 0;
            holds &= phase.least[watch] * sixths <= watches[watch] &&
                     watches[watch] <= phase.most[watch] * sixths;
        }
        if (holds && (is_last || can_end(phases, index + 1, left - length, watches))) return true;
    }
    return false;
}

BOOST_AUTO_TEST_SUITE(stopwatches)

BOOST_AUTO_TEST_CASE(give_exact_verdicts_whatever_is_hidden) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(120); ++seed) {
        Random random{seed, "phases"};
        const Phases phases = draw(random);
        // With a unit of 1 ns, hidden steps must fall between nanoseconds.
        const Duration unit = seed % 2 == 0 ? 1ns : 1s;
        const Specification job{
            read_uppaal_text(text_of(phases), "job.xta"), {{}, {{"done"}}}, unit};
        for (int end = 1; end <= 7; ++end) {
            Judge judge{job, {}};
            if (random.one_in(2)) judge.silence(Instant{random.between(0, end) * unit}, {});
            judge.observe({Instant{end * unit}, Direction::output, "done"});
            const bool is_allowed = can_end(phases, 0, end * sixths, {});
            BOOST_TEST_REQUIRE(judge.outcome().has_value() != is_allowed, text_of(phases)
                                                                              << "\nat " << end);
            spread.count(is_allowed ? "pass" : std::string{to_text(judge.outcome()->cause)});
        }
    }
    spread.require({{"pass", 50}, {"early", 15}, {"late", 15}});
}

BOOST_AUTO_TEST_CASE(give_the_exact_deadline_however_often_they_take_turns) {
    const Specification job{read_uppaal_text(R"(clock a, b; chan done;
        process Env() { state S; init S; trans S -> S { sync done?; }; }
        process Job() { state A { b' == 0 && a <= 3 }, B { a' == 0 && b <= 4 }, Done; init A;
            trans A -> B {}, B -> A {}, B -> Done { guard a >= 2 && b >= 3; sync done!; }; }
        system Env, Job;)",
                                             "turns.xta"),
                            {{}, {{"done"}}},
                            1ms};
    Judge silent{job, {}};
    silent.silence(Instant{7ms}, {});
    BOOST_TEST(!silent.outcome());
    silent.silence(Instant{1s}, {});
    BOOST_TEST_REQUIRE(silent.outcome().has_value());
    BOOST_TEST(silent.outcome()->reason == "output 'done' is missing: it was due by 7 ms");
    for (const Duration tolerance : {0us, 1us}) {
        Judge early{job, {.input = tolerance, .output = tolerance}};
        early.observe({Instant{4ms}, Direction::output, "done"});
        BOOST_TEST_REQUIRE(early.outcome().has_value());
        BOOST_TEST(early.outcome()->reason == "output 'done' is 1 ms too early");
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog
