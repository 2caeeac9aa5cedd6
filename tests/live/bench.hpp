// The light on the wall clock. Its units and tolerance are long, since other tests run beside it.
#pragma once

#include <fmt/core.h>

#include <future>

#include "tests/end_to_end/needs.hpp"

namespace horolog::testing {

struct LiveLight : Scratch {
    LiveLight() {
        for (const char* name : {"model.xml", "light.py"})
            std::filesystem::copy(source_dir() / "iut_examples/light" / name, folder());
        const std::string light = R"(model = "model.xml"
            inputs = ["touch"]
            outputs = ["off", "dim", "bright"]
            unit = "200ms"
            duration = "2s"
            tolerance = "400ms"
            strategy = "bounded:900ms"
            clock = "wall"
            )";
        write("light.toml", light);
        write("device.toml", light +
                                 "iut = { connect = 'tcp://127.0.0.1:1', ready = 'ready', "
                                 "hello = 'hello' }");
    }

    /// Tests the program, or a device that it becomes on another transport.
    Run test(const std::string& transport, const std::string& flags = "",
             const std::string& manner = "plain", const std::string& fault = "none") const {
        const std::string start = fmt::format("export unit_ms=200 fault={}; ", fault);
        if (transport == "stdio") {
            return shell(fmt::format("{} horolog test light.toml --json --seed 1 {} -- {} light.py",
                                     start, flags, python));
        }
        return shell(
            fmt::format("{} {} -B '{}/tests/live/fixtures/device.py' {} {} "
                        "horolog test device.toml --json {} {}",
                        start, python, source_dir().string(), transport, manner,
                        flags.find("--seeds") == std::string::npos ? "--seed 1" : "", flags));
    }
};

/// `tick.toml` wants a tick every second, and `ping.toml` a pong for each ping.
struct LiveDevice : Scratch {
    LiveDevice() {
        write("tick.xta", R"(chan poke, tick;
            process User() { state S; init S;
                trans S -> S { sync tick?; }, S -> S { guard false; sync poke!; }; }
            process Clock() { clock x; state S { x <= 1 }; init S;
                trans S -> S { guard x >= 1; sync tick!; assign x = 0; }, S -> S { sync poke?; }; }
            system User, Clock;)");
        write("ping.xta", R"(chan ping, pong;
            process User() { clock y; state S, Waiting; init S;
                trans S -> Waiting { guard y >= 1; sync ping!; },
                      Waiting -> S { sync pong?; assign y = 0; }; }
            process Echo() { clock x; state S, Busy { x <= 1 }; init S;
                trans S -> Busy { sync ping?; assign x = 0; }, Busy -> S { sync pong!; }; }
            system User, Echo;)");
        const std::string common = R"(
            unit = '1s'
            duration = '4s'
            tolerance = '300ms'
            strategy = 'eager'
            ignore = ['DEBUG *']
            clock = 'wall'
            )";
        write("tick.toml", "model = 'tick.xta'\ninputs = ['poke']\noutputs = ['tick']" + common);
        write("ping.toml", "model = 'ping.xta'\ninputs = ['ping']\noutputs = ['pong']" + common);
    }

    Run test(const std::string& moment, const std::string& bench) const {
        return shell(fmt::format(
            "{} -B '{}/tests/live/fixtures/awkward.py' {} horolog test {}.toml --seed 1 "
            "--trace t.jsonl && horolog check {}.xta t.jsonl",
            python, source_dir().string(), moment, bench, bench));
    }
};

/// Runs that mostly wait, side by side. Each has a folder of its own.
class SideBySide {
public:
    SideBySide() = default;
    SideBySide(const SideBySide&) = delete;
    SideBySide& operator=(const SideBySide&) = delete;

    /// The run must exit with `code` and say `text`.
    void expect(int code, std::string text, std::function<Run(const LiveLight&)> run) {
        runs_.push_back(
            {code, std::move(text),
             std::async(std::launch::async, [run = std::move(run)] { return run(LiveLight{}); })});
    }

    void check() {
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            const Run run = runs_[i].run.get();
            BOOST_TEST_CONTEXT("run " << i << ": " << run.out << run.err.substr(0, 2000)) {
                BOOST_TEST(run.code == runs_[i].code);
                BOOST_TEST(run.says(runs_[i].text), "no " << runs_[i].text);
            }
        }
    }

private:
    struct Expected {
        int code;
        std::string text;
        std::future<Run> run;
    };
    std::vector<Expected> runs_;
};

}  // namespace horolog::testing
