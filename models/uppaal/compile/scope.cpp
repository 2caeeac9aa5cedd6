#include "models/uppaal/compile/scope.hpp"

#include <fmt/format.h>

#include <utility>

namespace horolog::uppaal {

Scope Scope::inner() const {
    Scope scope{compilation};
    scope.outer_ = this;
    scope.copies = copies;
    scope.in_invariant = in_invariant;
    return scope;
}

void Scope::declare(const Name& name, Symbol symbol) {
    if (symbols_.contains(name.text)) {
        compilation.fail(name.at, fmt::format("'{}' is declared twice", name.text));
    }
    redeclare(name, std::move(symbol));
}

void Scope::redeclare(const Name& name, Symbol symbol) {
    constexpr std::int64_t steps_per_name = 100;
    compilation.budget.spend_steps(steps_per_name + std::ssize(name.text), name.at);
    symbols_.insert_or_assign(name.text, std::move(symbol));
}

const Symbol* Scope::find(const std::string& name, Position at) const {
    for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
        compilation.budget.spend_steps(1 + std::ssize(name) / 16, at);
        const auto found = scope->symbols_.find(name);
        if (found == scope->symbols_.end()) continue;
        if (const auto* refused = std::get_if<Diagnostic>(&found->second)) {
            throw Refusal{refused->where, refused->message,
                          fmt::format("the model needs it for '{}', used at line {}", name,
                                      compilation.program.source.locate(at).line)};
        }
        return &found->second;
    }
    return nullptr;
}

void Scope::fail_unknown(const std::string& name, std::string_view kind, Position at) const {
    std::vector<std::string> candidates;
    for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
        for (const auto& [known, symbol] : scope->symbols_) {
            const std::string_view known_kind = std::holds_alternative<Operand>(symbol) ? "name"
                                                : std::holds_alternative<QualifiedType>(symbol)
                                                    ? "type"
                                                    : "function";
            // The outermost scope holds what is predeclared, which would crowd out the rest.
            if (known_kind == kind && scope->outer_ != nullptr) candidates.push_back(known);
        }
    }
    if (kind == "type") {
        candidates.insert(candidates.end(), {"int", "bool", "clock", "chan", "void"});
    }
    compilation.fail(at, fmt::format("unknown {} '{}'", kind, name),
                     suggest(name, candidates, fmt::format("{}s in scope", kind)));
}

const std::string& Scope::prefix() const {
    return prefix_.empty() && outer_ != nullptr ? outer_->prefix() : prefix_;
}

}  // namespace horolog::uppaal
