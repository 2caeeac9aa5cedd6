#include "engine/games/arena.hpp"

#include <algorithm>
#include <deque>

#include "engine/search/predicate.hpp"
#include "engine/tracking/separation.hpp"

namespace horolog {
namespace {

/// The valuations from which a view cannot wait. For a strict bound that is its last nanosecond.
Zones last_moments(Semantics& semantics, const std::int32_t* row) {
    const Zone invariant = invariant_of(semantics, row);
    if (semantics.is_urgent(row)) return {invariant};
    Zones moments;
    for (int clock = 1; clock < invariant.view().dimension(); ++clock) {
        const Bound limit = invariant.at(clock, 0);
        if (limit.is_none() || std::ranges::count(semantics.stopped_clocks(row), clock) > 0)
            continue;
        if (Zone last = invariant; last.constrain({0, clock, Bound::at_most(-limit.last())}))
            unite(moments, last);
    }
    return moments;
}

class Builder {
public:
    Builder(Arena& arena, const Specification& specification, const Aim& aim)
        : arena_{arena},
          specification_{specification},
          product_{specification, aim.own_purpose()},
          iut_{specification, Scope::iut_in_whole, extension_for(aim.own_purpose())},
          iut_side_stands_alone_{iut_side_stands_alone(specification)},
          all_{everything(product_.view().dimension())} {
        if (aim.goal) goal_.emplace(product_.semantics(), *aim.goal);
    }

    void build() {
        product_.semantics().initial_set();
        reach(product_.initial_row(), Zone{product_.view().dimension()});
        for (; !waiting_.empty() && arena_.is_whole; waiting_.pop_front()) expand(waiting_.front());
        for (std::size_t number = 0; number < arena_.places.size(); ++number)
            connect(static_cast<int>(number));
    }

private:
    using Row = std::vector<std::int32_t>;

    void reach(const Row& row, Zone zone) {
        const auto [entry, is_new] = arena_.numbers.try_emplace(row, arena_.places.size());
        if (is_new) {
            const bool is_goal = goal_ && !(*goal_)({row.data(), all_}).empty();
            arena_.places.push_back({row, is_goal ? Fate::accepted : product_.fate(row.data())});
            seen_.emplace_back();
            arena_.is_whole &= arena_.places.size() < Arena::most_places;
        }
        if (arena_.places[entry->second].fate != Fate::open) return;
        product_.delay(row.data(), zone);
        product_.extrapolate(row.data(), zone);
        Zones& seen = seen_[entry->second];
        if (std::ranges::any_of(seen, [&](const Zone& old) { return old.view().includes(zone); }))
            return;
        unite(seen, zone);
        waiting_.emplace_back(row, std::move(zone));
    }

    void expand(const std::pair<Row, Zone>& state) {
        std::vector<std::pair<Row, Zone>> successors;
        product_.steps({state.first.data(), state.second}, [&](const Step& step) {
            arena_.is_whole &= ++steps_ < Arena::most_steps;
            if (step.error && !arena_.has_stopwatches) std::rethrow_exception(step.error);
            if (step.error) return;
            Zone zone{step.source};
            for (const Reset& reset : step.resets) zone.assign(reset.clock, reset.value);
            successors.emplace_back(Row{step.target, step.target + state.first.size()},
                                    std::move(zone));
        });
        for (auto& [row, zone] : successors) reach(row, std::move(zone));
    }

    void connect(int number) {
        Arena::Place& place = arena_.places[number];
        const std::int32_t* const row = place.row.data();
        place.is_urgent = product_.semantics().is_urgent(row);
        place.stopped = product_.stopped(row);
        place.invariant = invariant_of(product_.semantics(), row);
        if (place.fate != Fate::open) return;
        if (transitions_ >= Arena::most_steps) {
            arena_.is_whole = false;
            return;
        }
        // The environment's deadlines are for the tester to meet, and do not make the IUT move.
        const Zones iut_must = last_moments(iut_, row);
        const Zones someone_must = last_moments(product_.semantics(), row);
        product_.steps({row, place.invariant}, [&](const Step& step) {
            ++transitions_;
            const bool is_input =
                step.symbol != no_symbol &&
                specification_.alphabet[step.symbol].direction == Direction::input;
            const auto target = arena_.numbers.find({step.target, step.target + place.row.size()});
            const bool is_known = !step.error && target != arena_.numbers.end();
            place.transitions.push_back({{step.symbol, {step.values.begin(), step.values.end()}},
                                         is_input,
                                         Zone{step.source},
                                         {step.resets.begin(), step.resets.end()},
                                         is_known ? target->second : Arena::nowhere});
            if (is_known) {
                std::vector<int>& predecessors = arena_.places[target->second].predecessors;
                if (predecessors.empty() || predecessors.back() != number)
                    predecessors.push_back(number);
            }
            if (is_input) return;
            for (Zone moment :
                 iut_.view().runs(step.moves.front().process) ? iut_must : someone_must) {
                if (moment.intersect(step.source)) unite(place.forced, std::move(moment));
            }
        });
        if (iut_side_stands_alone_) add_refused_outputs(place);
        arena_.hides_choices = arena_.hides_choices || hides_choice(place);
    }

    /// An output that the environment does not take ends the test. Where hidden steps are about to
    /// move on at once, it is the next place that counts.
    void add_refused_outputs(Arena::Place& place) {
        const auto is_hidden = [](const Arena::Transition& transition) {
            return transition.action.symbol == no_symbol;
        };
        if (place.is_urgent && std::ranges::any_of(place.transitions, is_hidden)) return;
        iut_.steps({place.row.data(), place.invariant}, {output_steps}, [&](const Step& step) {
            if (step.error || step.needs_committed_outside) return;
            const Action output{step.symbol, {step.values.begin(), step.values.end()}};
            Zones refused{Zone{step.source}};
            for (const Arena::Transition& transition : place.transitions) {
                if (transition.action == output) subtract(refused, transition.source);
            }
            for (Zone& part : refused)
                place.transitions.push_back({output, false, std::move(part)});
        });
    }

    /// A hidden step that is the only move, and is forced, hides nothing.
    static bool hides_choice(const Arena::Place& place) {
        for (const Arena::Transition& one : place.transitions) {
            const bool is_hidden = one.action.symbol == no_symbol;
            if (is_hidden && !without({one.source}, place.forced).empty()) return true;
            for (const Arena::Transition& other : place.transitions) {
                if (&other == &one || !(is_hidden ? !other.is_input : other.action == one.action))
                    continue;
                if (Zone overlap = one.source; overlap.intersect(other.source)) return true;
            }
        }
        return false;
    }

    Arena& arena_;
    const Specification& specification_;
    Product product_;
    Semantics iut_;
    bool iut_side_stands_alone_;
    Zone all_;
    std::optional<search::Predicate> goal_;
    /// By place.
    std::vector<Zones> seen_;
    std::deque<std::pair<Row, Zone>> waiting_;
    std::size_t steps_ = 0;
    std::size_t transitions_ = 0;
};

}  // namespace

Arena::Arena(const Specification& specification, const Aim& aim)
    : has_stopwatches{specification.network.has_stopwatches ||
                      (aim.purpose && aim.purpose->network.has_stopwatches)} {
    Builder{*this, specification, aim}.build();
}

}  // namespace horolog
