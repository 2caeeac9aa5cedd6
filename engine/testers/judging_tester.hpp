// What testers that judge by a timed specification share: all but the choice of inputs.
#pragma once

#include "engine/testers/tester.hpp"
#include "engine/tracking/judge.hpp"

namespace horolog {

class JudgingTester : public Tester {
public:
    bool may_race(const Event& input) override { return judge_.is_ready_for_race(input); }
    void silence(Instant now, const Slack& slack) override { judge_.silence(now, slack); }
    void iut_is_timelocked(Instant at) override { judge_.check_dead_end(at); }
    const std::optional<Outcome>& outcome() const override { return judge_.outcome(); }

protected:
    JudgingTester(const Specification& specification, Tolerance tolerance)
        : judge_{specification, tolerance} {}

    Judge judge_;
};

}  // namespace horolog
