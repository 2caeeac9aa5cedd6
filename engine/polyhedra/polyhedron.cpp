#include "engine/polyhedra/polyhedron.hpp"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/lp.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <algorithm>
#include <utility>

#include "engine/zones/unions.hpp"

namespace horolog {
namespace {

constexpr long grains_in_nanosecond = 720'720;

isl_ctx* context() {
    static isl_ctx* const only = isl_ctx_alloc();
    return only;
}

isl_val* in_grains(std::int64_t nanoseconds) {
    return isl_val_mul_ui(isl_val_int_from_si(context(), nanoseconds), grains_in_nanosecond);
}

/// Clock n is the set's dimension n - 1.
isl_aff* difference(isl_basic_set* set, int left, int right) {
    isl_aff* sum = isl_aff_zero_on_domain(isl_basic_set_get_local_space(set));
    if (left != 0) sum = isl_aff_add_coefficient_si(sum, isl_dim_in, left - 1, 1);
    if (right != 0) sum = isl_aff_add_coefficient_si(sum, isl_dim_in, right - 1, -1);
    return sum;
}

isl_multi_aff* identity(isl_basic_set* set) {
    return isl_multi_aff_identity_on_domain_space(isl_basic_set_get_space(set));
}

}  // namespace

Polyhedron::Polyhedron(ZoneView zone)
    : set_{isl_basic_set_universe(isl_space_set_alloc(context(), 0, zone.dimension() - 1))},
      dimension_{zone.dimension()} {
    for (const Constraint& constraint : fewest_constraints(zone)) constrain(constraint);
    for (int clock = 1; clock < dimension_; ++clock) constrain({0, clock, Bound::at_most(0)});
}

Polyhedron::Polyhedron(const Polyhedron& other)
    : set_{isl_basic_set_copy(other.set_)}, dimension_{other.dimension_} {}

Polyhedron& Polyhedron::operator=(Polyhedron other) noexcept {
    std::swap(set_, other.set_);
    dimension_ = other.dimension_;
    return *this;
}

Polyhedron::~Polyhedron() { isl_basic_set_free(set_); }

void Polyhedron::constrain(const Constraint& constraint) {
    const auto& [left, right, bound] = constraint;
    isl_val* const most = isl_val_sub_ui(in_grains(bound.value()), bound.is_strict() ? 1 : 0);
    isl_aff* const room = isl_aff_add_constant_val(difference(set_, right, left), most);
    set_ = isl_basic_set_add_constraint(set_, isl_inequality_from_aff(room));
}

bool Polyhedron::is_empty() const { return isl_basic_set_is_empty(set_) == isl_bool_true; }

bool Polyhedron::intersect(ZoneView zone) {
    for (const Constraint& constraint : fewest_constraints(zone)) constrain(constraint);
    return !is_empty();
}

bool Polyhedron::confine(int clock, std::int64_t low, std::int64_t high) {
    constrain({clock, 0, Bound::at_most(high)});
    constrain({0, clock, Bound::at_most(-low)});
    return !is_empty();
}

/// One more dimension is the delay: a valuation is reached if going back by it leads into the set.
void Polyhedron::delay(std::span<const int> stopped) {
    const int length = dimension_;
    set_ = isl_basic_set_add_dims(set_, isl_dim_set, 1);
    constrain({0, length, Bound::at_most(0)});
    isl_multi_aff* back = identity(set_);
    for (int clock = 1; clock < dimension_; ++clock) {
        if (std::ranges::count(stopped, clock) > 0) continue;
        back = isl_multi_aff_set_aff(back, clock - 1, difference(set_, clock, length));
    }
    set_ = isl_basic_set_preimage_multi_aff(set_, back);
    set_ = isl_basic_set_remove_redundancies(
        isl_basic_set_remove_dims(set_, isl_dim_set, length - 1, 1));
}

void Polyhedron::release(int clock) {
    set_ = isl_basic_set_remove_dims(set_, isl_dim_set, clock - 1, 1);
    set_ = isl_basic_set_insert_dims(isl_basic_set_remove_redundancies(set_), isl_dim_set,
                                     clock - 1, 1);
    constrain({0, clock, Bound::at_most(0)});
}

void Polyhedron::assign(int clock, std::int64_t value) {
    release(clock);
    set_ = isl_basic_set_fix_val(set_, isl_dim_set, clock - 1, in_grains(value));
}

void Polyhedron::shift(int clock, std::int64_t by) {
    isl_aff* const before = isl_aff_add_constant_val(difference(set_, clock, 0), in_grains(-by));
    set_ = isl_basic_set_preimage_multi_aff(
        set_, isl_multi_aff_set_aff(identity(set_), clock - 1, before));
}

bool Polyhedron::includes(const Polyhedron& other) const {
    return isl_basic_set_is_subset(other.set_, set_) == isl_bool_true;
}

bool Polyhedron::absorb(const Polyhedron& other) {
    isl_set* const both = isl_set_coalesce(
        isl_basic_set_union(isl_basic_set_copy(set_), isl_basic_set_copy(other.set_)));
    isl_basic_set_list* const parts = isl_set_get_basic_set_list(both);
    isl_basic_set* first = isl_basic_set_list_get_at(parts, 0);
    // A stride would join points that lie apart.
    const bool is_convex =
        isl_set_n_basic_set(both) == 1 && isl_basic_set_dim(first, isl_dim_div) == 0;
    if (is_convex) std::swap(set_, first);
    isl_basic_set_free(first);
    isl_basic_set_list_free(parts);
    isl_set_free(both);
    return is_convex;
}

Zone Polyhedron::hull() const {
    Zone zone = everything(dimension_);
    for (int left = 0; left < dimension_; ++left) {
        for (int right = 0; right < dimension_; ++right) {
            if (left == right) continue;
            isl_aff* const gap = difference(set_, left, right);
            isl_val* most =
                isl_val_div_ui(isl_basic_set_max_lp_val(set_, gap), grains_in_nanosecond);
            isl_aff_free(gap);
            if (isl_val_is_rat(most) == isl_bool_true) {
                const bool is_whole = isl_val_is_int(most) == isl_bool_true;
                const std::int64_t value = isl_val_get_num_si(most = isl_val_ceil(most));
                zone.constrain(
                    {left, right, is_whole ? Bound::at_most(value) : Bound::below(value)});
            }
            isl_val_free(most);
        }
    }
    return zone;
}

}  // namespace horolog
