// Runs random labels both compiled and as plain closures, from random states.
#include <boost/test/unit_test.hpp>

#include <algorithm>

#include "tests/models/expressions/random_labels.hpp"
#include "tests/models/model_text.hpp"

namespace horolog::reference {
namespace {

using Pairs = std::vector<std::pair<int, std::int64_t>>;

/// Whether `action` finishes without throwing an `Error`.
template <class Error>
bool is_valid(const auto& action) {
    try {
        action();
    } catch (const Error&) {
        return false;
    }
    return true;
}

class Trial {
public:
    explicit Trial(std::uint64_t seed) : random_{seed, "states"}, labels_{seed} {}

    const std::string& text() const { return text_; }

    /// Each of these says whether the evaluation was a valid one.
    bool check_guard() {
        std::vector<std::int32_t> slots = draw_state();
        std::vector<ClockBound> bounds;
        bool holds = false;
        bool should_hold = false;
        const bool valid = is_valid<Invalid>([&] { should_hold = guard_.run() != 0; });
        BOOST_REQUIRE_EQUAL(valid, is_valid<InputError>([&] {
                                holds = evaluator_.guard(edge_, slots.data(), bounds);
                            }));
        if (!valid) return false;
        BOOST_REQUIRE_EQUAL(holds, should_hold);
        BOOST_REQUIRE(std::ranges::includes(label_.condition.reads, labels_.touched.reads));
        if (!holds) return true;
        BOOST_REQUIRE_EQUAL(bounds.size(), 1U);
        const ClockBound bound = bounds.front();
        BOOST_REQUIRE((labels_.touched.upper_bounds == Pairs{{bound.left, bound.value}}));
        BOOST_REQUIRE(std::ranges::any_of(label_.condition.compares, [&](const ClockUse& use) {
            return use.clock == bound.left && use.ceiling >= std::abs(bound.value);
        }));
        return true;
    }

    bool check_update() {
        std::vector<std::int32_t> slots = draw_state();
        std::vector<ClockReset> resets;
        const bool valid = is_valid<Invalid>(update_.run);
        BOOST_REQUIRE_EQUAL(
            valid, is_valid<InputError>([&] { evaluator_.update(edge_, slots.data(), resets); }));
        if (!valid) return false;
        BOOST_REQUIRE(std::ranges::equal(slots, labels_.slots, {}, {}, &Variable::value));
        Pairs given;
        std::set<int> clocks;
        for (const ClockReset& reset : resets) {
            given.emplace_back(reset.clock, reset.value);
            clocks.insert(reset.clock);
        }
        const Touched& touched = labels_.touched;
        BOOST_REQUIRE(given == touched.resets);

        const Footprint& footprint = label_.update;
        BOOST_REQUIRE(std::ranges::includes(footprint.reads, touched.reads));
        BOOST_REQUIRE(std::ranges::includes(footprint.writes, touched.writes));
        BOOST_REQUIRE(std::ranges::includes(touched.writes, footprint.sure_writes));
        BOOST_REQUIRE(std::ranges::includes(footprint.resets, clocks));
        BOOST_REQUIRE(std::ranges::includes(clocks, footprint.sure_resets));
        return true;
    }

private:
    std::vector<std::int32_t> draw_state() {
        labels_.touched = {};
        // Small values keep more indices and shifts valid.
        const bool small = random_.one_in(2);
        std::vector<std::int32_t> slots;
        for (Variable& variable : labels_.slots) {
            variable.value = small ? random_.between(0, 2)
                                   : random_.between(RandomLabels::low, RandomLabels::high);
            slots.push_back(static_cast<std::int32_t>(variable.value));
        }
        return slots;
    }

    Random random_;
    RandomLabels labels_;
    Term guard_ = labels_.guard();
    Term update_ = labels_.update();
    std::string text_ = model_text::one_edge(
        labels_.declarations(), "guard " + guard_.text + ";\nassign " + update_.text + ";");
    Network network_ = model_text::read_xta(text_);
    const Edge& edge_ = network_.processes[0].edges[0];
    const EdgeLabel& label_ = network_.processes[0].labels[0];
    Evaluator evaluator_{network_};
};

BOOST_AUTO_TEST_CASE(random_labels_match_a_plain_reference_and_stay_within_their_footprints) {
    constexpr int seeds = 2'000;
    constexpr int states = 10;
    int valid_guards = 0;
    int valid_updates = 0;
    for (int seed = 0; seed < seeds; ++seed) {
        Trial trial{static_cast<std::uint64_t>(seed)};
        BOOST_TEST_CONTEXT("seed " << seed << '\n' << trial.text()) {
            for (int i = 0; i < states; ++i) {
                valid_guards += trial.check_guard();
                valid_updates += trial.check_update();
            }
        }
    }
    // Both outcomes must be common, or agreeing on them would show little.
    for (const int valid : {valid_guards, valid_updates}) {
        BOOST_CHECK_GT(valid, seeds * states / 2);
        BOOST_CHECK_LT(valid, seeds * states * 19 / 20);
    }
}

}  // namespace
}  // namespace horolog::reference
