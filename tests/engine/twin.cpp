#include "tests/engine/twin.hpp"

#include "engine/tracking/judge.hpp"
#include "models/uppaal/reader.hpp"

namespace horolog {

using reference::none;
using reference::Role;

Interface interface_of(const reference::Model& model) {
    Interface interface;
    for (const reference::Channel& channel : model.channels) {
        if (channel.role == Role::hidden) continue;
        Signature signature{channel.name};
        if (channel.carries != none) {
            signature.variables.push_back(reference::variable_name(channel.carries));
        }
        (channel.role == Role::input ? interface.inputs : interface.outputs).push_back(signature);
    }
    return interface;
}

Twin::Twin(const reference::Model& drawn, Duration grain_length)
    : grain{grain_length},
      closed{drawn},
      iut{iut_side(drawn)},
      specification{read_uppaal_text(xta_text(drawn), "random.xta"), interface_of(drawn),
                    drawn.grains * grain} {}

Tolerance Twin::tolerance(const reference::Trace& trace) const {
    return {trace.input_tolerance * grain, trace.output_tolerance * grain};
}

Event Twin::event(const reference::Stamped& stamped) const {
    Event made{
        .at = instant(stamped.at),
        .direction = stamped.label.role == Role::input ? Direction::input : Direction::output,
        .name = channel_name(model(), stamped.label),
        .order = stamped.racing  ? Order::racing
                 : stamped.first ? Order::first
                                 : Order::settled,
        .slack = stamped.slack * grain};
    if (stamped.label.value != none) made.values.push_back(stamped.label.value);
    return made;
}

Action Twin::action(const reference::Label& label) const {
    const Event made = event({0, label});
    return {specification.alphabet.find(made.name, made.direction), made.values};
}

reference::Label Twin::label(const Action& action) const {
    const std::string& name = specification.alphabet[action.symbol].name;
    reference::Label found{.channel = 0,
                           .element = name.ends_with("[1]") ? 1 : 0,
                           .value = action.values.empty() ? none : action.values[0]};
    while (channel_name(model(), found) != name) ++found.channel;
    found.role = model().channels[found.channel].role;
    return found;
}

Outcome Twin::check(const reference::Trace& trace) const {
    Judge judge{specification, tolerance(trace)};
    Duration slack{0};
    for (const reference::Stamped& stamped : trace.events) {
        if (judge.outcome()) break;
        slack = stamped.slack * grain;
        judge.observe(event(stamped));
    }
    judge.silence(instant(trace.end), slack);
    return judge.outcome().value_or(Outcome{});
}

std::string Twin::report(std::uint64_t seed, const reference::Trace& trace,
                         const Outcome& outcome) const {
    return "\nseed " + std::to_string(seed) + "\n" + xta_text(model()) + to_text(model(), trace) +
           "\n" + std::string{to_text(outcome.verdict)} + " at " +
           std::to_string(grains(outcome.at)) + ": " + outcome.reason;
}

}  // namespace horolog
