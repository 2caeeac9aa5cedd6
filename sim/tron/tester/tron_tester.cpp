#include "sim/tron/tester/tron_tester.hpp"

#include <algorithm>

namespace horolog::tron {

using Update = TesterObserver::Update;

TronTester::TronTester(const Specification& specification, TesterOptions options, Window start,
                       TesterObserver& observer)
    : options_{std::move(options)},
      observer_{observer},
      referee_{specification, options_.uncertainty, start, options_.inputs_race},
      planner_{referee_, options_.rules} {}

void TronTester::silence(Instant now, const Slack& slack) {
    if (!referee_.would_wait(now, slack)) return referee_.silence(now, slack);
    observer_.updating(referee_.tracker());
    referee_.silence(now, slack);
    observer_.updated(Update::delay, referee_.tracker(), outcome().has_value());
}

void TronTester::observe(const Event& event) {
    silence(event.at, event.slack);
    const bool is_output = event.direction == Direction::output;
    if (outcome()) return is_output ? referee_.output(event) : void();
    observer_.updating(referee_.tracker());
    is_output ? referee_.output(event) : referee_.input(event, *planner_.plan()->allowed_until);
    observer_.updated(Update::action, referee_.tracker(), outcome().has_value());
    planner_.note(event);
    is_announced_ = false;
}

Decision TronTester::next(Instant now) {
    const Instant end{options_.rules.duration};
    if (now >= end) referee_.conclude({Verdict::pass, Cause::none, end, "the time has run out"});
    if (std::optional<Outcome> early = options_.early_end(now)) referee_.conclude(*early);
    if (outcome()) return {now};

    const Instant at = planner_.update(now);
    const std::optional<Plan>& plan = planner_.plan();
    if (!plan || !plan->allowed_until || at >= end) return {std::min(at, end)};
    input_.at = at;
    input_.name = referee_.specification().alphabet[plan->action->symbol].name;
    input_.values = plan->action->values;
    if (!std::exchange(is_announced_, true)) observer_.chose(input_);
    return {at, &input_};
}

}  // namespace horolog::tron
