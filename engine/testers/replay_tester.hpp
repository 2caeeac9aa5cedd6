// Gives recorded inputs at their recorded times and in their recorded order, and judges afresh.
#pragma once

#include <functional>

#include "engine/testers/judging_tester.hpp"
#include "engine/testers/prospect.hpp"

namespace horolog {

struct Recording {
    /// The recorded inputs one by one, then null. Each is valid until the next call.
    std::function<const Event*()> next_input;
    /// When the recorded run ended.
    Instant end;
    /// It was cut short, so a deadline that was pending then must still be met.
    bool runs_on = false;
    /// A replay without a single event may pass.
    bool allow_silent = false;
    /// How long the test was meant to be.
    Duration duration{0};
    /// The inputs are made up, so each is checked against the environment before it is sent.
    bool is_made_up = false;
};

class ReplayTester : public JudgingTester {
public:
    ReplayTester(const Specification& specification, Tolerance tolerance, Recording recording);

    Decision next(Instant now) override;
    void observe(const Event& event) override;

private:
    Decision after_inputs(Instant now);
    bool owes_output(Instant now);
    void require_legal(const Event& input);

    Recording recording_;
    const Event* input_;
    bool any_event_ = false;
    /// How far ahead a pending deadline is looked for. Hidden steps can make it many bounds long.
    Duration foresight_;
    /// How long deadlines that follow from pending ones are still awaited.
    Duration patience_;
    bool has_output_after_end_ = false;
    /// Known until the next event.
    std::optional<bool> owes_output_;
    TimeScale scale_;
    Prospect prospect_;
};

}  // namespace horolog
