// Online coverage, against the steps that a walk really took and against cases worked by hand.
#include <set>

#include "engine/coverage/meter.hpp"
#include "engine/walking/walker.hpp"
#include "models/uppaal/reader.hpp"
#include "tests/engine/cases.hpp"
#include "tests/engine/twin.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;
using Kind = CoverageItem::Kind;

/// Covers `go` and `done` at these times, in microseconds, and gives the items that were missed.
std::set<std::string> missed(const std::string& device, const std::vector<int>& times, int end) {
    const Specification specification{
        read_uppaal_text("chan go, done; clock x;\n"
                         "process User() { state S; init S;"
                         "  trans S -> S { sync go!; }, S -> S { sync done?; }; }\n"
                         "process P() { " +
                             device + " }\nsystem User, P;",
                         "m.xta"),
        {{{"go"}}, {{"done"}}},
        1ms};
    CoverageMeter meter{specification, {}, 1us};
    for (const int time : times) {
        meter.observe({Instant{std::abs(time) * 1us},
                       time < 0 ? Direction::output : Direction::input, time < 0 ? "done" : "go"});
    }
    meter.silence(Instant{end * 1us}, {});
    std::set<std::string> names;
    for (std::size_t item = 0; item < meter.items().size(); ++item) {
        const std::string text = meter.items().describe(item);
        if (!meter.covered().has(item)) names.insert(text.substr(0, text.find(',')));
    }
    return names;
}

BOOST_AUTO_TEST_SUITE(coverage)

BOOST_AUTO_TEST_CASE(holds_only_what_a_walk_really_did) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
        Random random{seed, "coverage"};
        const Twin twin{reference::random_model(random, {.coupling = seed % 3 == 0}), 1ms};
        const Specification& model = twin.specification;
        Walker walker{model, Scope::whole, {model, 1ms, 1s}, random};
        const Duration late = seed % 2 == 0 ? 0ms : 1ms;
        CoverageMeter meter{model, {.output = late}, 1ms};
        const CoverageItems& items = meter.items();
        Coverage real = items.initial();
        for (int step = 0; step < 25; ++step) {
            const Walker::Plan* plan = walker.plan();
            if (plan == nullptr) break;
            for (const auto& [process, edge] : plan->moves) {
                for (const auto item : {items.find({Kind::edge, process, edge->label}),
                                        items.find({Kind::location, process, edge->target})}) {
                    if (item) real.add(*item);
                }
            }
            if (plan->action.symbol != no_symbol) {
                const Symbol& symbol = model.alphabet[plan->action.symbol];
                meter.observe({plan->at, symbol.direction, symbol.name, plan->action.values});
            }
            walker.step();
        }
        for (std::size_t item = 0; item < items.size(); ++item) {
            if (items[item].kind > Kind::edge) continue;
            BOOST_TEST_REQUIRE((real.has(item) || !meter.covered().has(item)),
                               "seed " << seed << ": " << items.describe(item));
            if (items[item].kind == Kind::edge && real.has(item))
                spread.count(meter.covered().has(item) ? "sure" : "unsure");
        }
    }
    spread.require({{"sure", 100}, {"unsure", 50}});
}

BOOST_AUTO_TEST_CASE(counts_a_choice_once_the_run_has_shown_it) {
    const std::string device = R"(state A, Quick { x <= 1 }, Slow { x <= 9 }; init A;
        trans A -> Quick { sync go?; assign x = 0; }, A -> Slow { sync go?; assign x = 0; },
              Quick -> A { sync done!; }, Slow -> A { sync done!; };)";
    BOOST_TEST(missed(device, {0, -500}, 600).size() == 6);
    const std::set<std::string> quick{"location P.Quick", "edge P: A -> Quick",
                                      "edge P: Quick -> A"};
    BOOST_TEST(missed(device, {0, -1001}, 2000) == quick);
    BOOST_TEST(!missed(device, {0}, 1001).contains("edge P: A -> Slow"));
}

BOOST_AUTO_TEST_CASE(has_both_sides_of_a_bound) {
    const std::string device = R"(state A, B; init A;
        trans A -> A { guard x <= 4; sync go?; assign x = 0; },
              A -> B { guard x > 4; sync go?; }, B -> A { sync go?; assign x = 0; };)";
    const std::set<std::string> beyond{"just outside the upper bound on x of P: A -> A",
                                       "just inside the lower bound on x of P: A -> B"};
    BOOST_TEST(missed(device, {3999, 8001, 9000}, 9000).size() == 4);
    BOOST_TEST(missed(device, {4000, 8002, 9000}, 9000) == beyond);
    BOOST_TEST(missed(device, {4000, 8001, 9000}, 9000).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog
