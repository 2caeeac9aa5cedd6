#include "sim/bench/keys.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/interface/time_text.hpp"

namespace horolog {

void read_keys(const Setting& table, UnknownKeys unknown, std::initializer_list<Key> keys) {
    std::vector<std::string> names;
    for (const Key& key : keys) names.emplace_back(key.name);
    for (const Setting& item : table.as_table()) {
        if (unknown == UnknownKeys::ignore || std::ranges::count(names, item.key) > 0) continue;
        throw InputError{item.where, fmt::format("unknown key '{}'", item.key),
                         suggest(item.key, names, "keys")};
    }
    for (const Key& key : keys) {
        for (const Setting& item : table.items) {
            if (item.key == key.name) key.read(item);
        }
    }
}

Duration read_time(const Setting& setting) {
    return parse_duration(setting.as_text(), setting.where);
}

Duration read_positive_time(const Setting& setting) {
    const Duration time = read_time(setting);
    if (time > Duration{0}) return time;
    throw InputError{setting.where, fmt::format("the {} must be more than zero", setting.key)};
}

std::string read_path(const Setting& setting, const std::filesystem::path& folder) {
    if (setting.as_text().empty()) {
        throw InputError{setting.where, fmt::format("the path of the {} is empty", setting.key)};
    }
    // The short form reads better in messages, but is wrong if it skips a symbolic link.
    const std::filesystem::path full = folder / setting.text;
    std::error_code missing;
    return std::filesystem::equivalent(full, full.lexically_normal(), missing)
               ? full.lexically_normal()
               : full;
}

void read_assignments(const Setting& table, std::map<std::string, std::string>& values) {
    for (const Setting& item : table.as_table()) values[item.key] = item.as_text();
}

}  // namespace horolog
