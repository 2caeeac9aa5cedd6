#include "models/uppaal/compile/instantiation.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "models/uppaal/compile/automaton.hpp"
#include "models/uppaal/compile/call.hpp"
#include "models/uppaal/compile/combinations.hpp"
#include "models/uppaal/compile/conversion.hpp"
#include "models/uppaal/compile/declarations.hpp"
#include "models/uppaal/compile/expression.hpp"
#include "models/uppaal/compile/resolve_type.hpp"
#include "models/uppaal/compile/variables.hpp"

namespace horolog::uppaal {
namespace {

struct Argument {
    /// The operand, or why it was refused.
    Symbol symbol;
    /// The next local before it was compiled.
    Address mark = no_address;
};

const std::vector<Parameter>& parameters_of(const Blueprint& blueprint) {
    return blueprint.instance ? blueprint.instance->parameters : blueprint.automaton->parameters;
}

void check_fixed(const Operand& place, Compilation& compilation) {
    for (const NodeId address : place.address) {
        if (address == no_node || compilation.builder.known(address)) continue;
        compilation.fail(place.at,
                         "a reference is fixed when the model is loaded, so each index must be a "
                         "constant within its array");
    }
}

Symbol bind(const Parameter& parameter, const Argument& argument, bool is_final,
            const Scope& scope) {
    Compilation& compilation = scope.compilation;
    QualifiedType type = resolve_parameter(parameter, scope);
    const auto* given = std::get_if<Operand>(&argument.symbol);
    if (given == nullptr) return argument.symbol;
    Operand operand = *given;
    if (parameter.reference || !type.type->is_data()) {
        operand = as_reference(operand, type, compilation);
        const bool is_constant_value =
            type.constant && type.type->is_data() &&
            (operand.kind == Operand::Kind::value ||
             compilation.builder.is_closed(operand.address[data_space], argument.mark));
        if (!is_constant_value) {
            check_fixed(operand, compilation);
            return operand;
        }
    }
    // An instance only hands its parameters on, so they are no part of the state.
    type.constant |= !is_final;
    return allocate_argument(parameter.declarator.name, type, operand, argument.mark, scope);
}

void instantiate(const Blueprint& blueprint, const std::vector<Argument>& arguments,
                 Process& process) {
    Scope scope = blueprint.scope->inner();
    Compilation& compilation = scope.compilation;
    scope.set_prefix(process.name + ".");
    const std::vector<Parameter>& parameters = parameters_of(blueprint);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Name& name = parameters[i].declarator.name;
        const auto make = [&] {
            return bind(parameters[i], arguments[i], !blueprint.instance, scope);
        };
        scope.declare(name, unless_refused(make, name.at, compilation));
    }
    if (blueprint.instance == nullptr) {
        declare_all(blueprint.automaton->declarations, scope);
        compile_automaton(*blueprint.automaton, scope, process);
        if (compilation.add_queries) {
            compilation.process_scopes.push_back(std::make_shared<Scope>(std::move(scope)));
        }
        return;
    }
    const InstanceSyntax& instance = *blueprint.instance;
    check_arity(instance.target, parameters_of(*blueprint.target).size(), instance.arguments.size(),
                compilation);
    std::vector<Argument> passed;
    for (const Expr& argument : instance.arguments) {
        const Address mark = compilation.builder.next_local();
        const auto make = [&] { return compile(argument, scope); };
        passed.push_back({unless_refused(make, argument.at, compilation), mark});
    }
    instantiate(*blueprint.target, passed, process);
}

std::vector<const Type*> open_ranges(const Blueprint& blueprint, const Name& entry) {
    std::vector<const Type*> ranges;
    for (const Parameter& parameter : parameters_of(blueprint)) {
        const Type& type = *resolve_parameter(parameter, *blueprint.scope).type;
        if (parameter.reference || !type.is_number() || !type.ranged) {
            blueprint.scope->compilation.fail(
                entry.at,
                fmt::format("'{}' needs an argument for its parameter '{}'", entry.text,
                            parameter.declarator.name.text),
                "only a scalar, or an integer with a written range, passed by value can be left "
                "open");
        }
        ranges.push_back(&type);
    }
    return ranges;
}

}  // namespace

void add_processes(const Blueprint& blueprint, const SystemEntry& entry) {
    Compilation& compilation = blueprint.scope->compilation;
    std::vector<Process>& processes = compilation.network.processes;
    const Position at = entry.name.at;
    const std::vector<const Type*> ranges = open_ranges(blueprint, entry.name);
    compilation.budget.require(
        std::ssize(processes) + count_combinations(ranges, limits::processes), limits::processes,
        "processes", at);
    for_each_combination(ranges, [&](std::span<const std::int32_t> values) {
        Process process{.name = entry.name.text,
                        .template_name = blueprint.automaton->name.text,
                        .priority = entry.priority,
                        .where = compilation.program.source.locate(blueprint.automaton->name.at)};
        if (!values.empty()) {
            process.name += fmt::format("({})", fmt::join(values.begin(), values.end(), ","));
        }
        std::vector<Argument> arguments;
        for (std::size_t i = 0; i < values.size(); ++i) {
            const NodeId value = compilation.builder.constant(values[i], at);
            arguments.push_back({Operand::value(*ranges[i], value, at)});
        }
        instantiate(blueprint, arguments, process);
        processes.push_back(std::move(process));
    });
}

}  // namespace horolog::uppaal
