#include "models/expressions/footprint_analysis.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace horolog {
namespace {

/// Following a node, or noting a cell, takes about as long as running this many nodes.
constexpr std::int64_t steps_per_visit = 4;

void sort_unique(std::vector<std::int32_t>& ids) {
    if (!std::is_sorted(ids.begin(), ids.end())) std::stable_sort(ids.begin(), ids.end());
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

/// Drops repeats before the list grows, so that it stays near the size of the state.
void note(std::vector<std::int32_t>& ids, std::int32_t id) {
    if (ids.size() == ids.capacity() && ids.size() >= 1024) {
        sort_unique(ids);
        ids.reserve(2 * ids.size());
    }
    ids.push_back(id);
}

}  // namespace

Interval FootprintAnalysis::value(NodeId id) {
    const Node& node = program_.nodes[id];
    const Position at = program_.facts[id].at;
    budget_.spend_steps(steps_per_visit, at);
    if (node.op >= Op::add && node.op <= Op::not_equal) {
        const Interval left = value(node.a);
        return apply(node.op, left, value(node.b));
    }
    switch (node.op) {
        case Op::constant: return {node.a, node.a};
        case Op::load_slot: return read(node.a);
        case Op::load_local: return read(first_local + node.a);
        case Op::load: return read(targets(node.a), 1, at);
        case Op::logical_and:
        case Op::logical_or: return logical(node);
        case Op::logical_not: return apply(Op::equal, value(node.a), Interval{});
        case Op::absolute: {
            const Interval operand = value(node.a);
            return apply(Op::maximum, operand, apply(Op::subtract, Interval{}, operand));
        }
        case Op::conditional: return conditional(node);
        case Op::equal_cells:
            read(targets(node.a), node.c, at);
            read(targets(node.b), node.c, at);
            return {0, 1};
        case Op::assign:
        case Op::modify:
        case Op::post_modify:
        case Op::initialise:
        case Op::reset: return assignment(node, at);
        case Op::sequence:
            for (int i = 0; i < node.b - 1; ++i) value(program_.lists[node.a + i]);
            return value(program_.lists[node.a + node.b - 1]);
        case Op::for_each:
        case Op::forall:
        case Op::exists:
        case Op::sum: return iteration(node);
        case Op::call: return call(node);
        default: statement(node, at); return {0, 1};
    }
}

/// The nodes whose value matters to nobody.
void FootprintAnalysis::statement(const Node& node, Position at) {
    switch (node.op) {
        case Op::element: elements(node, at); break;
        case Op::offset:
        case Op::assertion: value(node.a); break;
        case Op::copy: copy(node, at); break;
        case Op::refer: {
            std::vector<Address> referred = targets(node.a);
            references_[node.b] = std::move(referred);
            break;
        }
        case Op::while_loop:
            if (!value(node.a).surely_false()) perhaps(node.b);
            break;
        case Op::leave: {
            const Interval result = value(node.a);
            result_ = result_ ? hull(*result_, result) : result;
            may_have_left_ = true;
            break;
        }
        case Op::below:
        case Op::at_most: clock_bound(node, at); break;
        case Op::rate: {
            const std::vector<ClockId> clocks = targets(node.a);
            if (value(node.b).surely_true()) break;
            for (const ClockId clock : clocks) note(found_.stops, clock);
            break;
        }
        default: break;
    }
}

Interval FootprintAnalysis::perhaps(NodeId id) {
    ++unsure_;
    const Interval result = value(id);
    --unsure_;
    return result;
}

Interval FootprintAnalysis::logical(const Node& node) {
    const Interval left = value(node.a);
    const bool either = node.op == Op::logical_or;
    if (either ? left.surely_true() : left.surely_false()) return truth_of(either, !either);
    const bool decided = left.surely_true() || left.surely_false();
    const Interval right = decided ? value(node.b) : perhaps(node.b);
    return either ? truth_of(right.surely_true(), decided && right.surely_false())
                  : truth_of(decided && right.surely_true(), right.surely_false());
}

Interval FootprintAnalysis::conditional(const Node& node) {
    const Interval condition = value(node.a);
    if (condition.surely_true()) return value(node.b);
    if (condition.surely_false()) return value(node.c);
    const Interval then = perhaps(node.b);
    return hull(then, perhaps(node.c));
}

Interval FootprintAnalysis::assignment(const Node& node, Position at) {
    if (node.op == Op::initialise) {
        const Interval stored = narrow(value(node.a), range(node.b));
        return bound_[node.b] = stored;
    }
    const std::vector<Address> places = targets(node.a);
    const Interval given = value(node.b);
    if (node.op == Op::reset) {
        for (const ClockId clock : places) note(found_.resets, clock);
        if (is_sure() && places.size() == 1) note(found_.sure_resets, places.front());
        return given;
    }
    write(places, 1, at);
    return node.op == Op::assign ? given : read(places, 1, at);
}

Interval FootprintAnalysis::iteration(const Node& node) {
    const Interval low = value(node.a);
    const Interval high = value(node.b);
    if (low.low > high.high) return truth_of(node.op == Op::forall, node.op != Op::forall);
    bound_[node.d] = {low.low, high.high, low.loose || high.loose};
    const Interval term = low.high <= high.low ? value(node.c) : perhaps(node.c);
    if (node.op != Op::sum) return {0, 1};
    const Interval count = apply(Op::add, apply(Op::subtract, high, low), Interval{1, 1});
    // A count that was cut to 32 bits is still far more than the limit on steps lets a sum reach.
    return apply(Op::multiply, term, hull(count, Interval{}));
}

Interval FootprintAnalysis::call(const Node& node) {
    const bool caller_may_have_left = may_have_left_;
    const std::optional<Interval> callers_result = std::exchange(result_, std::nullopt);
    value(node.a);
    may_have_left_ = caller_may_have_left;
    return std::exchange(result_, callers_result).value_or(Interval{});
}

void FootprintAnalysis::clock_bound(const Node& node, Position at) {
    const std::vector<ClockId> left = targets(node.a);
    const std::vector<ClockId> right = targets(node.b);
    const Interval compared = value(node.c);
    const std::vector<ClockId> zero{0};
    const bool diagonal = left != zero && right != zero;
    budget_.spend_steps(steps_per_visit * std::ssize(left) + steps_per_visit * std::ssize(right),
                        at);
    for (const auto* side : {&left, &right}) {
        for (const ClockId clock : *side) {
            if (clock == 0) continue;
            ClockUse& use = compares_[clock];
            use = {clock, std::max(use.ceiling, compared.magnitude()), use.diagonal || diagonal};
        }
    }
    compared_.push_back({node.c, compared, left == zero, diagonal});
}

std::vector<Address> FootprintAnalysis::targets(NodeId id) {
    const Node& node = program_.nodes[id];
    const Position at = program_.facts[id].at;
    std::vector<Address> places;
    if (node.op == Op::constant) {
        places = {node.a};
    } else if (node.op == Op::load_local) {
        places = references_.at(first_local + node.a);
    } else if (node.op == Op::element) {
        places = elements(node, at);
    } else if (node.op == Op::offset) {
        places = targets(node.a);
        for (Address& place : places) place += node.b;
    } else if (node.op == Op::copy) {
        places = copy(node, at);
    } else if (node.op == Op::sequence) {
        for (int i = 0; i < node.b - 1; ++i) value(program_.lists[node.a + i]);
        places = targets(program_.lists[node.a + node.b - 1]);
    } else {
        const Interval condition = value(node.a);
        ++unsure_;
        if (!condition.surely_false()) places = targets(node.b);
        if (!condition.surely_true()) std::ranges::copy(targets(node.c), back_inserter(places));
        --unsure_;
        sort_unique(places);
    }
    budget_.spend_steps(steps_per_visit + std::ssize(places), at);
    return places;
}

std::vector<Address> FootprintAnalysis::elements(const Node& node, Position at) {
    const std::vector<Address> bases = targets(node.a);
    const Interval index = value(node.b);
    const Dimension& dimension = program_.dimensions[node.c];
    const std::int64_t first = std::max<std::int64_t>(index.low, dimension.low) - dimension.low;
    const std::int64_t last = std::min<std::int64_t>(index.high, dimension.high) - dimension.low;
    std::vector<Address> places;
    for (const Address base : bases) {
        for (std::int64_t i = first; i <= last; ++i) {
            places.push_back(base + static_cast<Address>(i) * dimension.stride);
        }
    }
    budget_.spend_steps(std::ssize(places), at);
    return places;
}

std::vector<Address> FootprintAnalysis::copy(const Node& node, Position at) {
    std::vector<Address> places = targets(node.a);
    read(targets(node.b), node.c, at);
    write(places, node.c, at);
    return places;
}

Interval FootprintAnalysis::range(Address address) const {
    const Cell& cell = program_.cell(address);
    return {cell.low, cell.high, !cell.ranged};
}

Interval FootprintAnalysis::read(Address address) {
    if (address < first_local) {
        note(found_.reads, address);
        return range(address);
    }
    const Cell::Use use = program_.cell(address).use;
    if (use == Cell::Use::constant) {
        const std::int32_t held = program_.local_values[address - first_local];
        return {held, held};
    }
    // A function's variable starts at 0 even if its range lacks that.
    if (use == Cell::Use::variable) return hull(range(address), Interval{});
    const auto found = bound_.find(address);
    return found != bound_.end() ? found->second : range(address);
}

Interval FootprintAnalysis::read(const std::vector<Address>& starts, std::int32_t count,
                                 Position at) {
    budget_.spend_steps(steps_per_visit * std::ssize(starts) * count, at);
    std::optional<Interval> all;
    for (const Address start : starts) {
        for (Address address = start; address < start + count; ++address) {
            const Interval one = read(address);
            all = all ? hull(*all, one) : one;
        }
    }
    return all.value_or(Interval{});
}

void FootprintAnalysis::write(const std::vector<Address>& starts, std::int32_t count, Position at) {
    budget_.spend_steps(steps_per_visit * std::ssize(starts) * count, at);
    for (const Address start : starts) {
        if (start >= first_local) continue;
        for (SlotId slot = start; slot < start + count; ++slot) {
            note(found_.writes, slot);
            if (is_sure() && starts.size() == 1) note(found_.sure_writes, slot);
        }
    }
}

Footprint FootprintAnalysis::finish(Position at) {
    for (auto* ids : {&found_.reads, &found_.writes, &found_.sure_writes, &found_.resets,
                      &found_.sure_resets, &found_.stops}) {
        sort_unique(*ids);
        ids->shrink_to_fit();
        budget_.spend_bytes(ids->size() * sizeof(SlotId), at);
    }
    budget_.spend_bytes(compares_.size() * sizeof(ClockUse), at);
    for (const auto& [clock, use] : compares_) found_.compares.push_back(use);
    return std::move(found_);
}

}  // namespace horolog
