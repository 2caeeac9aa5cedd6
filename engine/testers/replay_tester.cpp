#include "engine/testers/replay_tester.hpp"

#include <algorithm>

namespace horolog {

ReplayTester::ReplayTester(const Specification& specification, Tolerance tolerance,
                           Recording recording)
    : JudgingTester{specification, tolerance},
      recording_{std::move(recording)},
      input_{recording_.next_input()},
      patience_{default_duration(specification) / 250},
      scale_{specification, Duration{1}, patience_} {}

void ReplayTester::observe(const Event& event) {
    judge_.observe(event);
    any_event_ = true;
    if (event.direction == Direction::input) input_ = recording_.next_input();
}

Decision ReplayTester::next(Instant now) {
    if (input_ == nullptr) return after_inputs(now);
    if (input_->at <= now) return {now, input_};
    judge_.look(now, input_->at);
    const Instant check = judge_.next_check();
    return check < input_->at ? Decision{check} : Decision{input_->at, input_};
}

Decision ReplayTester::after_inputs(Instant now) {
    if (now < recording_.end) {
        judge_.look(now, recording_.end);
        return {std::min(judge_.next_check(), recording_.end)};
    }

    const Instant limit = recording_.end + patience_;
    if (recording_.runs_on && now < limit) {
        // Only as long as the IUT owes an output, and the environment may wait for it.
        Tracker ahead = judge_.iut_side();
        if (ahead.wait(limit)) {
            prospect_.survey(judge_, scale_, {now, limit}, false);
            const bool needs_input = prospect_.send_by() < prospect_.output_by();
            if (!needs_input) return {judge_.next_check()};
        }
    }
    judge_.conclude(any_event_ || recording_.allow_silent
                        ? Outcome{Verdict::pass, Cause::none, now}
                        : inconclusive(Cause::no_events, now, "the run had not a single event"));
    return {now};
}

}  // namespace horolog
