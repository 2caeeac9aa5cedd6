// Numbers the locations of one template in the order that they are added, by name or by XML id.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "models/source/source_map.hpp"
#include "models/uppaal/syntax/tree.hpp"

namespace horolog::uppaal {

class LocationIndex {
public:
    /// `kind` is what messages call a key.
    LocationIndex(const SourceMap& source, std::string_view kind) : source_{source}, kind_{kind} {}

    /// A key that is already there is an error.
    void add(const Name& key);

    /// A key that is not there is an error.
    std::int32_t find(const Name& key) const;

private:
    const SourceMap& source_;
    std::string_view kind_;
    std::map<std::string, std::int32_t> numbers_;
};

}  // namespace horolog::uppaal
