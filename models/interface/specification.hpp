// A network together with what makes it a specification: its interface, its sides and its unit.
#pragma once

#include <horolog/time.hpp>
#include <utility>

#include "models/interface/partition.hpp"

namespace horolog {

struct Specification {
    Specification(Network model, const Interface& interface, Duration model_unit)
        : network{std::move(model)},
          alphabet{network, interface},
          partition{horolog::partition(network, alphabet)},
          unit{model_unit} {}

    Network network;
    Alphabet alphabet;
    Partition partition;
    Duration unit;
};

}  // namespace horolog
