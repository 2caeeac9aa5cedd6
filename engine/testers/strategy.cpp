#include "engine/testers/strategy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/interface/time_text.hpp"

namespace horolog {

Strategy parse_strategy(std::string_view text, const SourceLocation& where) {
    const std::vector<std::string> names{"edges", "eager", "lazy", "random", "bounded", "guided"};
    const std::string_view name = text.substr(0, text.find(':'));
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw InputError{where, fmt::format("unknown strategy '{}'", name),
                         suggest(name, names, "strategies")};
    }

    Strategy strategy{static_cast<Strategy::Kind>(found - names.begin()), {}};
    for (std::string_view rest = text.substr(name.size()); !rest.empty();) {
        rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ', 1)));
        const std::string_view cap = rest.substr(0, rest.find(','));
        strategy.caps.push_back(parse_duration(cap, where));
        rest.remove_prefix(cap.size());
    }
    if (strategy.caps.empty() == (strategy.kind == Strategy::Kind::bounded)) {
        throw InputError{
            where,
            fmt::format("the strategy '{}' {}", name,
                        strategy.caps.empty() ? "needs its longest delay" : "takes no delays"),
            "write bounded:200ms, or bounded:5ms,200ms to mix short and long delays"};
    }
    return strategy;
}

}  // namespace horolog
