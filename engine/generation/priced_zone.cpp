#include "engine/generation/priced_zone.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace horolog::generation {
namespace {

using Pieces = std::vector<PricedZone>;

void add(Pieces& pieces, PricedZone piece) {
    if (std::ranges::any_of(pieces, [&](const PricedZone& old) { return old.covers(piece); }))
        return;
    std::erase_if(pieces, [&](const PricedZone& old) { return piece.covers(old); });
    pieces.push_back(std::move(piece));
}

/// Narrows to the face where `left - right` is as large as it can be, and gives that value.
std::optional<std::int64_t> keep_face(Zone& zone, int left, int right) {
    const Bound bound = zone.at(left, right);
    if (bound.is_none() || !zone.constrain({right, left, Bound::at_most(-bound.value())})) {
        return std::nullopt;
    }
    return bound.value();
}

/// Each valuation gets the least cost of those that differ only in the clock. That lies on a face.
void reset(const PricedZone& from, Reset reset, Pieces& into) {
    const std::int64_t slope = from.slopes[reset.clock];
    for (int other = 0; other < (slope == 0 ? 1 : std::ssize(from.slopes)); ++other) {
        if (other == reset.clock || other == time_clock) continue;
        PricedZone piece = from;
        if (slope != 0) {
            const auto distance = slope > 0 ? keep_face(piece.zone, other, reset.clock)
                                            : keep_face(piece.zone, reset.clock, other);
            if (!distance) continue;
            piece.base -= Cost{std::abs(slope)} * *distance;
            if (other != 0) piece.slopes[other] += slope;
            piece.slopes[reset.clock] = 0;
        }
        piece.zone.assign(reset.clock, reset.value);
        piece.zone.release(time_clock);
        add(into, std::move(piece));
    }
}

void cut_off(PricedZone from, int clock, Bound ceiling, Pieces& into) {
    if (from.zone.view().implies({clock, 0, ceiling})) return add(into, std::move(from));
    const std::int64_t most = ceiling.value();
    if (PricedZone above = from; above.zone.constrain({0, clock, Bound::at_most(-most)})) {
        reset(above, {clock, most}, into);
    }
    if (from.zone.constrain({clock, 0, ceiling})) add(into, std::move(from));
}

/// If waiting here is dearer than having come later, the cheapest way in is as late as possible.
void wait(const PricedZone& from, std::int64_t rate,
          const std::function<void(PricedZone, bool)>& give) {
    const std::int64_t extra =
        rate - std::accumulate(from.slopes.begin(), from.slopes.end(), std::int64_t{0});
    if (extra >= 0) give(from, extra == 0);
    for (int clock = time_clock + 1; extra != 0 && clock < std::ssize(from.slopes); ++clock) {
        PricedZone piece = from;
        const auto distance =
            extra > 0 ? keep_face(piece.zone, clock, 0) : keep_face(piece.zone, 0, clock);
        if (!distance) continue;
        piece.base -= Cost{std::abs(extra)} * *distance;
        piece.slopes[clock] += extra;
        give(std::move(piece), true);
    }
}

}  // namespace

Cost PricedZone::least_cost(ZoneView part) const {
    const std::optional<Cost> least = least_sum(part, slopes);
    if (!least) throw std::logic_error{"a cost has no lower bound"};
    return base + *least;
}

bool PricedZone::covers(const PricedZone& other) const {
    if (!zone.view().includes(other.zone)) return false;
    if (slopes == other.slopes) return base <= other.base;
    std::vector<std::int64_t> difference = other.slopes;
    for (std::size_t clock = 0; clock < slopes.size(); ++clock) difference[clock] -= slopes[clock];
    const std::optional<Cost> least = least_sum(other.zone, std::move(difference));
    return least && other.base + *least >= base;
}

std::vector<PricedZone> priced_successors(Semantics& semantics, const std::int32_t* target,
                                          PricedZone source, std::span<const Reset> resets,
                                          std::span<const Bound> ceilings, std::int64_t rate,
                                          Duration tick) {
    source.zone.release(time_clock);
    Pieces pieces{std::move(source)};
    for (const Reset& assignment : resets) {
        for (const PricedZone& piece : std::exchange(pieces, {})) reset(piece, assignment, pieces);
    }
    for (int clock = time_clock + 1; clock < std::ssize(ceilings); ++clock) {
        if (ceilings[clock].is_none()) continue;
        for (PricedZone& piece : std::exchange(pieces, {})) {
            cut_off(std::move(piece), clock, ceilings[clock], pieces);
        }
    }
    if (semantics.is_urgent(target)) return pieces;
    for (const PricedZone& entry : std::exchange(pieces, {})) {
        wait(entry, rate, [&](PricedZone piece, bool waits) {
            if (waits) semantics.delay(target, piece.zone);
            piece.zone.release(time_clock);
            if (piece.zone.keep_whole_ticks(tick.count())) add(pieces, std::move(piece));
        });
    }
    return pieces;
}

}  // namespace horolog::generation
