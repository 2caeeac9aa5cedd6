// An upper bound on a difference of clocks, `< n` or `<= n`, in nanoseconds.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>

namespace horolog {

/// One integer, twice the value plus one if the value is included, so that the order of integers
/// is the order of tightness. Values stay within 2^60, so a sum of three cannot overflow.
class Bound {
public:
    static constexpr std::int64_t largest_value = std::int64_t{1} << 60;

    constexpr Bound() = default;
    static constexpr Bound at_most(std::int64_t value) { return Bound{value * 2 + 1}; }
    static constexpr Bound below(std::int64_t value) { return Bound{value * 2}; }
    static constexpr Bound none() { return Bound{std::numeric_limits<std::int64_t>::max()}; }

    constexpr bool is_none() const { return *this == none(); }
    constexpr bool is_strict() const { return (raw_ & 1) == 0; }
    constexpr std::int64_t value() const { return raw_ >> 1; }

    /// The largest whole number within the bound.
    constexpr std::int64_t last() const { return (raw_ - 1) >> 1; }

    /// The bound on the opposite difference that holds exactly when this one does not.
    constexpr Bound negated() const { return Bound{1 - raw_}; }

    constexpr Bound shifted(std::int64_t by) const {
        return is_none() ? *this : Bound{raw_ + by * 2};
    }

    friend constexpr Bound operator+(Bound a, Bound b) {
        if (a.is_none() || b.is_none()) return none();
        return Bound{a.raw_ + b.raw_ - ((a.raw_ | b.raw_) & 1)};
    }

    constexpr auto operator<=>(const Bound&) const = default;

private:
    constexpr explicit Bound(std::int64_t raw) : raw_{raw} {}

    std::int64_t raw_ = 1;
};

/// `left - right` within `bound`, by zone index.
struct Constraint {
    int left = 0;
    int right = 0;
    Bound bound;
};

}  // namespace horolog
