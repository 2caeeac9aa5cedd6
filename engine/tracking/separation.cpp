#include "engine/tracking/separation.hpp"

#include <algorithm>

#include "engine/semantics/view.hpp"

namespace horolog {
namespace {

bool has_urgent(const Specification& specification, Direction direction) {
    return std::ranges::any_of(specification.alphabet.symbols(), [&](const Symbol& symbol) {
        return symbol.direction == direction &&
               specification.network.channels[symbol.channel].urgent;
    });
}

}  // namespace

bool iut_side_stands_alone(const Specification& specification) {
    // Whether an output stops time or blocks another step depends on the environment being ready.
    const bool receiver_gives_values =
        std::ranges::any_of(specification.alphabet.symbols(), [](const Symbol& symbol) {
            return std::ranges::any_of(symbol.carries, &Carried::written_by_receiver);
        });
    return !specification.partition.iut_dependence && !specification.network.has_priorities &&
           !has_urgent(specification, Direction::output) && !receiver_gives_values;
}

bool sides_are_independent(const Specification& specification) {
    if (!iut_side_stands_alone(specification) || specification.partition.environment_dependence ||
        has_urgent(specification, Direction::input)) {
        return false;
    }
    // A committed location on one side holds back the other side's own steps.
    const View environment{specification, Scope::environment};
    const View iut{specification, Scope::iut};
    return !environment.has_committed_locations() &&
           !(iut.has_committed_locations() && environment.has_hidden_steps());
}

}  // namespace horolog
