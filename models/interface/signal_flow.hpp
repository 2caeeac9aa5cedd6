// Which process uses which channel, variable and clock. The partition is derived from this graph,
// and `lint --dot` draws it.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "models/interface/alphabet.hpp"

namespace horolog {

struct Resource {
    enum class Kind : std::uint8_t { channel, variable, clock };
    Kind kind = Kind::channel;
    std::int32_t id = 0;

    auto operator<=>(const Resource&) const = default;
};

struct Use {
    Resource resource;
    std::int32_t process = 0;
    /// It sends, assigns or resets, as opposed to receiving or reading.
    bool writes = false;
    /// It happens only in an observable synchronisation.
    bool observable = false;

    auto operator<=>(const Use&) const = default;
};

/// Sorted. Variables and clocks that nothing changes are left out: they carry no signal.
std::vector<Use> signal_flow(const Network& network, const Alphabet& alphabet);

const std::string& name_of(const Network& network, Resource resource);

/// "variable 'n'".
std::string describe(const Network& network, Resource resource);

/// How each of the process's labels synchronises.
std::vector<Sync> label_syncs(const Process& process);

}  // namespace horolog
