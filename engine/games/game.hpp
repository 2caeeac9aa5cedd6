// Reaching an aim as a timed game, solved backwards over unions of zones. The opponent wins ties,
// but must move when an invariant of its own forces it.
//
// The strategy is a list of rules for each place. To follow it, wait until the first moment at
// which a rule holds, and give that rule's input. Each rule leads to states that were solved before
// it, so that the aim comes nearer. Outside the winning states the rules count on the opponent's
// help, and lead towards them.
#pragma once

#include <memory>

#include "engine/games/arena.hpp"

namespace horolog {

struct Game {
    struct Rule {
        Zone zone;
        Action input;
    };

    struct Plan {
        Zones winning;
        /// The states from which the aim can be reached at all.
        Zones hopeful;
        /// Their zones are disjoint.
        std::vector<Rule> rules;

        /// Where the rules take a transition that is an input.
        Zones times_of(const Arena::Transition& input) const;
    };

    enum class Standing : std::uint8_t {
        /// Every conforming IUT must let the tester get there.
        winning,
        /// No strategy can force it.
        cooperative,
        /// Whether one can is not known.
        undecided,
        unreachable,
    };

    /// Throws InputError.
    Game(std::shared_ptr<const Specification> model, Aim wanted);

    const Plan& plan_of(const Arena::Place& place) const {
        return plans[&place - arena.places.data()];
    }

    /// A sentence on the standing.
    std::string summary() const;
    /// "the purpose" or "the goal".
    const char* aim_name() const { return aim.purpose ? "the purpose" : "the goal"; }

    std::shared_ptr<const Specification> specification;
    Aim aim;
    Arena arena;
    /// By place.
    std::vector<Plan> plans;
    /// No limit was met, so what is not hopeful cannot reach the aim.
    bool is_solved = false;
    /// Whether the initial state is winning for a tester that sees everything.
    bool starts_winning = false;
    Standing standing = Standing::undecided;
};

std::string_view to_text(Game::Standing standing);

}  // namespace horolog
