// Follows a stored tree, on exact values of its clocks. Where the tree has hidden branches it keeps
// a position for each, taken as early as can be. A run that leaves them all is inconclusive.
#pragma once

#include "engine/games/test_tree.hpp"
#include "engine/testers/adviser.hpp"

namespace horolog {

class TreePlayer : public Adviser {
public:
    /// The tree and the alphabet must outlive it.
    TreePlayer(const TestTree& tree, const Alphabet& alphabet, Tolerance tolerance, Duration tick);

    void observe(const Event& event) override;
    void silence(Instant now, const Slack& slack) override;
    std::optional<Outcome> verdict(Window test) override;
    std::optional<Advice> advice() const override { return advice_; }

private:
    struct Position {
        Instant since;
        std::size_t node = 0;
        std::vector<std::int64_t> clocks;

        auto operator<=>(const Position&) const = default;
    };

    bool runs(const Position& position, int clock) const;
    /// When the constraints hold, if the position waits. A strict start moves on by up to a tick.
    std::optional<Window> window(const Position& position,
                                 const std::vector<Constraint>& constraints, Duration tick) const;
    Position after(Position position, const TestTree::Branch& branch, Instant at) const;
    /// The positions, and those that hidden branches lead to by then.
    std::vector<Position> spread(Instant until) const;

    const TestTree& tree_;
    const Alphabet& alphabet_;
    Duration tolerance_;
    Duration tick_;
    /// How far a stamp may be from the time that the tree expects.
    Duration leeway_{0};
    std::vector<Position> positions_;
    std::optional<Advice> advice_;
};

}  // namespace horolog
