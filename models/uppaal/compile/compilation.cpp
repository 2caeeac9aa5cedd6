#include "models/uppaal/compile/compilation.hpp"

#include <fmt/format.h>

namespace horolog::uppaal {

Compilation::Compilation(Network& target, Program& code)
    : network{target}, program{code}, budget{code.source}, builder{code, budget} {}

const Type& Compilation::add_type(Type type, Position at) {
    budget.require(type.depth, limits::nesting, "levels in one type", at);
    std::size_t bytes = sizeof(Type);
    for (const Type::Field& field : type.fields) bytes += sizeof(field) + field.name.size();
    budget.spend_bytes(bytes, at);
    return types_.emplace_back(std::move(type));
}

void Compilation::fail(Position at, std::string message, std::string hint) const {
    program.source.fail(at, std::move(message), std::move(hint));
}

void Compilation::refuse(Position at, std::string_view construct, std::string hint) const {
    if (hint.empty()) hint = "horolog takes UPPAAL's symbolic language, with stopwatches";
    throw Refusal{program.source.locate(at), fmt::format("{} is not supported", construct),
                  std::move(hint)};
}

void Compilation::warn(Position at, std::string message, std::string hint) {
    if (std::ssize(network.warnings) >= limits::warnings || !warned_.insert(at).second) return;
    network.warnings.push_back({program.source.locate(at), std::move(message), std::move(hint)});
}

}  // namespace horolog::uppaal
