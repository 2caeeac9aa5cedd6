// Widened stamps, TRON's table of verdicts, and its rules for the time of an input.
#include <boost/test/unit_test.hpp>
#include <horolog/random.hpp>
#include <set>
#include <sstream>

#include "models/uppaal/reader.hpp"
#include "sim/tron/tester/referee.hpp"
#include "tests/tron/models.hpp"

namespace horolog::testing {
namespace {

using namespace std::chrono_literals;

const std::string listener = "state S; init S; trans S -> S { sync a?; }, S -> S { sync b?; };";
const std::string receiver = "state S; init S; trans S -> S { sync i?; }, S -> S { sync a!; };";

/// After a, it gives b when the guard holds.
std::string gap_model(const std::string& guard) {
    return two_sides(
        "state S, T; init S; trans S -> T { sync a!; assign x = 0; }, T -> S { guard " + guard +
            "; sync b!; };",
        listener);
}

/// Each event compares the time since the one before with a bound.
struct Link {
    std::string relation;
    int bound;
    /// In tenths of a unit.
    int stamp;
};

/// Tries every time on a grid that is finer than the chain is long, which is exact.
bool reference_accepts(const std::vector<Link>& chain) {
    constexpr int fine = 8;
    std::set<int> times{0};
    for (const auto& [relation, bound, stamp] : chain) {
        const int whole = stamp / 10 * fine;
        const bool is_whole = stamp % 10 == 0;
        std::set<int> next;
        for (int at = is_whole ? whole : whole + 1; at <= (is_whole ? whole : whole + fine - 1);
             ++at) {
            for (const int before : times) {
                const int over = at - before - bound * fine;
                const bool holds = over < 0   ? relation[0] == '<'
                                   : over > 0 ? relation[0] == '>'
                                              : relation.back() == '=';
                if (at >= before && holds) next.insert(at);
            }
        }
        times = next;
    }
    return !times.empty();
}

bool referee_accepts(const std::vector<Link>& chain, Duration unit) {
    std::string states = "state S0";
    std::string edges;
    for (std::size_t i = 0; i < chain.size(); ++i) {
        states += fmt::format(", S{}", i + 1);
        edges += fmt::format("{}S{} -> S{} {{ guard x {} {}; sync a!; assign x = 0; }}",
                             i > 0 ? ", " : "", i, i + 1, chain[i].relation, chain[i].bound);
    }
    const Specification specification{
        read_uppaal_text(two_sides(states + "; init S0; trans " + edges + ";", listener), "m.xta"),
        {{}, {{"a"}}},
        unit};
    tron::Referee referee{specification, {}, {}, false};
    for (const Link& link : chain) {
        const Event event{Instant{link.stamp * unit / 10}, Direction::output, "a"};
        referee.silence(event.at, {});
        referee.output(event);
    }
    return !referee.outcome();
}

BOOST_FIXTURE_TEST_SUITE(verdicts, TronScratch)

BOOST_AUTO_TEST_CASE(widening_agrees_with_a_search_on_a_grid) {
    Random random{1, "chains"};
    const std::vector<std::string> relations{"<", "<=", "==", ">=", ">"};
    int accepted = 0;
    constexpr int rounds = 1500;
    for (int round = 0; round < rounds; ++round) {
        std::vector<Link> chain;
        for (int stamp = 0, count = static_cast<int>(random.between(1, 5)); count > 0; --count) {
            const int bound = static_cast<int>(random.between(0, 3));
            stamp += std::max(0, bound * 10 + static_cast<int>(random.between(-9, 9)));
            if (random.one_in(4)) stamp = (stamp + 9) / 10 * 10;
            chain.push_back({relations[random.below(relations.size())], bound, stamp});
        }
        const bool expected = reference_accepts(chain);
        accepted += expected ? 1 : 0;
        BOOST_TEST_REQUIRE(
            referee_accepts(chain, (round % 2 == 0 ? 10 : 10'000) * tron::tick) == expected,
            "round " << round);
    }
    BOOST_TEST(accepted > rounds / 10);
    BOOST_TEST(accepted < rounds * 9 / 10);
}

BOOST_AUTO_TEST_CASE(a_stamp_stands_for_its_open_unit_unless_it_is_whole) {
    const auto gap = [&](const char* guard, const char* first, const char* second,
                         const std::string& flags = "") {
        return play(gap_model(guard),
                    fmt::format("delay @{}; output a(); delay @{}; output b();", first, second),
                    flags + " -- m.trn");
    };
    EXPECT_RUN(gap("x >= 10", "2.9", "12.1"), 0, "TEST PASSED");
    EXPECT_RUN(gap("x >= 10", "3.0", "12.9"), 2, "output 'b' at (12;13) is too early");
    EXPECT_RUN(gap("x >= 10", "2.1", "12.0"), 2, "output 'b' at [12;12] is too early");
    EXPECT_RUN(gap("x >= 10", "2.0", "12.0"), 0, "TEST PASSED");
    EXPECT_RUN(gap("x > 10", "2.0", "12.0"), 2, "too early");
    EXPECT_RUN(gap("x <= 10", "2.1", "12.9"), 0, "TEST PASSED");
    EXPECT_RUN(gap("x <= 10", "2.9", "13.0"), 2, "too late");
    EXPECT_RUN(gap("x <= 10", "2000", "12001"), 2, "too late");
    // What is finer than a microsecond is dropped.
    EXPECT_RUN(gap("x <= 10", "2.0", "12.0009"), 0, "TEST PASSED");
    EXPECT_RUN(gap("x <= 10", "2.9", "13.0", "-u 0,1"), 0, "TEST PASSED");
    EXPECT_RUN(gap("x <= 10", "3.0", "13.5", "-u 0,0,500,0"), 2, "at [13;13] is too late");
}

BOOST_AUTO_TEST_CASE(an_output_is_wrong_or_refused) {
    EXPECT_RUN(play(gap_model("x > 1"), "delay 3.0; output b();"), 2,
               "'b' at [3;3] is not allowed");
    EXPECT_RUN(play(two_sides(receiver, "state S; init S; trans S -> S { guard y > 5; sync a?; };"),
                    "delay 3.0; output a();"),
               3, "the environment refuses output 'a'");
}

BOOST_AUTO_TEST_CASE(an_input_that_was_held_up_is_not_held_against_the_iut) {
    // The input is due by 5, and its answer takes at most 1.
    const Specification specification{
        read_uppaal_text(
            two_sides(
                "state S, T {x <= 1}; init S; trans S -> T { sync i?; assign x = 0; }, "
                "T -> S { sync a!; };",
                "state S {y <= 5}, T; init S; trans S -> T { sync i!; }, T -> T { sync a?; };"),
            "m.xta"),
        {{{"i"}}, {{"a"}}},
        1ms};
    const auto verdict = [&](Duration stall, Duration answer) {
        tron::Referee referee{specification, {}, {}, true};
        referee.silence(Instant{2500us}, {});
        referee.input({Instant{2500us}, Direction::input, "i"}, Instant{5ms});
        Slack slack;
        slack.stall = stall;
        referee.silence(Instant{answer}, slack);
        referee.output({Instant{answer}, Direction::output, "a"});
        return referee.outcome() ? referee.outcome()->verdict : Verdict::pass;
    };
    BOOST_TEST(verdict(400us, 3900us) == Verdict::pass);
    BOOST_TEST(verdict(400us, 4100us) == Verdict::fail);
    BOOST_TEST(verdict(600us, 4100us) == Verdict::pass);
    BOOST_TEST(verdict(2ms, 8ms) == Verdict::fail);
    BOOST_TEST(verdict(5ms, 8ms) == Verdict::inconclusive);
}

BOOST_AUTO_TEST_CASE(a_missed_deadline_depends_on_who_could_have_acted) {
    const std::string owes = "state S {x <= 5}, T; init S; trans S -> T { sync a!; }";
    const std::string talker = "state S; init S; trans S -> S { sync a?; }, S -> S { sync i!; };";
    const std::string open = owes + ", S -> S { sync i?; };";
    const std::string lazy = "-P lazy -- m.trn";
    EXPECT_RUN(play(two_sides(owes + ";", listener), "delay 9.0;"), 2, "missing: it was due by 5");
    EXPECT_RUN(play(two_sides(owes + ";", listener), "delay 5.0; output a(); delay 9.0;"), 0,
               "PASSED");
    EXPECT_RUN(play(two_sides(open, talker), "delay 99.0;", lazy), 3,
               "either side could have acted");
    EXPECT_RUN(play(two_sides(open, talker), "delay 5.5; output a();", lazy), 2, "is too late");
    EXPECT_RUN(play(two_sides("state S {x < 5}; init S;", listener), "delay 9.0;"), 3, "deadlocks");
    // Every input is at least 7 ms on its way.
    EXPECT_RUN(play(two_sides(receiver, "state S {y <= 5}; init S; trans S -> S { sync i!; };"),
                    "delay 9.0, *;", "-u 7000,0,0,0 -- -e m.trn"),
               3, "the tester missed an input due by 5");
}

BOOST_AUTO_TEST_CASE(strategies_keep_to_the_window_of_an_input) {
    const auto first_input = [&](const char* guard, const char* invariant,
                                 const std::string& flags) {
        const Run run = play(
            two_sides(
                receiver,
                fmt::format("state S {{{}}}, T; init S; trans S -> T {{ guard {}; sync i!; }};",
                            invariant, guard)),
            "input i();", "-v 2 " + flags + " -- m.trn");
        BOOST_TEST_REQUIRE(run.says("Input i at "), run.out << run.err);
        BOOST_TEST(run.code == 0);
        return std::stod(run.out.substr(run.out.find("Input i at ") + 11));
    };
    BOOST_TEST(first_input("y >= 10", "y <= 20", "-P eager") == 10.0);
    BOOST_TEST(first_input("y > 10", "y <= 20", "-P eager") == 10.001);
    BOOST_TEST(first_input("y >= 10", "y <= 20", "-P eager -u 2000,0,0,0") == 8.0);
    BOOST_TEST(first_input("y >= 10", "y <= 20", "-P lazy") == 20.0);
    BOOST_TEST(first_input("y >= 10", "y < 20", "-P lazy") == 19.0);
    BOOST_TEST(first_input("y >= 10", "y <= 20", "-P lazy -l 500 -u 1000,2000,0,0") == 16.5);
    BOOST_TEST(first_input("y >= 10", "y <= 20", "-P 2,5") == 10.0);
    std::set<double> times;
    for (int seed = 1; seed <= 8; ++seed) {
        const std::string flag = " -X " + std::to_string(seed);
        times.insert(first_input("y >= 10", "y <= 20", "-P random" + flag));
        BOOST_TEST(first_input("y >= 0", "y <= 90", "-P 2,5" + flag) <= 5.0);
    }
    BOOST_TEST((times.size() == 8 && *times.begin() >= 10.0 && *times.rbegin() <= 20.0));
}

BOOST_AUTO_TEST_CASE(an_input_after_a_widened_stamp_keeps_to_the_true_window) {
    const auto model = [](const char* guard, const char* invariant) {
        return two_sides(receiver,
                         fmt::format("state S, T {{{}}}; init S; trans S -> T {{ sync a?; assign "
                                     "y = 0; }}, T -> S {{ guard {}; sync i!; }};",
                                     invariant, guard));
    };
    for (const std::string strategy : {"eager", "lazy", "random", "3,30"}) {
        const std::string flags = "-P " + strategy + " -- m.trn";
        EXPECT_RUN(play(model("y >= 10", "y <= 20"),
                        "delay 2.5; output a(); input i() [10.0,20.0];", flags),
                   0, "1 input");
        EXPECT_RUN(
            play(model("y >= 10", "y <= 10"), "delay 2.5; output a(); input i() 10.0;", flags), 0,
            "1 input");
        EXPECT_RUN(play(model("y >= 0", "y <= 0"), "delay 2.5; output a(); delay 0, i();", flags),
                   0, "1 input");
    }
}

BOOST_AUTO_TEST_CASE(look_ahead_prefers_near_inputs) {
    const std::string model =
        two_sides("state S; init S; trans S -> S { sync i?; }, S -> S { sync a?; };",
                  "state S; init S; trans S -> S { guard y >= 1; sync i!; assign y = 0; }, "
                  "S -> S { guard y >= 10; sync a!; assign y = 0; };");
    BOOST_TEST(play(model, "", "-v 2 -P eager -F 20 -- -e m.trn").says("Input a"));
    const Run near = play(model, "", "-v 2 -P eager -F 5 -- -e m.trn");
    EXPECT_RUN(near, 0, "99 inputs");
    BOOST_TEST(!near.says("Input a"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
