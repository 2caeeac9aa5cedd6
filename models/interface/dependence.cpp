#include "models/interface/dependence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/interface/signal_flow.hpp"

namespace horolog {
namespace {

using Kind = Resource::Kind;

/// A side's copy of a variable is right when it is read, if every write by the other side travels
/// with an event, or if it is read only while an event delivers it. So only the rest is collected.
class Accesses {
public:
    Accesses(const Network& network, const Alphabet& alphabet)
        : network_{network}, alphabet_{alphabet} {}

    void add_reads(const Process& process) {
        for (const Location& location : process.locations) {
            read(location.footprint, {&process, &location.where});
        }
        const std::vector<Sync> syncs = label_syncs(process);
        for (std::size_t i = 0; i < syncs.size(); ++i) {
            const EdgeLabel& label = process.labels[i];
            const Site site{&process, &label.where};
            read(label.condition, site);
            for (const SlotId slot : label.update.reads) {
                const bool delivered = syncs[i] == Sync::receive && carries(label, slot);
                if (!delivered) reads_.try_emplace({Kind::variable, slot}, site);
            }
            if (syncs[i] == Sync::send) read_carried(label, site);
        }
    }

    void add_writes(const Process& process) {
        for (const Location& location : process.locations) {
            for (const ClockId clock : location.footprint.stops) {
                writes_.try_emplace({Kind::clock, clock}, Site{&process, &location.where});
            }
        }
        const std::vector<Sync> syncs = label_syncs(process);
        for (std::size_t i = 0; i < syncs.size(); ++i) {
            const EdgeLabel& label = process.labels[i];
            const Site site{&process, &label.where};
            for (const ClockId clock : label.update.resets) {
                writes_.try_emplace({Kind::clock, clock}, site);
            }
            for (const SlotId slot : label.update.writes) {
                const bool travels = syncs[i] == Sync::send && carries(label, slot);
                if (!travels) writes_.try_emplace({Kind::variable, slot}, site);
            }
        }
    }

    std::optional<Diagnostic> first_shared() const {
        for (const auto& [resource, reader] : reads_) {
            const auto writer = writes_.find(resource);
            if (writer == writes_.end()) continue;
            return Diagnostic{
                *reader.where,
                fmt::format("{} needs {}, which {} changes on the other side (line {})",
                            reader.process->name, describe(network_, resource),
                            writer->second.process->name, writer->second.where->line),
                hint(resource)};
        }
        return std::nullopt;
    }

private:
    struct Site {
        const Process* process;
        const SourceLocation* where;
    };

    std::string hint(Resource resource) const {
        if (resource.kind == Kind::clock) return "give each side clocks of its own";
        for (const Symbol& symbol : alphabet_.symbols()) {
            if (std::ranges::count(symbol.carries, resource.id, &Carried::slot) == 0) continue;
            return "let the other side change it only on edges that send an event carrying it";
        }
        return fmt::format(
            "let the sender assign it, and declare it with the channel, as in channel({})",
            name_of(network_, resource));
    }

    void read(const Footprint& footprint, Site site) {
        for (const SlotId slot : footprint.reads) reads_.try_emplace({Kind::variable, slot}, site);
        for (const ClockUse& use : footprint.compares) {
            reads_.try_emplace({Kind::clock, use.clock}, site);
        }
    }

    /// Sending a value reads it, unless the edge has just assigned it.
    void read_carried(const EdgeLabel& label, Site site) {
        for (const ChannelId channel : label.channels) {
            const SymbolId symbol = alphabet_.of_channel(channel);
            if (symbol == no_symbol) continue;
            for (const Carried& carried : alphabet_[symbol].carries) {
                if (std::ranges::binary_search(label.update.sure_writes, carried.slot)) continue;
                reads_.try_emplace({Kind::variable, carried.slot}, site);
            }
        }
    }

    bool carries(const EdgeLabel& label, SlotId slot) const {
        return std::ranges::all_of(label.channels, [&](ChannelId channel) {
            const SymbolId symbol = alphabet_.of_channel(channel);
            return symbol != no_symbol &&
                   std::ranges::any_of(alphabet_[symbol].carries, [&](const Carried& carried) {
                       return carried.slot == slot && !carried.written_by_receiver;
                   });
        });
    }

    const Network& network_;
    const Alphabet& alphabet_;
    std::map<Resource, Site> reads_;
    std::map<Resource, Site> writes_;
};

}  // namespace

std::optional<Diagnostic> dependence(const Network& network, const Alphabet& alphabet,
                                     const std::vector<Side>& sides, Side side) {
    Accesses accesses{network, alphabet};
    for (std::size_t p = 0; p < sides.size(); ++p) {
        if (sides[p] == side) {
            accesses.add_reads(network.processes[p]);
        } else {
            accesses.add_writes(network.processes[p]);
        }
    }
    return accesses.first_shared();
}

}  // namespace horolog
