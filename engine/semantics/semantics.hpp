// The one successor function: action steps and delays of a view, on symbolic states. It works in
// scratch memory, so steps() must not be called from its own callback. The other functions may.
#pragma once

#include <deque>
#include <functional>
#include <utility>
#include <vector>

#include "engine/semantics/function_ref.hpp"
#include "engine/semantics/step.hpp"
#include "engine/zones/state_set.hpp"
#include "models/timed/evaluator.hpp"

namespace horolog {

class Semantics {
public:
    static constexpr std::size_t most_steps_of_a_state = 2'000'000;

    Semantics(const Specification& specification, Scope scope, Extension extension = {});

    /// If set, it may change the extension's words in the target of each step from a row.
    std::function<void(const std::int32_t* from, const Step&, std::int32_t* words)> annotate;

    /// If set, it is told each bound on the difference of two clocks that is evaluated.
    std::function<void(const Constraint&)> on_diagonal;

    const View& view() const { return view_; }
    StateSet empty_set() const { return {view_.row_size(), view_.dimension()}; }

    /// Throws InputError if an invariant does not hold at the start.
    StateSet initial_set();

    /// An error in a guard throws InputError. One in an update is left in the step.
    void steps(State from, Wanted wanted, FunctionRef<Step> visit);

    /// The parts of the state's zone where the guard of an edge that may receive an input holds.
    void input_guards(State from, FunctionRef<ZoneView> visit);

    /// Turns a part of a step's source zone into its part of the target.
    void arrive(const std::int32_t* target, std::span<const Reset> resets, Zone& zone);

    /// Just after arrive(): whether it has kept of this clock only that it is above its ceiling.
    bool has_forgotten(int clock, ZoneView zone) const {
        return !ceilings_[clock].is_none() && zone.excludes({clock, 0, ceilings_[clock]});
    }

    /// Lets time pass as far as urgency and the invariants allow.
    void delay(const std::int32_t* row, Zone& zone);

    /// Whether no time can pass.
    bool is_urgent(const std::int32_t* row);

    /// By zone index. Valid until the next call of any function here.
    std::span<const int> stopped_clocks(const std::int32_t* row);

    /// In the zones' own terms.
    Constraint constraint(const ClockBound& bound) const;

    /// Widens a zone with valuations that behave exactly like some that it has. `extension` may
    /// give the ceilings of the extension's clocks.
    void extrapolate(const std::int32_t* row, Zone& zone, std::span<const Bound> extension = {});

private:
    using Rank = std::pair<int, int>;

    void enumerate();
    void start(int process, const Edge& edge);
    void synchronise(ChannelId channel, ZoneView zone);
    void broadcast(ChannelId channel, std::size_t listener, ZoneView zone);
    void fire(ChannelId channel, ZoneView zone);
    bool run_updates(Step& step);
    bool meets_invariants(ZoneView& zone);
    void offer(Step& step, ChannelId channel);

    bool enable(const Edge& edge, ZoneView& zone, Zone& storage);
    bool enable_receiver(const Edge& edge, ChannelId channel, ZoneView& zone, Zone& storage);
    bool is_committed(int process) const;
    bool has_ready_receiver(const std::int32_t* row, int sender, ChannelId channel);
    bool outside_is_ready(const std::int32_t* row, int sender, ChannelId channel);
    ChannelId channel_of(const Edge& edge, const std::int32_t* row);
    Zone& storage(std::size_t depth);
    void find_ceilings(const std::int32_t* row);

    View view_;
    Evaluator evaluator_;

    // The call of steps() in progress.
    State from_;
    Wanted wanted_;
    const FunctionRef<Step>* visit_ = nullptr;
    bool committed_ = false;
    bool sent_from_outside_ = false;
    std::size_t fired_ = 0;
    std::vector<Move> moves_;
    /// With priorities, a first pass collects the steps that can block others.
    bool collecting_blockers_ = false;
    std::vector<std::pair<Rank, Zone>> blockers_;

    /// One zone for each number of moves chosen. A deque keeps them in place.
    std::deque<Zone> storage_;
    Zone source_;
    std::vector<std::int32_t> target_;
    std::vector<std::int32_t> values_;
    std::vector<ClockBound> bounds_;
    std::vector<ClockReset> assignments_;
    std::vector<Reset> resets_;
    std::vector<ClockId> stopped_;
    std::vector<int> stopped_indices_;
    std::vector<Bound> ceilings_;
};

/// Narrows `zone`, copying it into `storage` only if it changes. False if nothing is left.
inline bool narrow(ZoneView& zone, const Constraint& constraint, Zone& storage) {
    if (zone.implies(constraint)) return true;
    if (zone.excludes(constraint)) return false;
    if (zone.bounds().data() != storage.view().bounds().data()) storage = zone;
    storage.constrain(constraint);
    zone = storage;
    return true;
}

}  // namespace horolog
