#include "engine/games/test_tree.hpp"

#include <algorithm>
#include <deque>

#include "engine/games/game.hpp"
#include "models/interface/time_text.hpp"

namespace horolog {
namespace {

using Kind = TestTree::Branch::Kind;

/// Follows the zones that runs can reach, and so leaves out the branches that none takes.
class Grower {
public:
    Grower(const Game& game, bool follows_strategy)
        : game_{game},
          follows_strategy_{follows_strategy},
          product_{*game.specification, game.aim.own_purpose()} {}

    TestTree grow() {
        // The time clock is no part of a tree, so the later clocks move down.
        tree_.clocks = product_.clock_names();
        tree_.clocks.erase(tree_.clocks.begin() + time_clock);
        reach(0, Zone{product_.view().dimension()});
        for (std::size_t steps = 0; !waiting_.empty() && steps < Arena::most_steps;
             waiting_.pop_front()) {
            const auto [place, zone] = waiting_.front();
            for (Move& move : growths_.at(place).moves) {
                ++steps;
                follow(place, move, zone);
            }
        }
        return std::move(tree_);
    }

private:
    struct Move {
        const Arena::Transition* transition;
        Zone guard;
        bool is_added = false;
    };

    struct Growth {
        std::size_t node = 0;
        std::vector<Move> moves;
        Zones seen;
    };

    static int moved(int clock) { return clock > time_clock ? clock - 1 : clock; }

    static std::vector<Constraint> constraints(ZoneView zone) {
        std::vector<Constraint> all = fewest_constraints(zone);
        std::erase_if(
            all, [](const Constraint& c) { return c.left == time_clock || c.right == time_clock; });
        for (Constraint& each : all) each = {moved(each.left), moved(each.right), each.bound};
        return all;
    }

    Growth start(int number) {
        Growth growth{tree_.nodes.size()};
        TestTree::Node& node = tree_.nodes.emplace_back(TestTree::Node{Fate::rejected});
        if (number == Arena::nowhere) return growth;
        const Arena::Place& place = game_.arena.places[number];
        const Game::Plan& plan = game_.plans[number];
        node.state = product_.describe(place.row.data());
        node.fate = follows_strategy_ && plan.hopeful.empty() ? Fate::rejected : place.fate;
        if (node.fate != Fate::open) return growth;
        node.is_urgent = place.is_urgent;
        node.invariant = constraints(place.invariant);
        for (const int clock : place.stopped) node.stopped.push_back(moved(clock));
        for (const Arena::Transition& transition : place.transitions) {
            Zones guards = transition.is_input && follows_strategy_ ? plan.times_of(transition)
                                                                    : Zones{transition.source};
            for (Zone& guard : guards) growth.moves.push_back({&transition, std::move(guard)});
        }
        return growth;
    }

    std::size_t reach(int number, Zone zone) {
        if (!growths_.contains(number)) growths_.emplace(number, start(number));
        Growth& growth = growths_.at(number);
        if (growth.moves.empty()) return growth.node;
        const std::int32_t* const row = game_.arena.places[number].row.data();
        product_.delay(row, zone);
        product_.extrapolate(row, zone);
        if (std::ranges::none_of(growth.seen,
                                 [&](const Zone& old) { return old.view().includes(zone); })) {
            unite(growth.seen, zone);
            waiting_.emplace_back(number, std::move(zone));
        }
        return growth.node;
    }

    void follow(int place, Move& move, Zone zone) {
        if (!zone.intersect(move.guard)) return;
        const Arena::Transition& transition = *move.transition;
        std::vector<Reset> resets;
        for (const Reset& reset : transition.resets) {
            zone.assign(reset.clock, reset.value);
            resets.push_back({moved(reset.clock), reset.value});
        }
        const std::size_t target = reach(transition.target, std::move(zone));
        if (std::exchange(move.is_added, true)) return;
        const Kind kind = transition.is_input                     ? Kind::input
                          : transition.action.symbol == no_symbol ? Kind::hidden
                                                                  : Kind::output;
        tree_.nodes[growths_.at(place).node].branches.push_back(
            {kind, transition.action, constraints(move.guard), std::move(resets), target});
    }

    const Game& game_;
    bool follows_strategy_;
    Product product_;
    TestTree tree_;
    /// By place.
    std::map<int, Growth> growths_;
    std::deque<std::pair<int, Zone>> waiting_;
};

}  // namespace

Duration TestTree::waiting_time() const {
    Duration sum{0};
    for (const Node& node : nodes) {
        Duration longest{0};
        for (const Branch& branch : node.branches) {
            for (const Constraint& constraint : branch.guard) {
                if (constraint.left == 0)
                    longest = std::max(longest, Duration{-constraint.bound.value()});
            }
        }
        sum = std::min(sum + std::min(longest, longest_time), longest_time);
    }
    return sum;
}

TestTree strategy_tree(const Game& game) { return Grower{game, true}.grow(); }
TestTree product_graph(const Game& game) { return Grower{game, false}.grow(); }

}  // namespace horolog
