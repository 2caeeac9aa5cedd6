// Alarms, their order within an instant, and SystemC processes beside them.
#include "virtual_clock/kernel/kernel.hpp"

#include <boost/test/unit_test.hpp>
#include <set>
#include <stdexcept>
#include <systemc>

#include "virtual_clock/kernel/delta_watch.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;

/// Flips a signal once in each delta cycle, `count` times.
struct Flipper : sc_core::sc_module {
    SC_HAS_PROCESS(Flipper);
    Flipper(const sc_core::sc_module_name& name, std::uint64_t count)
        : sc_module{name}, left{count} {
        SC_METHOD(flip);
        sensitive << signal;
    }
    void flip() {
        if (left == 0) return;
        --left;
        signal = !signal;
    }

    std::uint64_t left;
    sc_core::sc_signal<bool> signal;
};

std::string order_of_ringing(std::uint64_t seed) {
    Kernel kernel{seed};
    std::string order;
    Alarm settled{kernel, Phase::settled, [&] { order += 's'; }};
    Alarm quiet{kernel, Phase::quiet, [&] { order += 'q'; }};
    Alarm a{kernel, Phase::ordinary, [&] { order += 'a'; }};
    Alarm b{kernel, Phase::ordinary, [&] { order += 'b'; }};
    Alarm opening{kernel, Phase::opening, [&] { order += 'o'; }};
    for (Alarm* alarm : {&settled, &quiet, &a, &b, &opening}) alarm->set(Instant{5ms});
    kernel.run();
    return order;
}

BOOST_AUTO_TEST_SUITE(kernel_suite)

BOOST_AUTO_TEST_CASE(an_alarm_rings_at_its_last_setting_to_the_nanosecond_after_centuries) {
    Kernel kernel{1};
    std::vector<Instant> rung;
    Alarm moved{kernel, Phase::ordinary, [&] { rung.push_back(kernel.now()); }};
    Alarm cancelled{kernel, Phase::ordinary, [&] { rung.push_back(kernel.now()); }};
    const Instant far{std::chrono::years{200} + 1ns};
    moved.set(Instant{1s});
    moved.set(far);
    cancelled.set(Instant{2s});
    cancelled.cancel();
    kernel.run();
    BOOST_TEST((rung == std::vector{far}));
}

BOOST_AUTO_TEST_CASE(a_time_that_has_passed_means_now) {
    Kernel kernel{1};
    Instant rung;
    Alarm overdue{kernel, Phase::ordinary, [&] { rung = kernel.now(); }};
    Alarm first{kernel, Phase::ordinary, [&] { overdue.set(Instant{1ms}); }};
    first.set(Instant{7ms});
    kernel.run();
    BOOST_TEST((rung == Instant{7ms}));
}

BOOST_AUTO_TEST_CASE(phases_order_an_instant_and_the_seed_decides_the_rest) {
    std::set<std::string> orders;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        BOOST_TEST(*orders.insert(order_of_ringing(seed)).first == order_of_ringing(seed));
    }
    BOOST_TEST((orders == std::set<std::string>{"oabqs", "obaqs"}));
}

BOOST_AUTO_TEST_CASE(an_instant_settles_only_after_its_last_delta_cycle) {
    Kernel kernel{1};
    const Flipper flipper{"flipper", 50};
    std::uint64_t left = 99;
    Alarm settled{kernel, Phase::settled, [&] { left = flipper.left; }};
    settled.set(Instant{});
    kernel.run();
    BOOST_TEST(left == 0);
}

BOOST_AUTO_TEST_CASE(nothing_rings_after_a_stop) {
    Kernel kernel{1};
    bool rung = false;
    Alarm stopper{kernel, Phase::opening, [&] { kernel.stop(); }};
    Alarm other{kernel, Phase::ordinary, [&] { rung = true; }};
    stopper.set(Instant{1ms});
    other.set(Instant{1ms});
    kernel.run();
    BOOST_TEST(!rung);
}

BOOST_AUTO_TEST_CASE(what_an_alarm_throws_comes_out_unchanged) {
    Kernel kernel{1};
    Alarm alarm{kernel, Phase::ordinary, [] { throw std::domain_error{"mine"}; }};
    alarm.set(Instant{1ms});
    BOOST_CHECK_THROW(kernel.run(), std::domain_error);
}

BOOST_AUTO_TEST_CASE(endless_delta_cycles_are_reported_with_the_process) {
    Kernel kernel{1};
    std::string report;
    const DeltaWatch watch{[&](const std::string& what) {
        report = what;
        kernel.stop();
    }};
    const Flipper brief{"brief", 10};
    const Flipper endless{"endless", 2 * max_deltas_per_instant};
    kernel.run();
    BOOST_TEST(report.starts_with("process 'endless.flip' ran for over"), report);
}

BOOST_AUTO_TEST_CASE(a_time_made_earlier_at_another_resolution_is_noticed) {
    for (const bool made_a_time : {false, true}) {
        // Stands for the default context of a user's program, with its resolution of 1 ps.
        sc_core::sc_simcontext outer;
        sc_core::sc_curr_simcontext = &outer;
        if (made_a_time) BOOST_TEST(sc_core::sc_time(1, sc_core::SC_NS).value() == 1000);
        BOOST_TEST(Kernel{1}.has_foreign_times() == made_a_time);
    }
    sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = nullptr;
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog
