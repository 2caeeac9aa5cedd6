// The shrinker, against made-up failures.
#include "engine/shrinking/shrinker.hpp"

#include <boost/test/unit_test.hpp>

namespace horolog {
namespace {

using namespace std::chrono_literals;

BOOST_AUTO_TEST_SUITE(shrinker)

BOOST_AUTO_TEST_CASE(tries_other_seeds_before_it_works_through_a_long_lucky_script) {
    Script lucky{.end = Instant{1s}};
    for (int i = 0; i < 200; ++i)
        lucky.inputs.push_back({Instant{i * 3ms}, Direction::input, "go"});
    int attempts = 0;
    const auto attempt = [&](const Script& script) -> std::optional<Script> {
        ++attempts;
        if (script.seed % 8 == 7 && script.inputs.size() >= 3) return script;
        return std::nullopt;
    };
    BOOST_TEST(shrink(lucky, {attempt, [&] { return attempts < 300; }, 1ms}).inputs.size() == 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog
