#include "engine/games/exact_way.hpp"

#include <algorithm>

#include "engine/polyhedra/exact_states.hpp"
#include "engine/zones/limit_reached.hpp"

namespace horolog {
namespace {

/// Breadth first. A state's row is the number of its place.
class Search {
public:
    Search(const Game& game, Inputs inputs) : game_{game}, inputs_{inputs} {}

    /// Throws LimitReached.
    bool finds_aim() {
        const int dimension = game_.arena.places.front().invariant.view().dimension();
        enter(0, Polyhedron{Zone{dimension}});
        for (std::size_t next = 0; next < reached_.all.size() && !is_found_; ++next) {
            const ExactState state = reached_.all[next];
            for (const Arena::Transition& transition :
                 game_.arena.places[state.row[0]].transitions) {
                if (transition.target != Arena::nowhere) follow(state, transition);
            }
        }
        return is_found_;
    }

private:
    void follow(const ExactState& state, const Arena::Transition& transition) {
        const bool is_free = !transition.is_input || inputs_ == Inputs::all;
        for (Zone guard :
             is_free ? Zones{transition.source} : game_.plans[state.row[0]].times_of(transition)) {
            Polyhedron part = state.valuations;
            if (is_found_ || !guard.intersect(state.hull) || !part.intersect(guard)) continue;
            for (const Reset& reset : transition.resets) part.assign(reset.clock, reset.value);
            enter(transition.target, part);
        }
    }

    void enter(std::int32_t number, Polyhedron valuations) {
        const Arena::Place& place = game_.arena.places[number];
        is_found_ |= place.fate == Fate::accepted;
        if (!place.is_urgent) valuations.delay(place.stopped);
        if (place.fate != Fate::open || !valuations.intersect(place.invariant)) return;
        valuations.release(time_clock);
        const Zone hull = valuations.hull();
        const bool may_get_there = std::ranges::any_of(
            game_.plans[number].hopeful, [&](Zone zone) { return zone.intersect(hull); });
        if (may_get_there || !game_.is_solved) reached_.add({&number, 1}, valuations);
    }

    const Game& game_;
    Inputs inputs_;
    ExactStates reached_;
    bool is_found_ = false;
};

}  // namespace

std::optional<bool> has_exact_way(const Game& game, Inputs inputs) {
    try {
        if (Search{game, inputs}.finds_aim()) return true;
        if (game.arena.is_whole) return false;
    } catch (const LimitReached&) {
    }
    return std::nullopt;
}

}  // namespace horolog
