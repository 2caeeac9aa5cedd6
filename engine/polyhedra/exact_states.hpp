// States that zones cannot hold, and their steps and delays. The successor function is the same as
// ever: it runs on the zone around a polyhedron, which is then cut down to each step's source.
#pragma once

#include <vector>

#include "engine/polyhedra/polyhedron.hpp"
#include "engine/semantics/semantics.hpp"

namespace horolog {

struct ExactState {
    std::vector<std::int32_t> row;
    Polyhedron valuations;
    Zone hull;
};

struct ExactStates {
    static constexpr std::size_t most_states = 2'000;

    /// Those of the set, or else its zones.
    static std::shared_ptr<const ExactStates> of(const StateSet& set, const View& view);

    /// False if one that it has includes it. Throws LimitReached.
    bool add(std::span<const std::int32_t> row, const Polyhedron& valuations);

    /// As add(), but joins it with those whose union with it is convex. That changes their order.
    void merge(std::span<const std::int32_t> row, Polyhedron valuations);

    /// Replaces the set. It holds only zones again if they lose nothing.
    void store_in(StateSet& set) &&;

    std::vector<ExactState> all;
};

/// Whether the zone that Semantics::delay() would make of this one holds nothing too much.
bool delays_exactly(Semantics& semantics, const std::int32_t* row, ZoneView zone);

void delay(Semantics& semantics, const std::int32_t* row, Polyhedron& valuations);

/// Each step that some of the state can take. Unless the step has an error, `visit` gets that part
/// as it is afterwards.
void exact_steps(Semantics& semantics, const ExactState& from, Wanted wanted,
                 const std::function<void(const Step&, const Polyhedron&)>& visit);

/// A zone that lies within one of the set's with this row, less what the set does not really hold.
void for_each_real_part(const StateSet& set, const std::int32_t* row, ZoneView zone,
                        FunctionRef<ZoneView> visit);

}  // namespace horolog
