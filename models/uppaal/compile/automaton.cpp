#include "models/uppaal/compile/automaton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "models/expressions/footprint_analysis.hpp"
#include "models/expressions/label_code.hpp"
#include "models/uppaal/compile/combinations.hpp"
#include "models/uppaal/compile/conversion.hpp"
#include "models/uppaal/compile/expression.hpp"
#include "models/uppaal/compile/iteration.hpp"
#include "models/uppaal/compile/resolve_type.hpp"

namespace horolog::uppaal {
namespace {

/// Compiling each copy of a `select` by itself folds the selected values in, so that channels and
/// bounds become constants. It is done while the edge, and the program, stay within these sizes.
constexpr std::int64_t most_specialised_per_edge = 100'000;
constexpr std::int64_t most_specialised = 2'000'000;

/// The nodes of an edge's labels. Those that it lacks are no_node.
struct EdgeNodes {
    NodeId guard = no_node;
    NodeId channel = no_node;
    NodeId update = no_node;
};

EdgeNodes compile_labels(const EdgeSyntax& syntax, const Scope& scope) {
    EdgeNodes nodes;
    if (syntax.guard) {
        nodes.guard = as_condition(compile(syntax.guard->expr, scope), scope.compilation);
    }
    if (syntax.channel) {
        const Operand channel = compile(syntax.channel->expr, scope);
        if (channel.type->kind != Type::Kind::channel) {
            fail_type(channel, "a channel", scope.compilation);
        }
        nodes.channel = channel.address[channel_space];
    }
    if (syntax.update) nodes.update = compile_effect(*syntax.update, scope);
    return nodes;
}

void note_clock_constant(std::int64_t value, Compilation& compilation) {
    if (value > 0) compilation.clock_constants.insert(value);
}

void note_clock_constants(const FootprintAnalysis& analysis, Compilation& compilation) {
    for (auto [node, range, negated, diagonal] : analysis.compared_values()) {
        if (range.loose) {
            if (compilation.builder.facts(node).sets_clocks) continue;
            const auto initial =
                compilation.builder.try_evaluate(node, compilation.initial_slots.data());
            range = {initial.value_or(0), initial.value_or(0)};
        }
        note_clock_constant(diagonal  ? range.magnitude()
                            : negated ? -range.low
                                      : range.high,
                            compilation);
    }
}

/// Ends the analysis of a label that must change nothing.
Footprint finish_condition(FootprintAnalysis& analysis, std::string_view label, Position at,
                           Compilation& compilation) {
    Footprint footprint = analysis.finish(at);
    if (!footprint.writes.empty() || !footprint.resets.empty()) {
        const Network& network = compilation.network;
        compilation.fail(
            at,
            fmt::format("{} cannot change anything, but this one assigns '{}'", label,
                        footprint.writes.empty() ? network.clocks[footprint.resets.front()]
                                                 : network.slots[footprint.writes.front()].name),
            "to compare, write '=='");
    }
    note_clock_constants(analysis, compilation);
    return footprint;
}

Location compile_location(const LocationSyntax& syntax, const Scope& outer) {
    Compilation& compilation = outer.compilation;
    Location location{.name = syntax.name.text,
                      .urgency = syntax.urgency,
                      .where = compilation.program.source.locate(syntax.name.at)};
    if (syntax.invariant) {
        Scope scope = outer.inner();
        scope.in_invariant = true;
        const Operand invariant = compile(syntax.invariant->expr, scope);
        const NodeId root = as_condition(invariant, compilation);
        FootprintAnalysis analysis{compilation.program, compilation.budget};
        analysis.value(root);
        location.footprint = finish_condition(analysis, "an invariant", invariant.at, compilation);
        location.invariant = add_condition_code(compilation.program, compilation.builder, root);
        location.invariant_text = syntax.invariant->text;
        compilation.network.has_stopwatches |= !location.footprint.stops.empty();
    }
    compilation.budget.spend_bytes(sizeof(Location) + location.name.size() +
                                       location.invariant_text.size() + location.where.file.size(),
                                   syntax.name.at);
    return location;
}

/// Compiles one drawn edge: first with its selected names unknown, which checks it and gives a
/// footprint that covers every copy, and then the copies.
class EdgeCompiler {
public:
    EdgeCompiler(const EdgeSyntax& syntax, const Scope& scope, Process& process)
        : syntax_{syntax},
          scope_{scope},
          compilation_{scope.compilation},
          program_{compilation_.program},
          process_{process} {}

    void compile() {
        for (const Binding& select : syntax_.selects) {
            ranges_.push_back(&resolve_range(select.type, scope_));
        }
        const std::int64_t copies = count_combinations(ranges_, limits::edges);
        compilation_.edge_count += copies;
        compilation_.budget.require(compilation_.edge_count, limits::edges,
                                    "edges, counting each copy that a select makes", syntax_.at);
        compilation_.budget.spend_bytes(copies * (sizeof(Edge) + 4 * ranges_.size()), syntax_.at);

        const std::int64_t size_before = program_size();
        Scope general = scope_.inner();
        const Address first_cell = compilation_.builder.next_local();
        for (std::size_t i = 0; i < ranges_.size(); ++i) {
            declare_bound_name(syntax_.selects[i].name, *ranges_[i], general);
        }
        const EdgeNodes nodes = compile_labels(syntax_, general);
        EdgeLabel label = describe_label(nodes);

        const std::int64_t growth = copies * (program_size() - size_before);
        if (ranges_.empty()) {
            process_.edges.push_back(make_edge(nodes));
        } else if (growth <= most_specialised_per_edge && program_size() <= most_specialised) {
            add_specialised_copies(label);
        } else {
            add_shared_copies(make_edge(nodes), first_cell);
        }
        check_urgency(label);
        process_.labels.push_back(std::move(label));
    }

private:
    std::int64_t program_size() const {
        return std::ssize(program_.nodes) + std::ssize(program_.locals);
    }

