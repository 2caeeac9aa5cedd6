// Optimal tests against brute force over regions.
#include <algorithm>
#include <bit>

#include "engine/generation/generator.hpp"
#include "engine/tracking/tracker.hpp"
#include "tests/engine/cases.hpp"
#include "tests/engine/questions.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;
using generation::Generated;
using generation::Objective;
using reference::random_model;
using reference::Region;
using reference::Tariff;
using reference::Transition;

constexpr std::size_t most_regions = 3000;

int one(const Region& /*region*/) { return 1; }
int events(const Transition& step) { return step.label.role == reference::Role::hidden ? 0 : 1; }

/// Every test must be a trace of the model.
void require_traces(const Quiz& quiz, const Generated& suite) {
    for (const LinearTest& test : suite.tests) {
        Semantics semantics{quiz.specification, Scope::whole};
        Tracker tracker = Tracker::starting(semantics, {});
        for (const TestStep& step : test.steps) {
            const Event& event = step.event;
            const SymbolId symbol = quiz.specification.alphabet.find(event.name, event.direction);
            BOOST_TEST_REQUIRE(!tracker.wait(event.at).has_value(), test.name);
            BOOST_TEST_REQUIRE(tracker.take({symbol, event.values}, Window::at(event.at)),
                               test.name);
        }
        BOOST_TEST(!tracker.wait(test.end()).has_value(), test.name);
    }
}

/// Gives the suite and the reference's optimum, for each question that both can answer.
void compare_optima(const Quiz& quiz, const Tariff& tariff, generation::Request request,
                    Spread& spread, const auto& compare) {
    reference::Survey all = survey(quiz.regions, tariff, most_regions);
    std::erase_if(all.visits, [&](const reference::Visit& visit) {
        return tariff.whole_grains && !visit.region.is_at_whole_time();
    });
    request.tick = 1us;
    request.budget = 100'000;
    for (std::size_t i = 0; i < quiz.questions.size(); ++i) {
        const reference::Visit* best = quiz.questions[i].first(quiz.regions, all);
        if (!all.is_complete && (best == nullptr || best->cost == all.visits.back().cost)) continue;
        request.goal = &quiz.queries[i].goal;
        const Generated suite = generate(quiz.specification, request);
        if (suite.is_undecided) continue;
        BOOST_TEST_CONTEXT(quiz.questions[i].text << "\n" << xta_text(quiz.model)) {
            BOOST_TEST_REQUIRE(suite.tests.empty() == (best == nullptr));
            spread.count(best == nullptr ? "unreachable" : best->cost == 0 ? "free" : "costly");
            require_traces(quiz, suite);
            if (best == nullptr) continue;
            spread.count(suite.not_optimal.empty() ? "optimal" : suite.not_optimal);
            if (suite.not_optimal.empty()) compare(suite, *best);
        }
    }
}

BOOST_AUTO_TEST_SUITE(generating)

BOOST_AUTO_TEST_CASE(the_fastest_test_takes_the_least_time) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(200); ++seed) {
        Random random{seed, "fastest"};
        const Quiz quiz{random_model(random, {.coupling = seed % 2 == 0}), random, 4};
        compare_optima(quiz, {.grain = one}, {.boundaries = true}, spread,
                       [&](const Generated& suite, const reference::Visit& best) {
                           const Duration beyond = suite.tests[0].end() - Instant{best.cost * 1ms};
                           const bool is_strict = !best.region.is_at_whole_time();
                           BOOST_TEST((is_strict ? 0ns < beyond && beyond < 10us : beyond == 0ns));
                           if (is_strict) spread.count("strict");
                           if (suite.tests.size() > 1) spread.count("with variants");
                       });
    }
    spread.require({{"unreachable", 100},
                    {"costly", 40},
                    {"optimal", 300},
                    {"strict", 10},
                    {"with variants", 20}});
}

BOOST_AUTO_TEST_CASE(the_shortest_test_has_the_fewest_events) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(100); ++seed) {
        Random random{seed, "shortest"};
        reference::Model model = random_model(random, {});
        // Otherwise a test also holds the answers that come at once.
        for (reference::Channel& channel : model.channels) channel.urgent = false;
        for (reference::Process& process : model.processes) {
            for (auto& location : process.locations) location.committed = location.urgent = false;
        }
        compare_optima({model, random, 4}, {.step = events}, {.objective = Objective::shortest},
                       spread, [](const Generated& suite, const reference::Visit& best) {
                           BOOST_TEST(std::ssize(suite.tests[0].steps) == best.cost);
                       });
    }
    spread.require({{"costly", 40}, {"optimal", 150}});
}

