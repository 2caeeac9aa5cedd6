// The synchronous product of a closed network and a purpose. Both take each action together: guards
// are conjoined, resets are united, and each clock keeps its own rate. Without a purpose it is the
// network.
#pragma once

#include <optional>

#include "engine/purposes/watcher.hpp"
#include "engine/semantics/semantics.hpp"

namespace horolog {

/// What a view needs to hold the purpose, which may be null.
Extension extension_for(const Purpose* purpose);

class Product {
public:
    /// Both must outlive it.
    Product(const Specification& specification, const Purpose* purpose);

    Semantics& semantics() { return semantics_; }
    const View& view() const { return semantics_.view(); }

    std::vector<std::int32_t> initial_row() const;
    Fate fate(const std::int32_t* row) const;
    std::vector<int> stopped(const std::int32_t* row);

    void steps(State from, FunctionRef<Step> visit);
    void delay(const std::int32_t* row, Zone& zone);
    /// Forgets the time, and what no guard can see.
    void extrapolate(const std::int32_t* row, Zone& zone);

    /// By zone index.
    std::vector<std::string> clock_names() const;
    /// The locations, and the variables that have changed.
    std::string describe(const std::int32_t* row) const;

private:
    const Purpose* purpose_;
    Semantics semantics_;
    std::optional<Watcher> watcher_;
    std::vector<Bound> ceilings_;
};

/// The valuations that the invariants of a view allow, where time can pass at all.
Zone invariant_of(Semantics& semantics, const std::int32_t* row);

}  // namespace horolog
