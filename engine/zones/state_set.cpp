#include "engine/zones/state_set.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "engine/zones/limit_reached.hpp"

namespace horolog {

void StateSet::clear() {
    exact.reset();
    rows_.clear();
    bounds_.clear();
    links_.clear();
    buckets_.resize(1);
    buckets_[0] = last;
}

void StateSet::insert(const std::int32_t* row, ZoneView zone) {
    if (empty()) {
        append(row, zone);
    } else if (!covers(row, zone)) {
        append(row, absorb(row, zone));
    }
}

std::size_t StateSet::bucket_of(const std::int32_t* row) const {
    if (buckets_.size() == 1) return 0;
    return XXH3_64bits(row, row_size_ * sizeof *row) & (buckets_.size() - 1);
}

bool StateSet::has_row(std::int32_t entry, const std::int32_t* row) const {
    return std::equal(row, row + row_size_, (*this)[entry].row);
}

bool StateSet::covers(const std::int32_t* row, ZoneView zone) const {
    std::size_t zones = 0;
    for (std::int32_t entry = buckets_[bucket_of(row)]; entry != last; entry = links_[entry]) {
        if (!has_row(entry, row)) continue;
        if ((*this)[entry].zone.includes(zone)) return true;
        ++zones;
    }
    if (zones >= most_zones_of_a_row) {
        throw LimitReached{fmt::format("one discrete state needs more than the limit of {} zones",
                                       most_zones_of_a_row)};
    }
    return false;
}

/// Kills the entries that `zone` covers or merges with, and returns the union.
ZoneView StateSet::absorb(const std::int32_t* row, ZoneView zone) {
    merged_ = zone;
    for (bool grew = true; grew;) {
        grew = false;
        std::int32_t* link = &buckets_[bucket_of(row)];
        while (*link != last) {
            const std::int32_t entry = *link;
            const ZoneView other = (*this)[entry].zone;
            const bool same_row = has_row(entry, row);
            const bool covered = same_row && merged_.view().includes(other);
            if (covered || (same_row && merged_.merge(other))) {
                grew |= !covered;
                *link = links_[entry];
                links_[entry] = dead;
            } else {
                link = &links_[entry];
            }
        }
    }
    return merged_;
}

void StateSet::append(const std::int32_t* row, ZoneView zone) {
    const std::size_t bytes = rows_.size() * sizeof *row + bounds_.size() * sizeof(Bound);
    if (entries() >= most_states || bytes >= most_bytes) {
        throw LimitReached{fmt::format("the state set is over the limit of {} states or {} MiB",
                                       most_states, most_bytes >> 20)};
    }
    rows_.insert(rows_.end(), row, row + row_size_);
    bounds_.insert(bounds_.end(), zone.bounds().begin(), zone.bounds().end());
    links_.push_back(last);
    link(static_cast<std::int32_t>(entries() - 1));

    if (entries() > std::max<std::size_t>(8, buckets_.size())) {
        buckets_.assign(std::max<std::size_t>(32, buckets_.size() * 4), last);
        for (std::int32_t entry = 0; entry < std::ssize(links_); ++entry) {
            if (is_live(entry)) link(entry);
        }
    }
}

void StateSet::link(std::int32_t entry) {
    std::int32_t& bucket = buckets_[bucket_of((*this)[entry].row)];
    links_[entry] = bucket;
    bucket = entry;
}

std::vector<Zone> StateSet::zones_of(const std::int32_t* row) const {
    std::vector<Zone> zones;
    for (std::int32_t entry = buckets_[bucket_of(row)]; entry != last; entry = links_[entry]) {
        if (has_row(entry, row)) zones.emplace_back((*this)[entry].zone);
    }
    return zones;
}

bool StateSet::covers(const StateSet& other) const {
    bool all = true;
    other.for_each([&](State state) { all = all && covers(state.row, state.zone); });
    return all;
}

}  // namespace horolog
