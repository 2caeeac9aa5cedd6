#include "models/source/input_error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace horolog {
namespace {

/// Edits that turn one name into the other. Swapping two neighbours counts as one.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> before(to.size() + 1);
    std::vector<std::size_t> last(to.size() + 1);
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        before.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t change = from[i - 1] == to[j - 1] ? 0 : 1;
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + change});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                row[j] = std::min(row[j], before[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string render(const Diagnostic& diagnostic, std::string_view severity) {
    const SourceLocation& where = diagnostic.where;
    std::string text = where.file.empty() ? "horolog" : where.file;
    if (where.line > 0) text += fmt::format(":{}", where.line);
    if (where.line > 0 && where.column > 0) text += fmt::format(":{}", where.column);
    text += fmt::format(": {}: {}", severity, diagnostic.message);
    if (!diagnostic.hint.empty()) text += "\n  hint: " + diagnostic.hint;
    return text;
}

std::string suggest(std::string_view name, std::span<const std::string> candidates,
                    std::string_view kinds) {
    constexpr std::size_t longest_compared = 64;
    constexpr std::size_t most_listed = 12;
    if (candidates.empty()) return {};

    const std::string* nearest = nullptr;
    std::size_t least = name.size() / 4 + 2;
    for (const std::string& candidate : candidates) {
        if (std::max(name.size(), candidate.size()) > longest_compared) continue;
        const std::size_t distance = edit_distance(name, candidate);
        if (distance < std::min(least, name.size())) {
            least = distance;
            nearest = &candidate;
        }
    }
    if (nearest != nullptr) return fmt::format("did you mean '{}'?", *nearest);

    const auto listed = candidates.first(std::min(candidates.size(), most_listed));
    return fmt::format("the {} are {}{}", kinds, fmt::join(listed.begin(), listed.end(), ", "),
                       listed.size() < candidates.size() ? ", ..." : "");
}

InputError::InputError(SourceLocation where, std::string message, std::string hint)
    : InputError{Diagnostic{std::move(where), std::move(message), std::move(hint)}} {}

InputError::InputError(Diagnostic diagnostic)
    : std::runtime_error{render(diagnostic, "error")}, diagnostic_{std::move(diagnostic)} {}

}  // namespace horolog
