#include "engine/mutation/mutants.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace horolog {
namespace {

using Kind = Fault::Kind;

const Edge& edge_of(const Specification& model, const Fault& fault) {
    return *std::ranges::find(model.network.processes[fault.process].edges, fault.index,
                              &Edge::label);
}

void add_bound_faults(std::vector<Fault>& faults, Fault fault, const Footprint& footprint) {
    for (const ClockUse& use : footprint.compares) {
        fault.subject = use.clock;
        for (const bool is_upper : {false, true}) {
            if (!(is_upper ? use.upper : use.lower)) continue;
            fault.is_upper = is_upper;
            for (const Kind kind : {Kind::wider, Kind::narrower, Kind::strictness}) {
                fault.kind = kind;
                faults.push_back(fault);
            }
        }
    }
}

void add_output_faults(std::vector<Fault>& faults, const Alphabet& alphabet, int process, int label,
                       ChannelId channel) {
    const SymbolId own = alphabet.of_channel(channel);
    if (own == no_symbol || alphabet[own].direction != Direction::output) return;
    faults.push_back({Kind::missing_output, process, label});
    const auto count = static_cast<SymbolId>(alphabet.symbols().size());
    for (SymbolId other = (own + 1) % count; other != own; other = (other + 1) % count) {
        if (alphabet[other].direction != Direction::output) continue;
        return faults.push_back(
            {Kind::wrong_output, process, label, false, alphabet[other].channel});
    }
}

void add_faults(std::vector<Fault>& faults, const Specification& model, int index) {
    const Process& process = model.network.processes[index];
    const int locations = static_cast<int>(process.locations.size());
    for (int location = 0; location < locations; ++location) {
        add_bound_faults(faults, {{}, index, location, true},
                         process.locations[location].footprint);
    }
    int last_label = -1;
    for (const Edge& edge : process.edges) {
        if (std::exchange(last_label, edge.label) == edge.label) continue;
        const EdgeLabel& label = process.labels[edge.label];
        add_bound_faults(faults, {{}, index, edge.label}, label.condition);
        for (const ClockId clock : label.update.resets)
            faults.push_back({Kind::lost_reset, index, edge.label, false, clock});
        if (locations > 1)
            faults.push_back(
                {Kind::wrong_target, index, edge.label, false, (edge.target + 1) % locations});
        if (edge.sync == Sync::send && !label.channels.empty())
            add_output_faults(faults, model.alphabet, index, edge.label, label.channels.front());
    }
}

std::string change_of(const Network& network, const Fault& fault) {
    const auto bound = [&](const char* change) {
        return fmt::format("the {} bound on {} {}", fault.is_upper ? "upper" : "lower",
                           network.clocks[fault.subject], change);
    };
    switch (fault.kind) {
        case Kind::wider: return bound(fault.is_upper ? "plus 1" : "minus 1");
        case Kind::narrower: return bound(fault.is_upper ? "minus 1" : "plus 1");
        case Kind::strictness: return bound("with its strictness changed");
        case Kind::lost_reset: return "no reset of " + network.clocks[fault.subject];
        case Kind::wrong_target:
            return "the target " + network.processes[fault.process].locations[fault.subject].name;
        case Kind::wrong_output: return "the output " + network.channels[fault.subject].name;
        case Kind::missing_output: break;
    }
    return "no output";
}

bool only_narrows(const Specification& model, const Fault& fault) {
    if (fault.kind != Kind::strictness) return fault.kind == Kind::narrower;
    const Process& process = model.network.processes[fault.process];
    return !is_strict(
        model.network,
        fault.in_invariant ? process.locations[fault.index].invariant : edge_of(model, fault).guard,
        fault);
}

}  // namespace

std::vector<Fault> possible_faults(const Specification& model) {
    std::vector<Fault> faults;
    for (int process = 0; process < std::ssize(model.network.processes); ++process) {
        if (model.partition.sides[process] == Side::iut) add_faults(faults, model, process);
    }
    return faults;
}

std::shared_ptr<const Specification> mutant_of(const Specification& model, const Fault& fault) {
    auto mutant = std::make_shared<Specification>(model);
    return inject(fault, mutant->network) ? mutant : nullptr;
}

std::string describe(const Specification& model, const Fault& fault) {
    const Process& process = model.network.processes[fault.process];
    const std::string change = change_of(model.network, fault);
    if (!fault.in_invariant) {
        return change + ", in " + describe(model.network, {fault.process, &edge_of(model, fault)});
    }
    const Location& location = process.locations[fault.index];
    return fmt::format("{}, in {}.{}, invariant {}, {}:{}", change, process.name, location.name,
                       location.invariant_text, location.where.file, location.where.line);
}

std::string_view to_text(Survival::Kind kind) {
    constexpr std::array names{"narrower", "unreached", "boundary-missed", "unnoticed"};
    return names.at(static_cast<std::size_t>(kind));
}

Survival explain_survival(const Specification& model, const Fault& fault, const Coverage& covered) {
    using Item = CoverageItem::Kind;
    const CoverageItems items{model};
    const auto is_missed = [&](const CoverageItem& wanted) {
        const std::optional<std::size_t> item = items.find(wanted);
        return item && !covered.has(*item);
    };
    if (is_missed({fault.in_invariant ? Item::location : Item::edge, fault.process, fault.index}))
        return {Survival::Kind::unreached, "no test surely got there"};
    const auto side = [&](Item kind) {
        return CoverageItem{kind, fault.process, fault.index, fault.subject, fault.is_upper};
    };
    const bool narrows = only_narrows(model, fault);
    const bool is_own_choice = fault.in_invariant || edge_of(model, fault).sync != Sync::receive;
    if (fault.kind <= Kind::strictness && !fault.in_invariant && !(narrows && is_own_choice) &&
        is_missed(side(narrows ? Item::inside : Item::outside))) {
        return {Survival::Kind::boundary_missed, "no test surely came that close to the bound"};
    }
    if (narrows) return {Survival::Kind::narrower, "it only takes a choice away, as an IUT may"};
    return {Survival::Kind::unnoticed, "tests got there, and saw nothing wrong"};
}

}  // namespace horolog
