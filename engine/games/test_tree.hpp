// An adaptive test that stands by itself: at each node give an input within its guard, or wait.
// Equal subtrees are one node, so where the IUT can go round in circles the tree does too. Whatever
// has no branch is a fail, if the model does not allow it.
#pragma once

#include <string>
#include <vector>

#include "engine/semantics/step.hpp"
#include "models/purposes/purpose.hpp"

namespace horolog {

struct Game;

struct TestTree {
    struct Branch {
        enum class Kind : std::uint8_t { input, output, hidden };

        Kind kind = Kind::hidden;
        Action action;
        std::vector<Constraint> guard;
        std::vector<Reset> resets;
        std::size_t target = 0;
    };

    struct Node {
        /// A leaf passes if it is accepted, and is inconclusive if it is rejected.
        Fate fate = Fate::open;
        /// For people.
        std::string state;
        bool is_urgent = false;
        std::vector<Constraint> invariant;
        std::vector<int> stopped;
        std::vector<Branch> branches;
    };

    /// The text of the goal, if that is what the tree heads for.
    std::string goal;
    /// By the index that constraints use. The first is the constant zero.
    std::vector<std::string> clocks;
    /// The first is the root.
    std::vector<Node> nodes;

    /// A generous estimate of how long its guards may make a run wait.
    Duration waiting_time() const;
};

/// What the game's strategy can come to.
TestTree strategy_tree(const Game& game);

/// The whole product in the same form, with every input that the model allows.
TestTree product_graph(const Game& game);

}  // namespace horolog
