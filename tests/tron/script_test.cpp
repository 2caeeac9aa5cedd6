// TraceAdapter and its language.
#include <boost/test/unit_test.hpp>

#include "tests/tron/models.hpp"

namespace horolog::testing {
namespace {

/// Gives an input at 10, 20 and so on.
const std::string ticking =
    two_sides("state S; init S; trans S -> S { sync i?; }, S -> S { sync a!; };",
              "state S {y <= 10}; init S; trans S -> S { guard y == 10; sync i!; assign y = 0; }, "
              "S -> S { sync a?; };");

BOOST_FIXTURE_TEST_SUITE(script, TronScratch)

BOOST_AUTO_TEST_CASE(a_delay_ends_at_its_time_or_at_a_listed_input) {
    const auto ends = [&](const std::string& script) {
        return play(ticking, script + " output a();", "-v 2 -- m.trn");
    };
    EXPECT_RUN(ends("delay 2.5;"), 0, "Output a at 2.5\n");
    EXPECT_RUN(ends("delay 2500;"), 0, "Output a at 2.5\n");
    EXPECT_RUN(ends("delay 1.0; delay @[4.0,4000]; delay @1.0;"), 0, "Output a at 4\n");
    EXPECT_RUN(ends("delay [3.0,3.9];"), 0, "Output a at 3.");
    EXPECT_RUN(ends("delay 50.0, i();"), 0, "Output a at 10\n");
    EXPECT_RUN(ends("delay 50.0, *; delay 50.0, i() @[15.0,20.0];"), 0, "Output a at 20\n");
    EXPECT_RUN(ends("input i(); input i() 10.0; delay 5.0, i();"), 0, "Output a at 25\n");
    EXPECT_RUN(ends("delay 50.0;"), 1,
               "input 'i' came at 10 ms, during a delay that does not list it");
    EXPECT_RUN(ends("delay 50.0, i() [0,9.0];"), 1, "outside the time that the script gives it");
}

BOOST_AUTO_TEST_CASE(events_carry_values_and_indices) {
    const std::string model = R"(chan go[2]; int data[2];
process Iut() { state S; init S;
    trans S -> S { sync go[0]!; assign data[0] = -7; }, S -> S { sync go[1]?; }; }
process Env() { clock y; int n; state S {y <= 1}; init S;
    trans S -> S { sync go[0]?; }, S -> S { guard y == 1; sync go[1]!; assign data[1] = ++n, y = 0; }; }
system Env, Iut;)";
    const std::string preamble =
        "\xEF\xBB\xBFinput go[1](data[1]); // ; not the end\r\noutput go [0] (data[0]);\r\n"
        "precision 1000; timeout 50;\r\n";
    EXPECT_RUN(play(model, preamble + "input go[1](3); output go[0](-7), go[1](1);", "-v 2"), 0,
               "Output go[0](-7) at 3\n");
    EXPECT_RUN(play(model, preamble + "// old Mac\routput go[0](7);", ""), 2, "is not allowed");
}

BOOST_AUTO_TEST_CASE(an_endless_script_is_read_as_far_as_the_test_goes) {
    write("m.xta", ticking);
    const std::string tester = "' | tron -Q log -I TraceAdapter m.xta -- m.trn";
    EXPECT_RUN(shell("yes 'input i(); output a();" + tester), 0,
               "9 inputs and 9 outputs in 100 units");
    EXPECT_RUN(shell("yes 'output a();" + tester), 3, "events never end in one instant");
    EXPECT_RUN(shell("yes 'delay 0;" + tester), 3, "the script never lets time pass");
    EXPECT_RUN(shell("yes 'delay" + tester), 1, "over the limit of 1 MiB");
}

BOOST_AUTO_TEST_CASE(a_record_says_nothing_of_the_time_after_it) {
    EXPECT_RUN(play(lamp_model(3, 6), "output press(1); delay 6.0;", "-- -m lamp.trn"), 0,
               "the script has ended");
    EXPECT_RUN(play(lamp_model(3, 6), "output press(1); delay 6.1;", "-- -m lamp.trn"), 2,
               "missing");
}

BOOST_AUTO_TEST_CASE(on_the_wall_clock_the_test_does_not_wait_for_the_script) {
    write("m.xta", ticking);
    EXPECT_RUN(shell("mkfifo open; tron -I TraceAdapter m.xta -- m.trn <> open"), 0, "9 inputs");
}

BOOST_AUTO_TEST_CASE(a_mistake_is_located) {
    for (const auto& [script, message] : std::vector<std::pair<std::string, std::string>>{
             {"delay 1.0;\n  outptu a();", "<stdin>:2:3: error: unknown command 'outptu'"},
             {"delay 1.0", "1:10: error: expected ';', found the end"},
             {"delay 1.;", "1:7: error: expected a time"},
             {"delay -1;", "1:7: error: expected a time"},
             {"delay 1,5;", "error: expected '('"},
             {"delay 1e3;", "1:8: error: expected ';'"},
             {"delay [2,1];", "the interval ends before it starts"},
             {"delay 99999999999999999999999.0;", "over the limit"},
             {"output c();", "1:8: error: 'c' is not a declared channel"},
             {"output a(1);", "'a' carries 0 values, not 1"},
             {"output a(3000000000);", "expected a whole number"},
             {"output i();", "'i' is an input here"},
             {"input a();", "waits for an output"},
             {std::string{"d\0e", 3}, "not UTF-8 text"}}) {
        EXPECT_RUN(play(ticking, script), 1, message);
    }
    EXPECT_RUN(play(ticking, "delay 5.0; delay @4.0;", "-- -m m.trn"), 1, "time goes back");
    EXPECT_RUN(play(ticking, "input ; output a(); precision 5; delay 1;", ""), 1,
               "has no 'timeout'");
    EXPECT_RUN(play(ticking, "input nope(); precision 5; timeout 1;", ""), 1,
               "1:7: error: the model");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
