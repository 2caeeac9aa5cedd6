// A union of symbolic states, each a row of integers and a zone, in two flat arrays. Zones of one
// row are merged whenever their union is a zone, so the set is exact and small. Clearing keeps the
// memory, so a long run does not allocate.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/zones/zone.hpp"

namespace horolog {

/// Valid until its set changes.
struct State {
    const std::int32_t* row = nullptr;
    ZoneView zone;
};

struct ExactStates;

class StateSet {
public:
    static constexpr std::size_t most_states = 1'000'000;
    static constexpr std::size_t most_zones_of_a_row = 10'000;
    static constexpr std::size_t most_bytes = std::size_t{128} << 20;

    StateSet(int row_size, int dimension) : row_size_{row_size}, dimension_{dimension} {}

    /// Neither argument may point into this set. Throws LimitReached.
    void insert(const std::int32_t* row, ZoneView zone);
    void clear();

    bool empty() const { return links_.empty(); }

    /// If it is set, these are the states, and the zones only lie around them.
    std::shared_ptr<const ExactStates> exact;

    /// Entries keep their index, and new ones come last. One that a later entry covers is dead.
    std::size_t entries() const { return links_.size(); }
    bool is_live(std::size_t entry) const { return links_[entry] != dead; }
    State operator[](std::size_t entry) const {
        return {rows_.data() + entry * row_size_,
                {bounds_.data() + entry * dimension_ * dimension_, dimension_}};
    }

    template <typename Visit>
    void for_each(Visit visit) const {
        for (std::size_t entry = 0; entry < entries(); ++entry) {
            if (is_live(entry)) visit((*this)[entry]);
        }
    }

    std::vector<Zone> zones_of(const std::int32_t* row) const;

    /// Whether each zone of `other` lies within one zone of this set.
    bool covers(const StateSet& other) const;

private:
    static constexpr std::int32_t last = -1;
    static constexpr std::int32_t dead = -2;

    std::size_t bucket_of(const std::int32_t* row) const;
    bool has_row(std::int32_t entry, const std::int32_t* row) const;
    bool covers(const std::int32_t* row, ZoneView zone) const;
    ZoneView absorb(const std::int32_t* row, ZoneView zone);
    void append(const std::int32_t* row, ZoneView zone);
    void link(std::int32_t entry);

    int row_size_;
    int dimension_;
    std::vector<std::int32_t> rows_;
    std::vector<Bound> bounds_;
    /// The next live entry in the same bucket.
    std::vector<std::int32_t> links_;
    /// A small set has one bucket and hashes nothing.
    std::vector<std::int32_t> buckets_{last};
    Zone merged_;
};

}  // namespace horolog
