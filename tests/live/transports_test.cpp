// Live IUTs over each transport. The devices split their lines, and end them with CRLF.
#include "tests/live/bench.hpp"

namespace horolog::testing {
namespace {

BOOST_FIXTURE_TEST_SUITE(a_live_iut, SideBySide, *needs_python())

BOOST_AUTO_TEST_CASE(passes_and_its_faulty_variants_fail_on_every_transport) {
    for (const char* transport : {"stdio", "tcp", "tcp-listen", "udp", "serial"}) {
        expect(0, "lateness_median_ns", [=](auto& light) { return light.test(transport); });
        // These would pass only if the IUT were less late than it is, however busy the machine.
        expect(1, "\"fail\"", [=](auto& light) {
            return light.test(transport, "--duration 2min --tolerance 20ms", "plain", "late");
        });
        expect(1, "\"fail\"", [=](auto& light) {
            return light.test(transport, "--duration 2min --set Tidle=1 --tolerance 100ms", "plain",
                              "never-idle");
        });
    }
    check();
}

BOOST_AUTO_TEST_CASE(may_start_slowly_and_speak_in_its_own_words) {
    expect(0, "booting", [](auto& light) { return light.test("tcp", "", "slow-start"); });
    expect(0, "\"pass\"", [](auto& light) {
        light.write("device.toml", R"(base = "light.toml"
            [iut]
            connect = "tcp://127.0.0.1:1"
            ready = "read?"
            line_end = "\r\n"
            wording = { touch = "PAD=1", off = "LAMP OFF", dim = "LAMP DIM", bright = "LAMP BRIGHT" })");
        return light.test("tcp", "", "own-words");
    });
    expect(2, "did not print its ready line 'never' within 1 s",
           [](auto& light) { return light.test("tcp", "--ready never --start-timeout 1s"); });
    expect(2, "no connection on tcp-listen://0 within 200 ms", [](auto& light) {
        return light.shell(
            "horolog test light.toml --connect tcp-listen://0 --start-timeout 200ms");
    });
    check();
}

BOOST_AUTO_TEST_CASE(may_flood_stall_or_leave) {
    const auto device = [](const char* manner, const char* flags = "--duration 1min") {
        return [=](const LiveLight& light) { return light.test("tcp", flags, manner); };
    };
    expect(1, "DEBUG noise", device("flood"));
    expect(1, "\"missing\"", device("stall"));
    expect(3, "closed the connection", device("leave"));
    expect(3, "closed the connection", device("leave-in-mid-line"));
    check();

    for (const char* manner : {"flood", "endless-line"}) {
        const Run run = LiveLight{}.test("tcp", "--ignore 'DEBUG *'", manner);
        BOOST_TEST((run.code == 1 || run.code == 3), run.out);
        BOOST_TEST(run.peak_kib < 100'000);
    }
}

BOOST_AUTO_TEST_CASE(that_left_with_an_input_underway_is_not_blamed_by_a_check_either) {
    const LiveDevice device;
    const Run test = device.shell(
        "horolog test ping.toml --clock virtual --seed 1 --trace t.jsonl -- sh -c 'read line'");
    const Run checked = device.shell("horolog check ping.xta t.jsonl");
    for (const Run& run : {test, checked}) {
        BOOST_TEST(run.code == 3);
        BOOST_TEST(run.says("'pong' is missing"), run.out);
    }
}

BOOST_AUTO_TEST_CASE(is_not_blamed_for_datagrams_that_found_no_room) {
    expect(3, "some of it is lost", [](auto&) { return LiveDevice{}.test("overflow", "ping"); });
    check();
}

BOOST_AUTO_TEST_CASE(may_be_in_mid_line_when_its_serial_port_is_opened) {
    expect(0, "f a line", [](auto&) { return LiveDevice{}.test("mid_line", "ping"); });
    check();
}

BOOST_AUTO_TEST_CASE(leaves_no_daemon_behind_even_if_horolog_is_killed) {
    for (const std::string end : {"kill -INT $!", "kill -KILL $!"}) {
        expect(0, "gone", [=](const LiveLight& light) {
            light.write("iut.sh", "(setsid sh -c 'echo $$ >daemon; exec sleep 60' &); exec " +
                                      python + " light.py");
            return light.shell(R"(set -m; export unit_ms=200
                horolog test light.toml --duration 1h -- sh iut.sh >log 2>&1 &
                until [ -s daemon ]; do sleep 0.05; done
                )" + end + R"(
                for _ in $(seq 200); do [ -e /proc/$(cat daemon) ] && sleep 0.05; done
                [ ! -e /proc/$(cat daemon) ] && echo gone)");
        });
    }
    check();
}

BOOST_AUTO_TEST_CASE(is_reset_between_runs_and_never_shared) {
    expect(2, "--reset", [](auto& light) { return light.test("tcp", "--seeds 1..2"); });
    expect(2, "several runs at a time",
           [](auto& light) { return light.test("tcp", "--seeds 1..2 --jobs 2 --reset true"); });
    expect(2, "the reset command exited with code 1",
           [](auto& light) { return light.test("tcp", "--reset false"); });
    expect(0, "resets: 2", [](auto& light) {
        return light.test("tcp",
                          "--seeds 1..2 --reset 'echo >>resets' && echo resets: $(wc -l <resets)");
    });
    check();
}

BOOST_AUTO_TEST_CASE(needs_a_url_that_can_be_used) {
    for (const auto& [url, message] : {std::pair{"tcp://127.0.0.1", "it has no port"},
                                       {"tcp://127.0.0.1:70000", "from 1 to 65535"},
                                       {"http://127.0.0.1:1", "scheme is not known"},
                                       {"serial://", "names no device"},
                                       {"serial://absent?parity=mark", "none, even, odd"},
                                       {"serial://absent", "No such file"},
                                       {"tcp-listen://0?baud=9", "takes no option 'baud'"}}) {
        expect(2, message, [url = url](auto& light) {
            return light.horolog(
                {"test", "light.toml", "--connect", url, "--start-timeout", "1ms"});
        });
    }
    expect(2, "--clock wall", [](auto& light) {
        return light.shell("horolog test light.toml --clock virtual --connect tcp-listen://0");
    });
    check();
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog::testing
