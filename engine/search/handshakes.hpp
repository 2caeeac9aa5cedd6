// Finds what one side of a specification can send and the other cannot take.
#pragma once

#include <utility>

#include "engine/semantics/semantics.hpp"

namespace horolog::search {

/// With it, the views of both sides work on the states of the whole network.
Extension one_layout(const Specification& specification);

struct Refusal {
    Action action;
    Move sender;
    std::vector<Zone> where;
};

class Handshakes {
public:
    Handshakes(const Specification& specification, const Extension& extension)
        : whole_{specification, Scope::whole, extension},
          environment_{specification, Scope::environment, extension},
          iut_{specification, Scope::iut, extension} {}

    Semantics& whole() { return whole_; }
    std::uint64_t take_work() { return std::exchange(work_, 0); }

    /// `state` is of the whole network.
    std::vector<Refusal> refusals(State state, Side sender);

private:
    Semantics whole_;
    Semantics environment_;
    Semantics iut_;
    std::uint64_t work_ = 0;
};

}  // namespace horolog::search
