#include "sim/bench/setting.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace horolog {

Setting& Setting::item(const std::string& name, Kind of_kind) {
    const auto found = std::ranges::find(items, name, &Setting::key);
    return found != items.end() ? *found : items.emplace_back(Setting{of_kind, name, {}, {}, {}});
}

const std::string& Setting::as_text() const {
    if (kind == Kind::text) return text;
    throw InputError{where, fmt::format("'{}' must be a single value", key)};
}

bool Setting::as_flag() const {
    if (as_text() == "true" || text == "false") return text == "true";
    throw InputError{where, fmt::format("'{}' must be true or false", key)};
}

std::vector<Setting> Setting::as_list() const {
    std::vector<Setting> list = kind == Kind::list ? items : std::vector{*this};
    for (Setting& entry : list) entry.key = key;
    return list;
}

const std::vector<Setting>& Setting::as_table() const {
    if (kind == Kind::table) return items;
    throw InputError{where, fmt::format("'{}' must be a table of names and values", key)};
}

}  // namespace horolog
