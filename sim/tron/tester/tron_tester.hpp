// The tester of `horolog tron`: a referee and a planner, behind the interface of the run loop.
#pragma once

#include <functional>

#include "engine/testers/tester.hpp"
#include "sim/tron/tester/planner.hpp"

namespace horolog::tron {

/// Is told how the tester works, for the logs.
class TesterObserver {
public:
    enum class Update : std::uint8_t { delay, action };

    virtual ~TesterObserver() = default;

    virtual void updating(const Tracker& tracker) = 0;
    virtual void updated(Update kind, const Tracker& tracker, bool is_last) = 0;
    virtual void chose(const Event& input) = 0;
};

struct TesterOptions {
    PlanningRules rules;
    Uncertainty uncertainty;
    bool inputs_race = false;
    /// Asked before each decision. What it gives ends the test.
    std::function<std::optional<Outcome>(Instant now)> early_end;
};

class TronTester final : public Tester {
public:
    TronTester(const Specification& specification, TesterOptions options, Window start,
               TesterObserver& observer);

    Decision next(Instant now) override;
    void observe(const Event& event) override;
    void silence(Instant now, const Slack& slack) override;
    const std::optional<Outcome>& outcome() const override { return referee_.outcome(); }

    /// Its inputs always wait for the instant to settle.
    bool may_race(const Event& /*input*/) override { return false; }
    /// No adapter is a model.
    void iut_is_timelocked(Instant /*at*/) override {}

private:
    TesterOptions options_;
    TesterObserver& observer_;
    Referee referee_;
    Planner planner_;
    Event input_;
    bool is_announced_ = false;
};

}  // namespace horolog::tron
