#include "engine/walking/walker.hpp"

#include <algorithm>

#include "models/interface/time_text.hpp"

namespace horolog {
namespace {

/// Later than any test, so a window that reaches it has no end.
constexpr Instant never{2 * longest_time};

}  // namespace

Walker::Walker(const Specification& specification, Scope scope, TimeScale scale, Random random)
    : semantics_{specification, scope},
      scale_{std::move(scale)},
      random_{random},
      row_{semantics_.view().initial_row()},
      zone_{semantics_.initial_set()[0].zone} {}

const Walker::Plan* Walker::plan() {
    ahead_ = zone_;
    semantics_.delay(row_.data(), ahead_);
    std::uint64_t count = 0;
    Window window;
    semantics_.steps({row_.data(), ahead_}, {all_steps}, [&](const Step& step) {
        const std::optional<Window> times = scale_.window(step.source, now_, never);
        if (!times || !random_.one_in(++count)) return;
        window = *times;
        keep(step);
    });

    const Bound limit = ahead_.at(time_clock, 0);
    time_stops_.reset();
    if (count == 0) {
        if (!limit.is_none()) time_stops_ = now_ + Duration{limit.last()};
        return nullptr;
    }

    const std::uint64_t end = window.earliest == window.latest ? 0 : random_.below(4);
    const bool endless = window.latest == never;
    if (endless) window.latest = window.earliest + 2 * scale_.constant(random_);
    plan_.at = end == 0               ? window.earliest
               : end == 1 && !endless ? window.latest
                                      : scale_.within(window, random_);
    return &plan_;
}

void Walker::keep(const Step& step) {
    plan_.action.symbol = step.symbol;
    plan_.action.values.assign(step.values.begin(), step.values.end());
    plan_.moves.assign(step.moves.begin(), step.moves.end());
    plan_.target.assign(step.target, step.target + row_.size());
    plan_.resets.assign(step.resets.begin(), step.resets.end());
    plan_.error = step.error;
}

void Walker::step() {
    wait(plan_.at);
    ++steps_in_instant_;
    follow_plan();
}

bool Walker::wait(Instant until) {
    if (until == now_) return true;
    const std::int64_t length = (until - now_).count();
    if (!ahead_.constrain({0, time_clock, Bound::at_most(-length)})) return false;
    ahead_.shift(time_clock, -length);
    zone_ = ahead_;
    zone_.confine(time_clock, 0, 0);
    now_ = until;
    steps_in_instant_ = 0;
    return true;
}

void Walker::follow_plan() {
    if (plan_.error) std::rethrow_exception(plan_.error);
    row_.swap(plan_.target);
    semantics_.arrive(row_.data(), plan_.resets, zone_);
}

bool Walker::receive(const Action& input, Instant at) {
    return wait(at) &&
           (try_receive({row_.data(), zone_}, input) || receive_after_hidden_steps(input));
}

bool Walker::receive_after_hidden_steps(const Action& input) {
    StateSet reached = semantics_.empty_set();
    reached.insert(row_.data(), zone_);
    std::vector<std::int32_t> row;
    Zone from;
    Zone to;
    for (std::size_t next = 0; next < reached.entries(); ++next) {
        row.assign(reached[next].row, reached[next].row + row_.size());
        from = reached[next].zone;
        if (next > 0 && try_receive({row.data(), from}, input)) return true;
        semantics_.steps({row.data(), from}, {hidden_steps}, [&](const Step& step) {
            if (step.error) std::rethrow_exception(step.error);
            to = step.source;
            semantics_.arrive(step.target, step.resets, to);
            reached.insert(step.target, to);
        });
    }
    return false;
}

bool Walker::try_receive(State state, const Action& input) {
    std::uint64_t count = 0;
    semantics_.steps(state, Wanted::only(input), [&](const Step& step) {
        if (!random_.one_in(++count)) return;
        keep(step);
        ahead_ = step.source;
    });
    if (count == 0) return false;
    zone_ = ahead_;
    follow_plan();
    return true;
}

}  // namespace horolog
