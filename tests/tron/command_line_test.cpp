// Flags, logs and exit codes.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <csignal>
#include <sstream>

#include "tests/tron/models.hpp"
#include "tests/tron/peers.hpp"

namespace horolog::testing {
namespace {

const std::string good = "input press(); delay 4.0; output level(0);";
const std::string monitored =
    "output press(2); delay 4.0; output level(2); delay 3.5; output off();";

BOOST_FIXTURE_TEST_SUITE(command_line, TronScratch)

BOOST_AUTO_TEST_CASE(flags_are_bundled_and_follow_the_model) {
    write("script", monitored);
    const Run run = shell(
        "horolog tron -qQ log lamp.xta -AU -H 20,20 -s 2 -w 0 -F -1 -ITraceAdapter -X42 -qS stats "
        "-- -m lamp.trn < script");
    BOOST_TEST(run.code == 0);
    BOOST_TEST(run.out.starts_with("Seed 42"));
    BOOST_TEST(run.says("\nTEST PASSED"));
    BOOST_TEST(run.err == "");
    BOOST_TEST(read("stats") == "42 PASSED 0 3 7\n");
    EXPECT_RUN(shell("tron -h"), 0, "-I SocketAdapter");
    EXPECT_RUN(shell("tron -V"), 0, "horolog");
    EXPECT_RUN(horolog({"--help"}), 0, "tron");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_honoured_is_refused_by_name) {
    for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
             {"-w 3", "-w is not supported"},
             {"-i gui", "-i gui is not supported"},
             {"-qZ", "unknown flag '-Z'"},
             {"--nope", "unknown flag '--nope'"},
             {"-Q", "-Q needs a value"},
             {"-Q 70000", "from 0 to 65535"},
             {"-P sometimes", "-P takes eager"},
             {"-P 1,x", "-P takes a whole number"},
             {"-u 1,2,3", "two or four"},
             {"-v 32", "-v takes"},
             {"other.xml", "unexpected argument 'other.xml'"},
             {"-- -x", "TraceAdapter does not take '-x'"},
             {"-I SocketAdapter", "SocketAdapter takes"},
             {"<&-", "stdin is closed"},
             {"-I main", "-I main needs"},
             {"-I nothing.so", "cannot load the adapter"},
             {"-D lamp.xta", "would overwrite"},
             {"-S no/folder", "cannot write the log"}}) {
        EXPECT_RUN(shell("tron -I TraceAdapter lamp.xta " + flags), 1, message);
    }
    EXPECT_RUN(shell("tron lamp.xta"), 1, "no adapter is given");
    EXPECT_RUN(shell("tron -I TraceAdapter none.xml"), 1, "none.xml");
    EXPECT_RUN(shell("UPPAAL_OLD_SYNTAX= tron -I TraceAdapter lamp.xta"), 1, "UPPAAL_OLD_SYNTAX");
}

BOOST_AUTO_TEST_CASE(each_verdict_has_its_word_and_statistics_are_appended) {
    const std::string flags = "-P eager -v 31 -S stats -- lamp.trn";
    const Run failed = play(lamp_model(3, 6), good, flags);
    EXPECT_RUN(failed, 2, "\nTEST FAILED: output 'level(0)' at [4;4] is not allowed");
    BOOST_TEST(!failed.says("PASSED"));
    BOOST_TEST(!failed.says("INCONCLUSIVE"));
    BOOST_TEST(failed.says("Last states:\n  User.Waiting Lamp.Warming #t=[4;4] Lamp.x=[4;4]"));
    BOOST_TEST(failed.says("Chose press("));
    BOOST_TEST(failed.says("Output level(0) at 4\n"));
    EXPECT_RUN(play(two_sides("state S {x <= 5}; init S;", "state S; init S;"), "delay 9.0;",
                    "-S stats -- m.trn"),
               3, "\nTEST INCONCLUSIVE: ");
    BOOST_TEST(read("stats") == "1 FAILED 1 1 4\n1 INCONC 0 0 5\n");
}

BOOST_AUTO_TEST_CASE(the_driver_log_replays_to_the_same_verdict) {
    const std::string replay = "tron -Q log -F 300 -I TraceAdapter lamp.xta -v 8 -- -m < driver";
    EXPECT_RUN(play(lamp_model(3, 6), "", "-D driver -o log -- -e lamp.trn"), 0, "");
    BOOST_TEST(read("log").find("TEST PASSED: the time has run out") != std::string::npos);
    BOOST_TEST(read("driver").find("output level(") != std::string::npos);
    EXPECT_RUN(shell(replay), 0, "TEST PASSED: the time has run out");

    EXPECT_RUN(
        play(lamp_model(3, 6), "input press(); delay 100.0;", "-P eager -D driver -- lamp.trn"), 2,
        "missing: it was due by 6");
    BOOST_TEST(
        read("driver").starts_with("input press(value);\noutput level(shown), off();\n"
                                   "precision 10000;\ntimeout 500;\n"
                                   "delay @[0,0];\noutput press("));
    EXPECT_RUN(shell(replay), 2, "missing: it was due by 6");
    EXPECT_RUN(horolog({"check", "lamp.xta", "driver"}), 1, "is missing: it was due by 60 ms");
}

BOOST_AUTO_TEST_CASE(a_value_that_the_receiver_fills_in_replays_too) {
    const std::string model = two_sides(
        "state S; init S; trans S -> S { sync i?; }, S -> S { sync a!; };",
        "state S, T; init S; trans S -> T { sync i!; }, T -> T { sync a?; assign v = 7; };");
    write("v.trn", "input i(); output a(v); precision 1000; timeout 100;");
    EXPECT_RUN(play(model, "input i(); output a(7);", "-P eager -D driver -- v.trn"), 0,
               "1 output");
    EXPECT_RUN(play(model, read("driver"), "-- -m"), 0, "2 outputs");
    EXPECT_RUN(play(model, "input i(); output a(0);", "-P eager -- v.trn"), 2, "is not allowed");
}

BOOST_AUTO_TEST_CASE(a_seed_gives_the_same_run) {
    const auto events = [&](const std::string& seed) {
        play(lamp_model(3, 6), "", "-D driver -X " + seed + " -- -e lamp.trn");
        return read("driver");
    };
    BOOST_TEST(events("5") == events("5"));
    BOOST_TEST(events("5") != events("6"));
}

BOOST_AUTO_TEST_CASE(the_benchmark_log_has_a_line_for_each_update) {
    play(lamp_model(3, 6), monitored, "-B times -- -m lamp.trn");
    std::istringstream lines{read("times")};
    std::string kinds;
    for (long kind = 0, before = 0, after = 0, spent = 0;
         lines >> kind >> before >> after >> spent;) {
        kinds += std::to_string(kind);
        BOOST_TEST((before == 1 && after == 1 && spent > 0));
    }
    BOOST_TEST(kinds == "10101");
}

BOOST_AUTO_TEST_CASE(dot_draws_the_sides_and_reads_only_the_interface) {
    write("interface", "input press(unknown); output level(), off(); precision ???");
    const Run run = shell("tron -v 3 -i dot lamp.xta < interface");
    EXPECT_RUN(run, 0, "cluster_IUT");
    BOOST_TEST(run.out.starts_with("digraph"));
    BOOST_TEST(run.err == "User is environment\nLamp is IUT\n");
    write("interface", "input press(), level(); output off();");
    EXPECT_RUN(shell("tron -i dot lamp.xta < interface"), 0, "partition is inconsistent");
    BOOST_TEST(shell("tron -v 0 -i dot lamp.xta < interface").err == "");
}

BOOST_AUTO_TEST_CASE(an_interrupt_ends_inconclusive) {
    write("long.trn",
          "input press(value); output level(shown), off(); precision 1000000; timeout 900;");
    Background tester{*this, "tron -v 2 -P eager -I TraceAdapter lamp.xta -- -e long.trn"};
    tester.await("Input press");
    tester.signal(SIGTERM);
    EXPECT_RUN(tester.finish(), 3, "TEST INCONCLUSIVE: interrupted");
}

BOOST_AUTO_TEST_CASE(check_reads_traces_with_and_without_a_preamble) {
    write("bare.trc", "// recorded\n" + monitored);
    write("whole", read("lamp.trn") + monitored);
    EXPECT_RUN(horolog({"check", "lamp.xta", "bare.trc", "--interface", "lamp.trn"}), 0,
               "at 75 ms, after 1 input and 2 outputs");
    EXPECT_RUN(horolog({"check", "lamp.xta", "whole"}), 0, "at 75 ms, after 1 input and 2 outputs");
    // Only `horolog tron` widens.
    const std::string close = "delay 0.9; output press(2); delay 2.2; output level(2);";
    write("close", read("lamp.trn") + close);
    EXPECT_RUN(horolog({"check", "lamp.xta", "close"}), 1, "8 ms too early");
    EXPECT_RUN(play(lamp_model(3, 6), close, "-- -m lamp.trn"), 0, "TEST PASSED");
    write("open", read("lamp.trn") + "\ndelay [1.0,2.0];");
    EXPECT_RUN(horolog({"check", "lamp.xta", "open"}), 2, "open:2:1: error: this command leaves");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
