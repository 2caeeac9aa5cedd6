// Makes any bytes fit to show. Each format then escapes its own markup.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace horolog::reports {

/// Valid UTF-8 that XML can hold. Control characters, marks that reorder text and stray bytes are
/// written as \xNN.
std::string legible(std::string_view text);

/// As legible(), but line ends stay.
std::string legible_lines(std::string_view text);

/// A legible JSON string.
std::string json_text(std::string_view text);

/// A JSON list of what `to_json` makes of each item.
template <typename Items, typename ToJson>
std::string json_list(const Items& items, ToJson to_json) {
    std::string json = "[";
    for (const auto& item : items) {
        if (json.size() > 1) json += ',';
        json += to_json(item);
    }
    return json + "]";
}

std::string json_texts(const std::vector<std::string>& texts);

}  // namespace horolog::reports
