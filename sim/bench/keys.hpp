// Reads a table of settings by a list of its keys.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>

#include "sim/bench/bench.hpp"

namespace horolog {

struct Key {
    std::string_view name;
    std::function<void(const Setting&)> read;
};

/// In the order of `keys`, so that a later key overrides an earlier one wherever it was written.
void read_keys(const Setting& table, UnknownKeys unknown, std::initializer_list<Key> keys);

Duration read_time(const Setting& setting);
Duration read_positive_time(const Setting& setting);
std::string read_path(const Setting& setting, const std::filesystem::path& folder);
void read_assignments(const Setting& table, std::map<std::string, std::string>& values);

}  // namespace horolog
