// The outputs that a model allows and when, gathered to explain a mismatch.
#pragma once

#include <string>
#include <vector>

#include "engine/tracking/tracker.hpp"

namespace horolog {

class Expectations {
public:
    /// One output in one stretch of time. The bounds are on the time since the start: `opens` on
    /// its negative.
    struct Entry {
        Action action;
        Bound opens;
        Bound closes;
        Move move;
    };

    /// Follows silence from the tracker's last event to some time after `now`. `iut` is the view
    /// that says which outputs the tracker's states can give.
    Expectations(const Tracker& tracker, Semantics& iut, Instant now);
    /// As above, but no further than `end`.
    Expectations(const Tracker& tracker, Semantics& iut, Instant now, Instant end);

    /// How far silence was followed. Instant::max() if it cannot last any longer.
    Instant end() const { return end_; }

    const std::vector<Entry>& entries() const { return entries_; }

    /// "weak, from 110 ms to 130 ms (Machine: Brew -> Idle, guard x >= 10, coffee.xml:41)", for the
    /// first few that can still happen at `now`, or else for the last few that could.
    std::vector<std::string> lines(Instant now) const;

private:
    void gather(Tracker& tracker);
    void add(Entry entry);

    Semantics& iut_;
    Instant last_event_;
    Instant end_;
    std::vector<Entry> entries_;
};

}  // namespace horolog