    EdgeLabel describe_label(const EdgeNodes& nodes) {
        EdgeLabel label{.controllable = syntax_.controllable,
                        .where = program_.source.locate(syntax_.at)};
        FootprintAnalysis condition{program_, compilation_.budget};
        Position at = syntax_.at;
        if (syntax_.channel) {
            label.sync_text = syntax_.channel->text;
            label.channels = condition.targets(nodes.channel);
            at = syntax_.channel->expr.at;
        }
        if (syntax_.guard) {
            label.guard_text = syntax_.guard->text;
            if (!condition.changes_state()) at = syntax_.guard->expr.at;
            condition.value(nodes.guard);
        }
        label.condition = finish_condition(condition, "a guard or a channel", at, compilation_);

        FootprintAnalysis update{program_, compilation_.budget};
        if (syntax_.update) update.value(nodes.update);
        label.update = update.finish(syntax_.at);
        compilation_.budget.spend_bytes(sizeof(label) + label.guard_text.size() +
                                            label.sync_text.size() + label.where.file.size() +
                                            sizeof(ChannelId) * label.channels.size(),
                                        syntax_.at);
        return label;
    }

    Edge make_edge(const EdgeNodes& nodes) {
        ProgramBuilder& builder = compilation_.builder;
        Edge edge{.source = syntax_.source,
                  .target = syntax_.target,
                  .sync = syntax_.sync,
                  .label = static_cast<std::int32_t>(process_.labels.size())};
        if (nodes.guard != no_node) edge.guard = add_condition_code(program_, builder, nodes.guard);
        if (nodes.update != no_node) edge.update = add_update_code(program_, builder, nodes.update);
        if (nodes.channel != no_node) {
            edge.channel = builder.known(nodes.channel).value_or(-1);
            if (edge.channel < 0) edge.channel_code = add_value_code(program_, nodes.channel);
        }
        return edge;
    }

    void add_specialised_copies(EdgeLabel& label) {
        const std::size_t first_bound = program_.bounds.size();
        std::vector<ChannelId> channels;
        for_each_combination(ranges_, [&](std::span<const std::int32_t> values) {
            Scope copy = scope_.inner();
            for (std::size_t i = 0; i < values.size(); ++i) {
                declare_number(syntax_.selects[i].name, *ranges_[i], values[i], copy);
            }
            process_.edges.push_back(make_edge(compile_labels(syntax_, copy)));
            channels.push_back(process_.edges.back().channel);
        });
        for (const ClockBound& bound : std::span{program_.bounds}.subspan(first_bound)) {
            note_clock_constant(std::abs(bound.value), compilation_);
        }
        std::ranges::sort(channels);
        channels.erase(std::unique(channels.begin(), channels.end()), channels.end());
        if (channels.empty() || channels.front() >= 0) label.channels = std::move(channels);
    }

    void add_shared_copies(Edge edge, Address first_cell) {
        std::vector<std::int32_t>& table = program_.selections;
        for_each_combination(ranges_, [&](std::span<const std::int32_t> values) {
            edge.selection = static_cast<std::int32_t>(table.size());
            table.push_back(static_cast<std::int32_t>(values.size()));
            table.push_back(first_cell - first_local);
            table.insert(table.end(), values.begin(), values.end());
            process_.edges.push_back(edge);
        });
    }

    void check_urgency(const EdgeLabel& label) const {
        if (!syntax_.guard || label.condition.compares.empty()) return;
        for (const ChannelId id : label.channels) {
            const Channel& channel = compilation_.network.channels[id];
            if (!channel.urgent) continue;
            compilation_.refuse(
                syntax_.guard->expr.at,
                fmt::format("a clock guard on the urgent channel '{}'", channel.name),
                "wait in a location with an invariant, then take the urgent edge");
        }
    }

    const EdgeSyntax& syntax_;
    const Scope& scope_;
    Compilation& compilation_;
    Program& program_;
    Process& process_;
    std::vector<const Type*> ranges_;
};

}  // namespace

void compile_automaton(const TemplateSyntax& syntax, const Scope& scope, Process& process) {
    process.initial = syntax.initial;
    process.locations.reserve(syntax.locations.size());
    process.labels.reserve(syntax.edges.size());
    for (const LocationSyntax& location : syntax.locations) {
        process.locations.push_back(compile_location(location, scope));
    }
    for (const EdgeSyntax& edge : syntax.edges) EdgeCompiler{edge, scope, process}.compile();
}

}  // namespace horolog::uppaal
