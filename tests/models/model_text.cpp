#include "tests/models/model_text.hpp"

namespace horolog::model_text {
namespace {

void add_word(std::string& text, const std::string& word) {
    if (!text.empty()) text += ' ';
    text += word;
}

std::string describe(const Network& network, const std::vector<ClockBound>& bounds) {
    std::string text;
    for (const auto& [left, right, value, strict] : bounds) {
        add_word(text, network.clocks[left] + "-" + network.clocks[right] + (strict ? "<" : "<=") +
                           std::to_string(value));
    }
    return text;
}

}  // namespace

std::string one_edge(const std::string& declarations, const std::string& labels,
                     const std::string& invariant) {
    return declarations + "\nprocess P() { state A {\n" + invariant +
           "\n}; init A; trans A -> A {\n" + labels + "\n}; }\nsystem P;\n";
}

std::vector<std::int32_t> initial_slots(const Network& network) {
    std::vector<std::int32_t> slots;
    slots.reserve(network.slots.size());
    for (const Slot& slot : network.slots) slots.push_back(slot.initial);
    return slots;
}

std::string effect(const Network& network) {
    return effect(network, network.processes.at(0).edges.at(0));
}

std::string effect(const Network& network, const Edge& edge) {
    std::vector<std::int32_t> slots = initial_slots(network);
    std::vector<ClockReset> resets;
    Evaluator{network}.update(edge, slots.data(), resets);
    std::string text;
    for (std::size_t i = 0; i < slots.size(); ++i) {
        const Slot& slot = network.slots[i];
        if (slots[i] != slot.initial) add_word(text, slot.name + "=" + std::to_string(slots[i]));
    }
    for (const auto& [clock, value] : resets) {
        add_word(text, network.clocks[clock] + ":=" + std::to_string(value));
    }
    return text;
}

std::string guard(const Network& network, const Edge& edge) {
    std::vector<ClockBound> bounds;
    if (!Evaluator{network}.guard(edge, initial_slots(network).data(), bounds)) return "false";
    return describe(network, bounds);
}

std::string invariant(const Network& network, const Location& location) {
    std::vector<ClockBound> bounds;
    std::vector<ClockId> stopped;
    if (!Evaluator{network}.invariant(location, initial_slots(network).data(), bounds, stopped)) {
        return "false";
    }
    std::string text = describe(network, bounds);
    for (const ClockId clock : stopped) add_word(text, "stop " + network.clocks[clock]);
    return text;
}

std::string repeat(const std::string& text, int count) {
    std::string whole;
    for (int i = 0; i < count; ++i) whole += text;
    return whole;
}

}  // namespace horolog::model_text
