// A convex set of clock valuations under any linear constraints, for where stopped clocks make
// zones too large. It is never empty: an operation that would empty it returns false instead.
//
// isl's sets hold whole numbers, so clocks count in grains of 1/720,720 ns here. That divides by
// every number up to 16, and so hidden steps may fall between nanoseconds as they can in zones.
#pragma once

#include <span>

#include "engine/zones/zone.hpp"

struct isl_basic_set;

namespace horolog {

class Polyhedron {
public:
    explicit Polyhedron(ZoneView zone);
    Polyhedron(const Polyhedron& other);
    Polyhedron& operator=(Polyhedron other) noexcept;
    ~Polyhedron();

    /// After false it means nothing.
    bool intersect(ZoneView zone);
    bool confine(int clock, std::int64_t low, std::int64_t high);

    void delay(std::span<const int> stopped);
    void assign(int clock, std::int64_t value);
    void release(int clock);
    void shift(int clock, std::int64_t by);

    bool includes(const Polyhedron& other) const;
    /// Becomes the union of the two, if that is found to be convex.
    bool absorb(const Polyhedron& other);
    /// The smallest zone around it.
    Zone hull() const;

private:
    void constrain(const Constraint& constraint);
    bool is_empty() const;

    isl_basic_set* set_;
    int dimension_;
};

}  // namespace horolog
