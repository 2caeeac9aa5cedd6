// Goes through every choice of one value from each of several ranges, as a `select` and the open
// parameters of a template do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "models/uppaal/compile/type.hpp"

namespace horolog::uppaal {

/// Stops counting just past `limit`.
inline std::int64_t count_combinations(std::span<const Type* const> ranges, std::int64_t limit) {
    std::int64_t count = 1;
    for (const Type* range : ranges) {
        count = std::clamp<std::int64_t>(count * range->count(), 0, limit + 1);
    }
    return count;
}

/// In ascending order, with the last range changing fastest.
void for_each_combination(std::span<const Type* const> ranges, const auto& visit) {
    if (count_combinations(ranges, 0) == 0) return;
    std::vector<std::int32_t> values;
    for (const Type* range : ranges) values.push_back(range->low);
    while (true) {
        visit(std::span<const std::int32_t>{values});
        std::size_t i = values.size();
        for (; i > 0 && values[i - 1] == ranges[i - 1]->high; --i)
            values[i - 1] = ranges[i - 1]->low;
        if (i == 0) return;
        ++values[i - 1];
    }
}

}  // namespace horolog::uppaal
