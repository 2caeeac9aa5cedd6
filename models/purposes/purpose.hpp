// A test purpose: one automaton that watches a specification's actions, and accepts or rejects.
#pragma once

#include "models/interface/specification.hpp"

namespace horolog {

enum class Fate : std::uint8_t { open, accepted, rejected };

struct Purpose {
    /// It has one process, each of whose edges has a channel.
    Network network;
    Duration unit;
    /// By channel. `no_symbol` stands for any action that no other edge takes.
    std::vector<SymbolId> symbols;
    /// By symbol: the slot that shows each of its values, or -1.
    std::vector<std::vector<SlotId>> slots;
    /// By location.
    std::vector<Fate> fates;

    const Process& automaton() const { return network.processes.front(); }
    /// The sum of its guards' bounds.
    Duration waiting_time() const;
};

/// Whether it is the path of an automaton, and not a sequence of actions.
bool names_purpose_file(const std::string& text);

/// Both throw InputError.
Purpose to_purpose(Network automaton, const Specification& specification);
/// "touch, dim, touch in 2s..4s, level(3) in ..1s".
Purpose parse_sequence(const std::string& text, const Specification& specification);

}  // namespace horolog
