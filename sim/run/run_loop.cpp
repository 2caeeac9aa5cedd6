#include "sim/run/run_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "engine/zones/limit_reached.hpp"

namespace horolog {
namespace {

class RunLoop : public IutHost {
public:
    RunLoop(const RunPlan& plan, RunObserver& observer)
        : observer_{observer},
          grace_{plan.grace},
          tester_{plan.tester()},
          kernel_{plan.seed},
          opening_{kernel_, Phase::opening, [this] { as_tester(&RunLoop::open); }},
          settled_{kernel_, Phase::settled, [this] { as_tester(&RunLoop::settle); }} {
        observer_.tester_runs(false);
        iut_ = plan.iut({kernel_, *this, plan.seed, plan.inputs, plan.iut_settings});
        observer_.started(kernel_, *iut_);
    }

    void run() {
        settled_.set(Instant{});
        try {
            kernel_.run();
            // Only the IUT stops the kernel without an outcome.
            if (!halt_) halt_ = {Halt::exited, "the IUT stopped the simulation"};
        } catch (const InputError&) {
            if (!ended_) throw;
        } catch (const LimitReached& limit) {
            if (!ended_) end(inconclusive(Cause::limit, kernel_.now(), limit.what()));
        } catch (const std::exception& error) {
            if (in_tester_) throw;
            halt_ = {Halt::crashed, fmt::format("the IUT threw: {}", error.what())};
        }
        if (!ended_) end_by_halt();
    }

    void output(std::string_view name, std::span<const std::int32_t> values) override {
        if (halt_ && halt_->first == Halt::runaway) return;
        if (unjudged_ == outputs_.size()) outputs_.emplace_back();
        Event& event = outputs_[unjudged_++];
        event.at = kernel_.now();
        event.direction = Direction::output;
        event.name = name;
        event.slack = added_delay();
        event.values.assign(values.begin(), values.end());
        if (!ended_) record(event);
        settled_.set(event.at);
    }

    void halt(Halt kind, const std::string& what) override {
        if (kind == Halt::timelocked) {
            timelocked_at_ = kernel_.now() - Duration{1};
        } else if (kind == Halt::exited) {
            exit_ = what;
        } else if (!halt_) {
            // The instant may never settle.
            halt_ = {kind, what};
            return opening_.set(kernel_.now());
        }
        settled_.set(kernel_.now());
    }

    void own_code_runs(bool runs) override { observer_.tester_runs(runs); }

private:
    /// An IUT may speak while it is being built.
    Duration added_delay() const { return iut_ ? iut_->added_delay() : Duration{0}; }

    void tell_ending(const Outcome& outcome) {
        const std::string hindrance = outcome.verdict == Verdict::fail ? iut_->hindrance() : "";
        if (hindrance.empty()) return observer_.ended(outcome, *ended_);
        const std::string reason = fmt::format("{}, but {}", outcome.reason, hindrance);
        observer_.ended(inconclusive(Cause::limit, outcome.at, reason), *ended_);
    }

    void as_tester(void (RunLoop::*part)()) {
        observer_.tester_runs(in_tester_ = true);
        (this->*part)();
        observer_.tester_runs(in_tester_ = false);
    }

    void open() {
        if (halt_) return ended_ ? kernel_.stop() : end_by_halt();
        if (!iut_->is_due()) return;
        tester_->silence(kernel_.now(), added_delay());
        if (tester_->outcome()) return;
        input_.order = iut_->buffers_inputs() ? Order::racing : Order::first;
        if (input_.order == Order::first || tester_->may_race(input_)) send();
    }

    void settle() {
        const Instant now = kernel_.now();
        opening_.cancel();
        if (timelocked_at_) tester_->iut_is_timelocked(*std::exchange(timelocked_at_, {}));
        judge_outputs();
        if (ended_) {
            tell_ending(*tester_->outcome());
            return kernel_.stop();
        }
        tester_->silence(now, added_delay());
        const Decision decision = tester_->outcome() ? Decision{} : tester_->next(now);
        if (tester_->outcome()) return conclude();

        if (decision.input != nullptr && decision.at <= now) {
            input_ = *decision.input;
            input_.order = Order::settled;
            return send();
        }
        if (decision.input != nullptr && decision.input->order != Order::settled) {
            input_ = *decision.input;
            opening_.set(decision.at);
        }
        if (decision.at <= now) throw std::logic_error{"the tester neither acts nor waits"};
        settled_.set(decision.at);
    }

    void send() {
        input_.at = kernel_.now();
        input_.slack = added_delay();
        settled_.set(input_.at);
        if (exit_) {
            return end(
                inconclusive(Cause::iut_ended, input_.at,
                             fmt::format("{}, and input '{}' is due", *exit_, input_.text())));
        }
        tester_->observe(input_);
        if (tester_->outcome()) return;
        record(input_);
        iut_->input(input_.name, input_.values);
    }

    void record(const Event& event) {
        events_in_instant_ = event.at == last_event_ ? events_in_instant_ + 1 : 1;
        last_event_ = event.at;
        observer_.event(event);
        if (events_in_instant_ < most_events_in_instant) return;
        halt(Halt::runaway, fmt::format("events never end in one instant; the last of {} was '{}'",
                                        most_events_in_instant, event.text()));
    }

    void judge_outputs() {
        for (std::size_t i = 0; i < unjudged_; ++i) tester_->observe(outputs_[i]);
        unjudged_ = 0;
    }

    /// After a missed deadline the run listens on for a while, unrecorded, to tell late from lost.
    void conclude() {
        const Instant now = kernel_.now();
        if (tester_->outcome()->cause != Cause::missing) return end(*tester_->outcome());
        ended_ = now;
        tell_ending(*tester_->outcome());
        settled_.set(now + std::max(grace_, now - last_event_));
    }

    /// What the IUT did before it halted may already have decided the verdict.
    void end_by_halt() {
        const Instant now = kernel_.now();
        const auto& [kind, what] = *halt_;
        judge_outputs();
        if (tester_->outcome()) return end(*tester_->outcome());
        if (kind == Halt::runaway) return end(inconclusive(Cause::limit, now, what));
        if (kind == Halt::exited) return end(inconclusive(Cause::iut_ended, now, what));
        end({Verdict::fail, kind == Halt::crashed ? Cause::crash : Cause::thread_deadlock, now,
             what});
    }

    void end(const Outcome& outcome) {
        ended_ = kernel_.now();
        tell_ending(outcome);
        kernel_.stop();
    }

    RunObserver& observer_;
    Duration grace_;
    std::unique_ptr<Tester> tester_;
    Kernel kernel_;
    Alarm opening_;
    Alarm settled_;

    bool in_tester_ = false;
    Event input_;
    /// The first `unjudged_` wait for the instant to settle. The rest keep their memory.
    std::vector<Event> outputs_;
    std::size_t unjudged_ = 0;
    Instant last_event_;
    std::size_t events_in_instant_ = 0;
    std::optional<std::pair<Halt, std::string>> halt_;
    std::optional<std::string> exit_;
    std::optional<Instant> timelocked_at_;
    std::optional<Instant> ended_;
    /// Last, since it may call the host until it is gone.
    std::unique_ptr<Iut> iut_;
};

}  // namespace

void run(const RunPlan& plan, RunObserver& observer) { RunLoop{plan, observer}.run(); }

}  // namespace horolog
