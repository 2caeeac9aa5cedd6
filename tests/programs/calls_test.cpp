// The real kernel is the reference: system calls give the same results natively and supervised.
#include <fmt/core.h>

#include "tests/programs/fixtures.hpp"

namespace horolog::testing {
namespace {

struct Comparison : Scratch {
    /// The supervised delays are so long that one on the wall clock would meet the watchdog.
    void compare(const std::string& command) const {
        const Run native = shell(command + " 30");
        BOOST_TEST_REQUIRE(native.out.ends_with("\ndone\n"), native.out << native.err);
        for (const std::string seed : {"1", "2", "3"}) {
            const Run supervised =
                shell(fmt::format("horolog exec --seed {} -- {} 600000", seed, command));
            BOOST_TEST(supervised.err == "");
            BOOST_TEST_REQUIRE(supervised.out == native.out);
        }
    }

    void compare_calls(const std::string& family) const {
        compare("'" + built("calls") + "' " + family);
    }

    void compare_streams(const std::string& family) const {
        compare(python + " '" + script("calls/streams.py") + "' " + family);
    }
};

BOOST_FIXTURE_TEST_SUITE(as_natively, Comparison)

BOOST_AUTO_TEST_CASE(sleeps_and_polls) { compare_calls("waits"); }
BOOST_AUTO_TEST_CASE(timers) { compare_calls("timers"); }
BOOST_AUTO_TEST_CASE(signals) { compare_calls("signals"); }
BOOST_AUTO_TEST_CASE(locks_and_ends_of_threads) { compare_calls("threads"); }

BOOST_AUTO_TEST_CASE(tcp_and_udp_over_ipv4, *needs_python()) { compare_streams("ipv4"); }
BOOST_AUTO_TEST_CASE(tcp_and_udp_over_ipv6,
                     *needs_python() *
                         only_if("grep -q ' lo$' /proc/net/if_inet6", "this machine has no IPv6")) {
    compare_streams("ipv6");
}
BOOST_AUTO_TEST_CASE(unix_sockets, *needs_python()) { compare_streams("unix"); }
BOOST_AUTO_TEST_CASE(pipes_locks_and_terminals, *needs_python()) { compare_streams("files"); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
