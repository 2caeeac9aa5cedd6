#include "engine/zones/zone.hpp"

#include <algorithm>
#include <utility>

namespace horolog {
namespace {

/// Whether the zones overlap or share a border, judged pair of clocks by pair.
bool touch(ZoneView a, ZoneView b) {
    for (int i = 0; i < a.dimension(); ++i) {
        for (int j = 0; j < a.dimension(); ++j) {
            if ((a.at(i, j) + b.at(j, i)).value() < 0) return false;
        }
    }
    return true;
}

/// Whether the part of the hull of `a` and `b` that meets `outside` lies within `b`.
bool covers_beyond(ZoneView a, ZoneView b, const Constraint& outside) {
    const auto hull = [&](int i, int j) { return std::max(a.at(i, j), b.at(i, j)); };
    for (int k = 0; k < a.dimension(); ++k) {
        const Bound to_right = hull(k, outside.left) + outside.bound;
        for (int l = 0; l < a.dimension(); ++l) {
            if (b.at(k, l) < a.at(k, l) && b.at(k, l) < to_right + hull(outside.right, l)) {
                return false;
            }
        }
    }
    return true;
}

}  // namespace

bool ZoneView::includes(ZoneView other) const {
    for (int i = 0; i < dimension_ * dimension_; ++i) {
        if (bounds_[i] < other.bounds_[i]) return false;
    }
    return true;
}

Zone& Zone::operator=(ZoneView other) {
    dimension_ = other.dimension();
    bounds_.assign(other.bounds().begin(), other.bounds().end());
    return *this;
}

void Zone::tighten(const Constraint& constraint) {
    // Every path that gets shorter uses the new edge once. The column and the row that lead to
    // and from it do not change, since the zone has no negative cycle.
    const int size = dimension_;
    const Bound* from_right = &cell(constraint.right, 0);
    for (int i = 0; i < size; ++i) {
        Bound* row = &cell(i, 0);
        const Bound to_right = row[constraint.left] + constraint.bound;
        if (to_right >= row[constraint.right]) continue;
        for (int j = 0; j < size; ++j) row[j] = std::min(row[j], to_right + from_right[j]);
    }
}

void Zone::close() {
    for (int k = 0; k < dimension_; ++k) {
        for (int i = 0; i < dimension_; ++i) close_row(i, k);
    }
}

void Zone::close_row(int row, int via) {
    const Bound to_via = cell(row, via);
    if (to_via.is_none()) return;
    Bound* to = &cell(row, 0);
    const Bound* onwards = &cell(via, 0);
    for (int j = 0, size = dimension_; j < size; ++j) to[j] = std::min(to[j], to_via + onwards[j]);
}

bool Zone::intersect(ZoneView other) {
    for (int i = 0; i < dimension_; ++i) {
        for (int j = 0; j < dimension_; ++j) {
            if (!constrain({i, j, other.at(i, j)})) return false;
        }
    }
    return true;
}

void Zone::delay(std::span<const int> stopped) {
    for (int i = 1; i < dimension_; ++i) {
        if (std::ranges::find(stopped, i) != stopped.end()) continue;
        cell(i, 0) = Bound::none();
        for (const int j : stopped) cell(i, j) = Bound::none();
    }
}

void Zone::rewind(std::span<const int> stopped) {
    for (int i = 1; i < dimension_; ++i) {
        if (std::ranges::find(stopped, i) != stopped.end()) continue;
        cell(0, i) = Bound::at_most(0);
        for (const int j : stopped) cell(j, i) = Bound::none();
    }
    if (!stopped.empty()) return close();
    for (int via = 1; via < dimension_; ++via) close_row(0, via);
}

bool Zone::keep_whole_ticks(std::int64_t tick) {
    for (int i = 0; i < dimension_; ++i) {
        for (int j = 0; j < dimension_; ++j) {
            const Bound bound = cell(i, j);
            if (!bound.is_strict()) continue;
            if (!constrain({i, j, Bound::at_most(bound.value() - tick)})) return false;
        }
    }
    return true;
}

void Zone::assign(int clock, std::int64_t value) {
    for (int i = 0; i < dimension_; ++i) {
        if (i == clock) continue;
        cell(clock, i) = cell(0, i).shifted(value);
        cell(i, clock) = cell(i, 0).shifted(-value);
    }
}

void Zone::release(int clock) {
    for (int i = 0; i < dimension_; ++i) {
        if (i == clock) continue;
        cell(clock, i) = Bound::none();
        cell(i, clock) = cell(i, 0);
    }
}

void Zone::shift(int clock, std::int64_t by) {
    for (int i = 0; i < dimension_; ++i) {
        if (i == clock) continue;
        cell(clock, i) = cell(clock, i).shifted(by);
        cell(i, clock) = cell(i, clock).shifted(-by);
    }
}

void Zone::release_above(std::span<const Bound> ceilings) {
    for (int i = 1; i < dimension_; ++i) {
        if (ceilings[i].is_none() || !view().excludes({i, 0, ceilings[i]})) continue;
        release(i);
        constrain({0, i, ceilings[i].negated()});
    }
}

void Zone::extrapolate(std::span<const Bound> ceilings) {
    release_above(ceilings);
    bool loosened = false;
    for (int i = 1; i < dimension_; ++i) {
        for (int j = 0; j < dimension_; ++j) {
            if (i == j || cell(i, j).is_none() || cell(i, j) <= ceilings[i]) continue;
            cell(i, j) = Bound::none();
            loosened = true;
        }
    }
    if (loosened) close();
}

void Zone::extrapolate(std::span<const Bound> lower, std::span<const Bound> upper) {
    const int size = dimension_;
    const auto is_above = [&](int clock, Bound bound) {
        return !bound.is_none() && cell(0, clock) <= bound.negated();
    };
    // Dropping a whole row or column leaves the rest tight. Only other losses need closing.
    int first_loose = size;
    for (int i = size - 1; i > 0; --i) {
        Bound* row = &cell(i, 0);
        if (is_above(i, lower[i])) {
            std::fill_n(row, size, Bound::none());
            row[i] = Bound{};
            continue;
        }
        for (int j = 0; j < size; ++j) {
            if (row[j] <= lower[i] || row[j].is_none()) continue;
            row[j] = Bound::none();
            first_loose = i;
        }
    }
    for (int j = 1; j < size; ++j) {
        if (!is_above(j, upper[j])) continue;
        const Bound least = cell(0, j) = upper[j].negated();
        for (int i = 1; i < size; ++i) {
            if (i != j) cell(i, j) = cell(i, 0) + least;
        }
    }
    for (int via = 0; first_loose < size && via < size; ++via) {
        for (int i = first_loose; i < size; ++i) {
            if (i != via) close_row(i, via);
        }
    }
}

bool Zone::merge(ZoneView other) {
    if (!touch(*this, other)) return false;
    for (int i = 0; i < dimension_; ++i) {
        for (int j = 0; j < dimension_; ++j) {
            if (at(i, j) >= other.at(i, j)) continue;
            if (!covers_beyond(*this, other, {j, i, at(i, j).negated()})) return false;
        }
    }
    for (std::size_t i = 0; i < bounds_.size(); ++i) {
        bounds_[i] = std::max(bounds_[i], other.bounds()[i]);
    }
    return true;
}

void subtract(std::vector<Zone>& zones, ZoneView hole) {
    std::vector<Zone> rest;
    for (Zone& zone : zones) {
        if (Zone overlap = zone; !overlap.intersect(hole)) {
            rest.push_back(std::move(zone));
            continue;
        }
        for (int i = 0; i < hole.dimension(); ++i) {
            for (int j = 0; j < hole.dimension(); ++j) {
                const Constraint inside{i, j, hole.at(i, j)};
                if (zone.view().implies(inside)) continue;
                rest.emplace_back(zone).constrain({j, i, inside.bound.negated()});
                zone.constrain(inside);
            }
        }
    }
    zones = std::move(rest);
}

}  // namespace horolog
