// Tells when a run has surely met a goal. Hidden steps may enter the goal and leave it again, so
// each state carries a word that says whether it has been there.
#pragma once

#include "engine/search/predicate.hpp"
#include "engine/tracking/follower.hpp"

namespace horolog {

class GoalWatch {
public:
    /// What the follower's view needs.
    static Extension extension() { return {.words = 1}; }

    /// The follower has seen nothing yet, and the goal reads no clock. Both must outlive it.
    GoalWatch(Follower& follower, const Formula& goal);
    GoalWatch(const GoalWatch&) = delete;
    GoalWatch& operator=(const GoalWatch&) = delete;

    bool has_been_there(State state) const { return state.row[word_] != 0; }
    /// By every way in which the model explains the run.
    bool is_met() const;

private:
    bool holds(const std::int32_t* row) { return !goal_({row, any_time_}).empty(); }

    Follower& follower_;
    search::Predicate goal_;
    int word_;
    Zone any_time_;
    bool holds_at_start_;
};

}  // namespace horolog
