#include "engine/generation/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

namespace horolog::generation {

Schedule::Schedule(Semantics& semantics, const search::Run& run, Duration tick)
    : run_{run}, alphabet_{semantics.view().alphabet()} {
    const int stages = static_cast<int>(run.size());
    if (run.size() <= most_stages && !semantics.view().network().has_stopwatches) {
        times_.emplace(stages + 1);
        for (int stage = 1; stage <= stages; ++stage) times_->release(stage);
    }
    // By zone index: the stage that last set the clock, and to what.
    std::vector<Reset> origins(semantics.view().dimension());
    for (int stage = 1; stage <= stages; ++stage) {
        if (times_ && !add_stage(semantics, stage, origins, tick)) {
            throw std::logic_error{"a run with times has no schedule"};
        }
        const SymbolId symbol = run[stage - 1].action.symbol;
        if (symbol == no_symbol) continue;
        observed_.push_back(stage);
        const bool is_output = alphabet_[symbol].direction == Direction::output;
        output_windows_.push_back(times_ && is_output
                                      ? window_of(observed_.size() - 1, *times_, true)
                                      : std::vector<Gap>{});
    }
    all_times_ = times_;
}

/// An early input can leave the run relying on an output to come late. Where it takes no longer,
/// the input waits instead.
void Schedule::expect_early_outputs() {
    if (!times_) return;
    const int end = static_cast<int>(run_.size());
    for (std::size_t step = 1; step < observed_.size(); ++step) {
        const int stage = observed_[step];
        const std::vector<Gap>& window = output_windows_[step - 1];
        const auto opens = [&](const Gap& gap) {
            return time_of(observed_[gap.after], &*times_) + gap.least;
        };
        const auto last = std::ranges::max_element(window, {}, opens);
        if (last == window.end() || opens(*last) >= time_of(stage, &*times_)) continue;
        Zone early = *times_;
        if (early.constrain({stage, observed_[last->after], Bound::at_most(last->least.count())}) &&
            early.at(0, end) == times_->at(0, end)) {
            times_ = std::move(early);
        }
    }
    all_times_ = times_;
}

/// The times if the outputs come as late as they may.
Zone Schedule::with_late_outputs() const {
    Zone late = *all_times_;
    for (std::size_t step = 1; step < observed_.size(); ++step) {
        for (const auto& [after, least, most] : output_windows_[step - 1]) {
            if (!most) continue;
            if (late.constrain({observed_[after], observed_[step], Bound::at_most(-most->count())}))
                break;
        }
    }
    return late;
}

bool Schedule::add_stage(Semantics& semantics, int stage, std::vector<Reset>& origins,
                         Duration tick) {
    const search::Stage& taken = run_[stage - 1];
    bool fits = times_->constrain({stage - 1, stage, Bound::at_most(0)});
    if (semantics.is_urgent(taken.row.data())) {
        fits &= times_->constrain({stage, stage - 1, Bound::at_most(0)});
    }
    origins[0] = {stage, 0};
    for (int left = 0; left < std::ssize(origins); ++left) {
        for (int right = 0; right < std::ssize(origins); ++right) {
            const Bound bound = taken.source.at(left, right);
            if (bound.is_none()) continue;
            const std::int64_t most = bound.value() - (bound.is_strict() ? tick.count() : 0) -
                                      origins[left].value + origins[right].value;
            fits &= times_->constrain(
                {origins[right].clock, origins[left].clock, Bound::at_most(most)});
        }
    }
    for (const Reset& reset : taken.resets) origins[reset.clock] = {stage, reset.value};
    return fits;
}

/// Leaves out each gap that follows from the gap to a later step.
std::vector<Gap> Schedule::window_of(std::size_t step, const Zone& times, bool with_latest) const {
    const int stage = observed_[step];
    std::vector<Gap> window;
    for (std::size_t earlier = step; earlier-- > 0;) {
        const int origin = observed_[earlier];
        const auto follows = [&](int from, int to) {
            return times.at(from, to).is_none() || std::ranges::any_of(window, [&](const Gap& gap) {
                       const int via = observed_[gap.after];
                       return times.at(from, via) + times.at(via, to) <= times.at(from, to);
                   });
        };
        if (follows(origin, stage) && (!with_latest || follows(stage, origin))) continue;
        Gap& gap = window.emplace_back(Gap{earlier, Duration{-times.at(origin, stage).value()}});
        if (with_latest && !times.at(stage, origin).is_none()) {
            gap.most = Duration{times.at(stage, origin).value()};
        }
    }
    return window;
}

void Schedule::make_cheapest(const Prices& prices) {
    if (!times_) return;
    std::vector<std::int64_t> weights(run_.size() + 1);
    for (std::size_t stage = 1; stage <= run_.size(); ++stage) {
        const std::int64_t rate = prices.rate(run_[stage - 1].row.data());
        weights[stage] += rate;
        weights[stage - 1] -= rate;
    }
    std::vector<Constraint> tight;
    least_sum(*times_, std::move(weights), &tight);
    for (const Constraint& constraint : tight) times_->constrain(constraint);
}

Instant Schedule::time_of(int stage, const Zone* times) const {
    if (times != nullptr) return Instant{Duration{-times->at(0, stage).value()}};
    return stage == 0 ? Instant{} : run_[stage - 1].at;
}

Cost Schedule::cost(Prices& prices, std::size_t stages) const {
    const Zone* times = times_ ? &*times_ : nullptr;
    Cost sum = 0;
    for (int stage = 1; stage <= static_cast<int>(stages); ++stage) {
        const search::Stage& taken = run_[stage - 1];
        const Duration waited = time_of(stage, times) - time_of(stage - 1, times);
        sum += Cost{prices.rate(taken.row.data())} * waited.count();
        if (stage < static_cast<int>(stages)) sum += prices.of_step(taken.row.data(), taken.moves);
    }
    return sum;
}

LinearTest Schedule::test() const { return test_at(times_ ? &*times_ : nullptr); }

LinearTest Schedule::test_at(const Zone* times) const {
    LinearTest test;
    // Until the IUT first has a choice of time, the times themselves say all.
    bool is_open = false;
    for (std::size_t index = 1; index < observed_.size(); ++index) {
        const Action& action = run_[observed_[index] - 1].action;
        const Symbol& symbol = alphabet_[action.symbol];
        TestStep& step = test.steps.emplace_back();
        step.event = {time_of(observed_[index], times), symbol.direction, symbol.name,
                      action.values};
        if (times == nullptr) continue;
        const std::vector<Gap>& allowed = output_windows_[index - 1];
        is_open |= !allowed.empty() && std::ranges::none_of(allowed, [](const Gap& gap) {
            return gap.most == gap.least;
        });
        if (!is_open) continue;
        step.window =
            symbol.direction == Direction::output ? allowed : window_of(index, *times, false);
    }
    test.silence = time_of(static_cast<int>(run_.size()), times) - time_of(observed_.back(), times);
    return test;
}

std::vector<LinearTest> Schedule::boundary_variants() const {
    std::vector<LinearTest> variants;
    if (!all_times_) return variants;
    const Zone& all = *all_times_;
    const auto times_of = [](const LinearTest& test) {
        std::vector<Instant> times;
        times.reserve(test.steps.size());
        for (const TestStep& step : test.steps) times.push_back(step.event.at);
        return times;
    };
    std::set<std::vector<Instant>> known{times_of(test())};
    const auto add = [&](const Zone& times, std::string name) {
        LinearTest variant = test_at(&times);
        variant.name = std::move(name);
        if (known.insert(times_of(variant)).second) variants.push_back(std::move(variant));
    };
    add(all, "earliest");

    const Zone late = with_late_outputs();
    const auto put_off = [&](std::size_t step, Zone& times) {
        const int stage = observed_[step];
        const auto gap = [&](int origin) {
            return std::min(times.at(stage, origin), late.at(stage, origin));
        };
        // The window closes by the earlier event that leaves it the least time.
        const int origin = std::ranges::min(std::span{observed_}.first(step), {}, [&](int earlier) {
            return gap(earlier).shifted(-times.at(0, earlier).value());
        });
        if (!gap(origin).is_none())
            times.constrain({origin, stage, Bound::at_most(-gap(origin).value())});
    };
    Zone all_put_off = all;
    for (std::size_t step = 1; step < observed_.size(); ++step) {
        const SymbolId symbol = run_[observed_[step] - 1].action.symbol;
        if (alphabet_[symbol].direction != Direction::input) continue;
        Zone one_put_off = all;
        put_off(step, one_put_off);
        add(one_put_off, fmt::format("latest-{}", step));
        put_off(step, all_put_off);
    }
    // With no slack left anywhere, an output's own choice of time would derail the test.
    if (late.view().includes(all)) add(all_put_off, "latest");
    return variants;
}

}  // namespace horolog::generation
