#include "tests/engine/reference/model.hpp"

namespace horolog::reference {
namespace {

using std::to_string;

void append(std::string& list, const char* separator, const std::string& item) {
    if (!list.empty()) list += separator;
    list += item;
}

std::string clock_name(int clock) { return "x" + to_string(clock); }
std::string location_name(int location) { return "L" + to_string(location); }

std::string text(const std::vector<Comparison>& comparisons) {
    constexpr const char* relations[] = {" < ", " <= ", " == ", " >= ", " > "};
    std::string all;
    for (const Comparison& comparison : comparisons) {
        append(all, " && ", clock_name(comparison.clock));
        if (comparison.other != none) append(all, " - ", clock_name(comparison.other));
        append(all, relations[static_cast<int>(comparison.relation)],
               to_string(comparison.constant));
        if (comparison.variable != none) append(all, " + ", variable_name(comparison.variable));
    }
    return all;
}

std::string sum(int variable, int constant, int modulus) {
    if (variable == none) return to_string(constant);
    return "(" + variable_name(variable) + " + " + to_string(constant) + ") % " +
           to_string(modulus);
}

std::string text(const Model& model, const Edge& edge) {
    std::string guard = text(edge.comparisons);
    for (const Condition& condition : edge.conditions) {
        append(guard, " && ", variable_name(condition.variable));
        append(guard, condition.equal ? " == " : " != ", to_string(condition.value));
    }
    std::string update;
    for (const Assignment& assignment : edge.assignments) {
        append(update, ", ", variable_name(assignment.variable));
        append(update, " = ", sum(assignment.source, assignment.constant, value_count));
    }
    for (const Reset& reset : edge.resets) {
        append(update, ", ", clock_name(reset.clock) + " = " + to_string(reset.value));
    }

    std::string all = location_name(edge.source) + " -> " + location_name(edge.target) + " {";
    if (!guard.empty()) all += " guard " + guard + ";";
    if (edge.channel != none) {
        const Channel& channel = model.channels[edge.channel];
        all += " sync " + channel.name;
        if (channel.width > 1) all += "[" + sum(edge.index, edge.element, channel.width) + "]";
        all += edge.sends ? "!;" : "?;";
    }
    if (!update.empty()) all += " assign " + update + ";";
    return all + " }";
}

std::string text(const Model& model, const Process& process) {
    std::string states;
    std::string kinds;
    for (int index = 0; index < std::ssize(process.locations); ++index) {
        const Location& location = process.locations[index];
        std::string invariant = text(location.invariant);
        if (location.stopped_clock != none) {
            append(invariant, " && ", clock_name(location.stopped_clock) + "' == 0");
        }
        append(states, ", ", location_name(index));
        if (!invariant.empty()) states += " { " + invariant + " }";
        if (location.committed) kinds += " commit " + location_name(index) + ";";
        if (location.urgent) kinds += " urgent " + location_name(index) + ";";
    }
    std::string edges;
    for (const Edge& edge : process.edges) append(edges, ",\n    ", text(model, edge));
    return "  state " + states + ";" + kinds + " init L0; trans\n    " + edges + ";\n";
}

std::string channel_declarations(const Model& model) {
    std::string all;
    std::string levels[] = {"", "default", ""};
    for (const Channel& channel : model.channels) {
        all += channel.urgent ? "urgent " : "";
        all += channel.broadcast ? "broadcast chan " : "chan ";
        all += channel.name;
        all += channel.width > 1 ? "[2]; " : "; ";
        append(levels[channel.priority], ", ", channel.name);
    }
    if (levels[0].empty() && levels[2].empty()) return all;
    std::string order;
    for (const std::string& level : levels) {
        if (!level.empty()) append(order, " < ", level);
    }
    return all + "\nchan priority " + order + ";";
}

}  // namespace

std::string variable_name(int variable) { return "v" + to_string(variable); }

std::string xta_text(const Model& model) {
    std::string all =
        "clock x1, x2, x3, x4; int[0,2] v0, v1, v2, v3, v4;\n" + channel_declarations(model) + "\n";
    std::string system;
    int priority = 0;
    for (std::size_t index = 0; index < model.processes.size(); ++index) {
        const Process& process = model.processes[index];
        const std::string name = (process.party == Party::iut ? "Iut" : "Env") + to_string(index);
        all += "process " + name + "() {\n" + text(model, process) + "}\n";
        append(system, process.priority > priority ? " < " : ", ", name);
        priority = process.priority;
    }
    return all + "system " + system + ";\n";
}

}  // namespace horolog::reference
