#include "models/uppaal/syntax/location_index.hpp"

#include <fmt/format.h>

#include <vector>

namespace horolog::uppaal {

void LocationIndex::add(const Name& key) {
    if (!numbers_.emplace(key.text, static_cast<std::int32_t>(numbers_.size())).second) {
        source_.fail(key.at, fmt::format("the {} '{}' is declared twice", kind_, key.text));
    }
}

std::int32_t LocationIndex::find(const Name& key) const {
    if (const auto found = numbers_.find(key.text); found != numbers_.end()) return found->second;
    std::vector<std::string> keys;
    keys.reserve(numbers_.size());
    for (const auto& [known, number] : numbers_) keys.push_back(known);
    source_.fail(key.at, fmt::format("unknown {} '{}'", kind_, key.text),
                 suggest(key.text, keys, fmt::format("{}s", kind_)));
}

}  // namespace horolog::uppaal
