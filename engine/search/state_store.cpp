#include "engine/search/state_store.hpp"

#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "engine/zones/limit_reached.hpp"

namespace horolog::search {

StateStore::StateStore(int row_size, int dimension)
    : row_bytes_{row_size * sizeof(std::int32_t)},
      rows_(row_size),
      zones_(static_cast<std::size_t>(dimension) * dimension),
      buckets_(256) {}

StateStore::Id StateStore::row_of(const std::int32_t* row) {
    if (rows() * 4 >= buckets_.size() * 3) grow();
    const auto hash = static_cast<std::uint32_t>(XXH3_64bits(row, row_bytes_));
    for (std::size_t at = hash;; ++at) {
        Bucket& bucket = buckets_[at & (buckets_.size() - 1)];
        if (bucket.row == none) {
            first_states_.push_back(none);
            bucket = {hash, rows_.add(row)};
            return bucket.row;
        }
        if (bucket.hash != hash) continue;
        rows_.probe(row);
        if (rows_.probe_equals(bucket.row)) return bucket.row;
    }
}

void StateStore::grow() {
    const std::size_t size = buckets_.size() * 2;
    for (const Bucket& bucket : std::exchange(buckets_, std::vector<Bucket>(size))) {
        if (bucket.row == none) continue;
        std::size_t at = bucket.hash;
        while (buckets_[at & (size - 1)].row != none) ++at;
        buckets_[at & (size - 1)] = bucket;
    }
}

bool StateStore::covers(Id row, ZoneView zone) {
    if (first_states_[row] == none) return false;
    zones_.probe(zone.bounds().data());
    for (Id state = first_states_[row]; state != none;) {
        const Node& node = nodes_[state];
        if (zones_.probe_is_at_most(node.zone)) return true;
        state = node.next;
    }
    return false;
}

StateStore::Added StateStore::add(Id row, ZoneView zone, Id parent, StepKey step) {
    if (nodes_.size() >= none / 2)
        throw LimitReached{"the search is over the limit of 2^31 states"};
    Added added{static_cast<Id>(nodes_.size()), false};
    const Id record = zones_.add(zone.bounds().data());
    for (Id* link = &first_states_[row]; *link != none;) {
        Node& old = nodes_[*link];
        if (!zones_.probe_is_at_least(old.zone)) {
            link = &old.next;
            continue;
        }
        added.overtakes |= was_read_[*link];
        zones_.remove(std::exchange(old.zone, none));
        --zone_count_;
        *link = old.next;
    }
    nodes_.push_back({row, record, std::exchange(first_states_[row], added.state), parent, step});
    was_read_.push_back(false);
    ++zone_count_;
    return added;
}

bool StateStore::read(Id state, std::int32_t* row, Zone& zone) {
    const Node& node = nodes_[state];
    if (node.zone == none) return false;
    rows_.read(node.row, row);
    zones_.read(node.zone, zone.cells().data());
    was_read_[state] = true;
    return true;
}

Path StateStore::path_to(Id state) const {
    Path path;
    for (; nodes_[state].parent != none; state = nodes_[state].parent) {
        path.push_back(nodes_[state].step);
    }
    std::ranges::reverse(path);
    return path;
}

std::size_t StateStore::bytes() const {
    return rows_.bytes() + zones_.bytes() + buckets_.size() * sizeof(Bucket) +
           first_states_.capacity() * sizeof(Id) + nodes_.size() * (sizeof(Node) + sizeof(Id));
}

}  // namespace horolog::search
