#include "sim/programs/line_protocol.hpp"

#include <algorithm>
#include <charconv>

namespace horolog {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::optional<std::int32_t> to_value(std::string_view word) {
    std::int32_t value = 0;
    const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
    return error == std::errc{} && end == word.end() ? std::optional{value} : std::nullopt;
}

}  // namespace

std::string format_line(std::string_view name, std::span<const std::int32_t> values) {
    std::string line{name};
    for (const std::int32_t value : values) line.append(" ").append(std::to_string(value));
    return line + '\n';
}

std::optional<SpokenAction> parse_line(std::string_view line,
                                       std::span<const std::string> declared) {
    if (std::ranges::find(declared, line) != declared.end()) return SpokenAction{line};
    line = trimmed(line);
    if (line.empty()) return std::nullopt;

    SpokenAction action{line};
    while (std::ranges::find(declared, action.name) == declared.end()) {
        const std::size_t gap = action.name.find_last_of(blanks);
        if (gap == std::string_view::npos) return SpokenAction{line};
        const std::optional<std::int32_t> value = to_value(action.name.substr(gap + 1));
        if (!value) return SpokenAction{line};
        action.values.push_back(*value);
        action.name = trimmed(action.name.substr(0, gap));
    }
    std::ranges::reverse(action.values);
    return action;
}

void LineSplitter::add(std::string_view bytes, const OnLine& on_line) {
    for (;;) {
        const std::size_t end = bytes.find('\n');
        rest_ += bytes.substr(0, std::min(end, longest_line - rest_.size()));
        if (end == std::string_view::npos) return;
        if (rest_.ends_with('\r')) rest_.pop_back();
        on_line(rest_);
        rest_.clear();
        bytes.remove_prefix(end + 1);
    }
}

void LineSplitter::finish(const OnLine& on_line) {
    if (!rest_.empty()) add("\n", on_line);
}

}  // namespace horolog