BOOST_AUTO_TEST_CASE(the_cheapest_test_costs_the_least) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(200); ++seed) {
        Random random{seed, "cheapest"};
        const Quiz quiz{closed(random_model(random, {})), random, 4, true};
        generation::Request request{.objective = Objective::cheapest};
        std::vector<std::vector<int>> rates;
        for (int process = 0; process < std::ssize(quiz.model.processes); ++process) {
            rates.emplace_back(quiz.model.processes[process].locations.size());
            for (std::size_t location = 0; location < rates.back().size(); ++location) {
                rates.back()[location] = static_cast<int>(random.below(3) * random.below(5));
                request.rates.emplace_back(
                    quiz.process_name(process) + ".L" + std::to_string(location),
                    rates.back()[location]);
            }
        }
        std::vector<int> fees;
        for (const reference::Channel& channel : quiz.model.channels) {
            fees.push_back(static_cast<int>(random.below(4)));
            request.step_costs.emplace_back(channel.name, fees.back());
        }
        const Tariff tariff{.grain =
                                [&](const Region& region) {
                                    int sum = 0;
                                    for (std::size_t p = 0; p < rates.size(); ++p)
                                        sum += rates[p][region.locations[p]];
                                    return sum;
                                },
                            .step =
                                [&](const Transition& step) {
                                    return step.label.channel < 0 ? 0 : fees[step.label.channel];
                                },
                            .whole_grains = true};
        compare_optima(quiz, tariff, request, spread,
                       [](const Generated& suite, const reference::Visit& best) {
                           BOOST_TEST(static_cast<double>(suite.cost) / 1e6 == best.cost);
                       });
    }
    spread.require({{"costly", 200}, {"optimal", 500}});
}

BOOST_AUTO_TEST_CASE(covering_suites_cover_the_most_in_the_least_time) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(250); ++seed) {
        Random random{seed, "cover"};
        const Quiz quiz{closed(random_model(random, {})), random, 0};
        const auto& processes = quiz.regions.model().processes;
        const int chosen = static_cast<int>(random.below(processes.size()));
        const bool of_edges = seed % 3 != 0;
        Tariff tariff{.grain = one, .whole_grains = true};
        tariff.marks = [&](const Transition& step) {
            std::uint32_t marks = 0;
            for (const auto& [process, edge] : step.moves) {
                if (process != chosen) continue;
                marks |= of_edges ? 1U << (edge - processes[process].edges.data())
                                  : (1U << edge->target) & ~1U;
            }
            return marks;
        };
        generation::Request request{.selection = {of_edges ? generation::Criterion::edges
                                                           : generation::Criterion::locations,
                                                  {quiz.process_name(chosen)}},
                                    .tick = 1us};
        if (seed % 2 == 0) {
            tariff.reset = static_cast<int>(seed / 2 % 2);
            request.reset_cost = Duration{*tariff.reset * 1ms}.count();
        }
        const reference::Survey all = survey(quiz.regions, tariff, most_regions);
        if (!all.is_complete) continue;
        const auto best = std::ranges::max_element(
            all.visits, {},
            [](const reference::Visit& visit) { return std::popcount(visit.marks); });

        const Generated suite = generate(quiz.specification, request);
        BOOST_TEST_CONTEXT("seed " << seed << "\n" << xta_text(quiz.model)) {
            const int covered = static_cast<int>(suite.total - suite.uncovered.size());
            BOOST_TEST(covered == std::popcount(best->marks) + (of_edges ? 0 : 1));
            if (suite.tests.empty()) continue;
            Duration duration = tariff.reset.value_or(0) * 1ms * (std::ssize(suite.tests) - 1);
            for (const LinearTest& test : suite.tests) duration += test.end().time_since_epoch();
            BOOST_TEST(duration.count() == Duration{best->cost * 1ms}.count());
            require_traces(quiz, suite);
        }
        spread.count(best->cost > 0 ? "takes time" : "at once");
        if (suite.tests.size() > 1) spread.count("several tests");
    }
    spread.require({{"takes time", 15}, {"several tests", 2}});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog
