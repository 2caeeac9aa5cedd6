// Whole tests of threaded IUTs: a client on sockets, and a library.
#include <boost/test/unit_test.hpp>

#include "tests/tron/models.hpp"
#include "tests/tron/peers.hpp"

namespace horolog::testing {
namespace {

const std::string fixtures = "tests/tron/fixtures";

std::string client() {
    return "python3 '" + (source_dir() / fixtures / "lamp_client.py").string() + "' ";
}
std::string built(const char* name) { return "'" + (build_dir() / fixtures / name).string() + "'"; }

/// A machine that is busy enough makes a test on the wall clock inconclusive, and rightly so.
Run unless_held_up(const std::function<Run()>& test) {
    Run run = test();
    for (int retry = 0; retry < 5 && run.says("horolog itself delayed"); ++retry) run = test();
    return run;
}

struct Lamps : TronScratch {
    Run with_client(const std::string& flags, const std::string& client_flags) const {
        Background tester{*this, "tron -X 1 -I SocketAdapter lamp.xta " + flags + " -- 0"};
        std::string ports = " --port " + std::to_string(tester.port("the adapter"));
        if (flags.find("-Q 0") != std::string::npos)
            ports += " --clock " + std::to_string(tester.port("the clock's threads"));
        EXPECT_RUN(Background(*this, client() + client_flags + ports).finish(), 0, "");
        return tester.finish();
    }

    Run with_library(const std::string& flags, const std::string& arguments) const {
        return shell("tron -X 1 lamp.xta -I " + built("tron_lamp.so") + " " + flags + " -- " +
                     arguments);
    }
};

BOOST_FIXTURE_TEST_SUITE(adapters, Lamps)

BOOST_AUTO_TEST_CASE(a_client_is_tested_in_virtual_time) {
    // Without any tolerance, and on both edges of the bounds.
    EXPECT_RUN(with_client("-Q 0 -P eager", "--delay 60 --timeout 1200"), 0,
               "100 inputs and 200 outputs");
    EXPECT_RUN(with_client("-Q 0", "--delay 30 --timeout 1200"), 0, "TEST PASSED");
    EXPECT_RUN(with_client("-Q 0 -P eager", "--delay 29 --timeout 99"), 2, "at (2;3) is too early");
    EXPECT_RUN(with_client("-Q 0 -P eager", "--delay 61 --timeout 99"), 2, "at (6;7) is too late");
    EXPECT_RUN(with_client("-Q 0", "--delay 40 --timeout 999 --fault wrong"), 2, "is not allowed");
    EXPECT_RUN(with_client("-Q 0", "--delay 40 --timeout 999 --fault silent"), 2, "is missing");
}

BOOST_AUTO_TEST_CASE(a_client_is_tested_in_real_time) {
    const std::string flags = "-u 4000,4000 -P eager";
    write("lamp.xta", lamp_model(0, 3000));
    const Run run =
        unless_held_up([&] { return with_client(flags + " -v 2", "--delay 10 --timeout 100"); });
    EXPECT_RUN(run, 0, "Output off");
    EXPECT_RUN(with_client(flags, "--delay 10 --timeout 3000 --fault wrong"), 2, "is not allowed");
    write("lamp.xta", lamp_model(2000, 3000));
    EXPECT_RUN(with_client(flags, "--delay 10 --timeout 3000"), 2, "is too early");
    write("lamp.xta", lamp_model(0, 5));
    EXPECT_RUN(with_client(flags, "--delay 10 --timeout 3000 --fault silent"), 2, "is missing");
}

BOOST_AUTO_TEST_CASE(the_tester_connects_to_a_client_on_the_clock_of_another) {
    // That other tester has nothing to do, and `holder` keeps its time from running away.
    write("idle.xta", "process P() { state S; init S; } system P;");
    for (const auto& [delay, code, text] :
         {std::tuple{"60", 0, "10 inputs and 20 outputs"}, {"61", 2, "too late"}}) {
        shell("rm -f idle; mkfifo idle");
        Background keeper{*this, "tron -Q 0 --patience 60s -I TraceAdapter idle.xta <> idle"};
        const std::string port = std::to_string(keeper.port("the clock's threads"));
        Wire holder{std::stoi(port)};
        holder.expect("01 68 0e", "00 00 00 00 00 00 00 00");
        write("idle", "input ; output ; precision 1000000; timeout 9999; delay 9000.0;");

        Background lamp{*this, client() + "--timeout 120 --delay " + delay + " --clock " + port};
        Background tester{*this,
                          fmt::format("tron -Q 127.0.0.1:{} -P eager -I SocketAdapter lamp.xta "
                                      "-- localhost {} silent",
                                      port, lamp.port("the tester"))};
        tester.await("Seed");
        holder.expect("01", "00 00 00 00");
        EXPECT_RUN(tester.finish(), code, text);
    }
}

BOOST_AUTO_TEST_CASE(a_library_is_tested_in_virtual_time) {
    const Run run = with_library("-Q log -P eager", "60 1200");
    EXPECT_RUN(run, 0, "100 inputs and 200 outputs");
    BOOST_TEST(run.says("shown starts at 4; the model has no such channel"));
    BOOST_TEST(run.says("TEST PASSED: the time has run out\nthe lamp has stopped"));
    EXPECT_RUN(with_library("-Q log -P eager", "29 99"), 2, "too early");
    EXPECT_RUN(with_library("-Q log -P eager", "61 99"), 2, "too late");
    EXPECT_RUN(with_library("-Q log", "40 999 wrong"), 2, "is not allowed");
    EXPECT_RUN(with_library("-Q log", "40 999 undeclared"), 1, "the id 99, which no output has");
    EXPECT_RUN(with_library("-Q log --patience 500ms", "40 999 stall"), 3,
               "thread \"adapter 1\" never waited");
    EXPECT_RUN(with_library("-Q log", ""), 1, "adapter_new has failed");
    EXPECT_RUN(with_library("-Q log", "40 0"), 1, "has not set the timeout");
    EXPECT_RUN(
        shell("cp " + built("tron_lamp.so") + " bare; tron -Q log -I bare lamp.xta -- 40 99"), 0,
        "TEST PASSED");
}

BOOST_AUTO_TEST_CASE(a_library_is_tested_in_real_time) {
    write("lamp.xta", lamp_model(0, 3000));
    EXPECT_RUN(unless_held_up([&] { return with_library("-P eager -v 2", "10 50"); }), 0,
               "Output off");
    EXPECT_RUN(with_library("-P eager", "10 3000 wrong"), 2, "is not allowed");
}

BOOST_AUTO_TEST_CASE(a_program_embeds_the_tester) {
    const std::string program = built("tron_embedded") + " -P eager -I main lamp.xta -- ";
    EXPECT_RUN(shell(program + "60 1200"), 0, "100 inputs and 200 outputs");
    EXPECT_RUN(shell(program + "61 1200"), 2, "too late");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
