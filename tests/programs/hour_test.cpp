// Programs of many kinds each pass a virtual hour, and do the same in every run.
#include "tests/programs/fixtures.hpp"

namespace horolog::testing {
namespace {

struct Hour : Scratch {
    /// Gives what all the runs have printed.
    std::string repeat(std::vector<std::string> command) const {
        command.insert(command.begin(), {"exec", "--seed", "7", "--watchdog", "2min", "--"});
        const Run first = horolog(command);
        BOOST_TEST_REQUIRE(first.code == 0, first.out << first.err);
        BOOST_TEST(first.out.ends_with("\n3600 s passed\n"), first.out);
        for (int run = 2; run <= 10; ++run) {
            const Run next = horolog(command);
            BOOST_TEST_REQUIRE(next.code == 0, next.err);
            BOOST_TEST_REQUIRE(next.out == first.out);
        }
        return first.out;
    }
};

BOOST_FIXTURE_TEST_SUITE(an_hour_repeats, Hour)

BOOST_AUTO_TEST_CASE(in_threaded_cpp) {
    const std::string output = repeat({built("threads")});
    BOOST_TEST(horolog({"exec", "--seed", "8", "--", built("threads")}).out != output);
}

BOOST_AUTO_TEST_CASE(in_static_cpp) { repeat({built("static_threads")}); }

BOOST_AUTO_TEST_CASE(with_asio_timers, *needs(built("asio_timers"), "libasio-dev")) {
    repeat({built("asio_timers")});
}

BOOST_AUTO_TEST_CASE(in_python, *needs_python() * needs_namespaces()) {
    BOOST_TEST(repeat({python, script("hour/mixed.py")}).find("Jan  1 00:50:00 UTC 2025") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(in_node, *needs("node", "nodejs")) {
    repeat({"node", script("hour/server.js")});
}

BOOST_AUTO_TEST_CASE(in_java, *needs("javac", "default-jdk-headless")) {
    BOOST_TEST_REQUIRE(shell("javac -d . '" + script("hour/Pool.java") + "'").code == 0);
    repeat({"java", "-cp", ".", "Pool"});
}

BOOST_AUTO_TEST_CASE(in_a_shell_script, *needs_namespaces()) {
    const std::string output = repeat({"bash", script("hour/jobs.sh")});
    BOOST_TEST(output.find("trapped at 00:20:00\ntimed out with 124\nread nothing\n") !=
               std::string::npos);
}

BOOST_AUTO_TEST_CASE(with_an_expiring_key_in_redis, *needs("redis-server", "redis-server")) {
    BOOST_TEST(repeat({"bash", script("hour/expiry.sh")}).find("before: value\nafter: \n") !=
               std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
