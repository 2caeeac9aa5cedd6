#include "engine/semantics/step.hpp"

#include <fmt/format.h>

namespace horolog {

bool step_back(std::span<const Reset> resets, ZoneView source, Zone& zone) {
    for (const Reset& reset : resets) {
        if (!zone.confine(reset.clock, reset.value, reset.value)) return false;
        zone.release(reset.clock);
    }
    return zone.intersect(source);
}

std::string describe(const Network& network, Move move) {
    const Process& process = network.processes[move.process];
    const EdgeLabel& label = process.labels[move.edge->label];
    return fmt::format("{}: {} -> {}, {}{}:{}", process.name,
                       process.locations[move.edge->source].name,
                       process.locations[move.edge->target].name,
                       label.guard_text.empty() ? "" : "guard " + label.guard_text + ", ",
                       label.where.file, label.where.line);
}

}  // namespace horolog
