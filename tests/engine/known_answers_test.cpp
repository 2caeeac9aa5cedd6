// Models whose answers are known from elsewhere: from TChecker, or by arithmetic.
#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <set>

#include "engine/tracking/judge.hpp"
#include "models/uppaal/reader.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;

Network read(const std::string& name, const ModelOverrides& overrides = {}) {
    return read_uppaal_file(std::filesystem::path{HOROLOG_ENGINE_MODELS} / name, overrides);
}

Interface interface(const char* inputs, const char* outputs) {
    return {*inputs == 0 ? std::vector<Signature>{} : parse_signatures(inputs, {}),
            parse_signatures(outputs, {})};
}

std::size_t discrete_states(const std::string& name, std::size_t size) {
    const Specification specification{
        read(name, {.constants = {{"N", std::to_string(size)}}}), {}, 1ms};
    Semantics semantics{specification, Scope::whole};
    const int row_size = semantics.view().row_size();
    StateSet reached = semantics.empty_set();
    const auto enter = [&](const std::int32_t* row, Zone zone) {
        semantics.delay(row, zone);
        zone.release(time_clock);
        semantics.extrapolate(row, zone);
        reached.insert(row, zone);
    };
    semantics.initial_set().for_each([&](State state) { enter(state.row, Zone{state.zone}); });

    std::set<std::vector<std::int32_t>> rows;
    for (std::size_t next = 0; next < reached.entries(); ++next) {
        if (!reached.is_live(next)) continue;
        const std::vector<std::int32_t> row(reached[next].row, reached[next].row + row_size);
        const Zone from{reached[next].zone};
        rows.insert(row);
        semantics.steps({row.data(), from}, {all_steps}, [&](const Step& step) {
            if (step.error) std::rethrow_exception(step.error);
            Zone zone{step.source};
            semantics.arrive(step.target, step.resets, zone);
            enter(step.target, zone);
        });
    }
    return rows.size();
}

/// The counts are for N = 2, 3, ...
void check_counts(const std::string& name, const std::vector<std::size_t>& counts) {
    for (std::size_t i = 0; i < counts.size(); ++i) {
        BOOST_CHECK_EQUAL(discrete_states(name, i + 2), counts[i]);
    }
}

bool lies_within(const StateSet& inner, const StateSet& outer) {
    bool all = true;
    inner.for_each([&](State state) {
        std::vector<Zone> rest{Zone{state.zone}};
        for (const Zone& zone : outer.zones_of(state.row)) subtract(rest, zone);
        all = all && rest.empty();
    });
    return all;
}

Verdict verdict(const Specification& specification, const std::vector<Event>& events) {
    Judge judge{specification, {}};
    for (const Event& event : events) judge.observe(event);
    return judge.outcome().value_or(Outcome{}).verdict;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(known_answers)

BOOST_AUTO_TEST_CASE(protocols_reach_as_many_discrete_states_as_in_tchecker) {
    check_counts("fischer.xml", {18, 65, 220, 727});
    check_counts("csmacd.xml", {12, 47, 166, 535});
    check_counts("train_gate.xml", {56, 765, 12000});
    check_counts("fddi.xml", {16, 24, 32});
}

BOOST_AUTO_TEST_CASE(a_sliced_silence_leaves_the_same_states_as_one_long_look) {
    const Specification timers{read("timers.xml"), interface("ping", "pong, aligned"), 1ms};
    Semantics semantics{timers, Scope::iut};
    for (const Instant end : {Instant{30ms}, Instant{77500us}, Instant{120ms}}) {
        const auto states_at_end = [&](bool sliced) {
            Tracker tracker{semantics, semantics.initial_set()};
            if (!sliced) tracker.look(end, end);
            BOOST_REQUIRE(!tracker.wait(end));
            return tracker.look(end, end);
        };
        const StateSet sliced = states_at_end(true);
        const StateSet whole = states_at_end(false);
        BOOST_CHECK(lies_within(sliced, whole) && lies_within(whole, sliced));
    }
}

BOOST_AUTO_TEST_CASE(hidden_timers_align_exactly_when_their_periods_allow) {
    const Specification timers{read("timers.xml"), interface("ping", "pong, aligned"), 1ms};
    const auto just_fired = [](Duration at, Duration shortest) {
        return at / shortest * (shortest + 1ms) + 1ms >= at;
    };
    std::vector<Duration> times{24h * 365};
    for (Duration at = 0ms; at < 100ms; at += 1500us) times.push_back(at);
    for (const Duration at : times) {
        const bool may = just_fired(at, 7ms) && just_fired(at, 11ms) && just_fired(at, 13ms);
        BOOST_CHECK_EQUAL(verdict(timers, {{Instant{at}, Direction::input, "ping"},
                                           {Instant{at}, Direction::output, "aligned"}}),
                          may ? Verdict::pass : Verdict::fail);
    }
}

BOOST_AUTO_TEST_CASE(skipping_cycles_keeps_the_phase_of_a_timer) {
    const Specification ticker{read_uppaal_text(R"(
        clock x; int[0,4] n; chan top;
        process Ticker() {
            state Run { x <= 3 }; init Run;
            trans Run -> Run { guard x == 3; assign x = 0, n = (n + 1) % 5; },
                  Run -> Run { guard n == 0 && x < 1; sync top!; };
        }
        process Listener() { state Any; init Any; trans Any -> Any { sync top?; }; }
        system Ticker, Listener;)",
                                                "ticker.xta"),
                               interface("", "top"), 1ms};
    for (Duration at = 24h * 365; at < 24h * 365 + 16ms; at += 500us) {
        BOOST_CHECK_EQUAL(verdict(ticker, {{Instant{at}, Direction::output, "top"}}),
                          at % 15ms < 1ms ? Verdict::pass : Verdict::fail);
    }
}

BOOST_AUTO_TEST_CASE(two_stopwatches_of_6_take_12) {
    const Specification job{read("stopwatch.xml"), interface("", "done"), 1ms};
    for (const Duration at :
         {Duration{5ms}, Duration{11ms}, 12ms - 1ns, Duration{12ms}, Duration{1h}}) {
        BOOST_CHECK_EQUAL(verdict(job, {{Instant{at}, Direction::output, "done"}}),
                          at < 12ms ? Verdict::fail : Verdict::pass);
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace horolog
