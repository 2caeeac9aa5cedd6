// The inputs that the closed network allows if the IUT stays silent, and how far that can be seen.
#pragma once

#include <vector>

#include "sim/tron/tester/referee.hpp"

namespace horolog::tron {

struct Offer {
    Action action;
    /// When it may arrive.
    Window window;
    /// It is cut off only by the end of sight, so it may well last longer.
    bool is_open = false;
};

struct Offers {
    /// After a look. Leaves out what has closed before an input that is sent `now` can arrive.
    Offers(Referee& referee, Instant now);

    /// By channel, then by values, then by time. Those of one action do not touch.
    std::vector<Offer> all;
    /// The horizon, or the last instant that silence can reach.
    Instant sight;
    /// Silence ends in sight, and no output that the IUT owes will end it.
    bool binds_tester = false;
    /// The last time at which an output is possible.
    Instant last_output = Instant::min();
};

}  // namespace horolog::tron
