// Binds the signals of the shutter to the channels of the model.
#include <horolog/systemc.hpp>

#include "shutter.hpp"

namespace {

struct Board {
    explicit Board(horolog::Wiring& wiring)
        : shutter{"shutter",
                  wiring.setting("fault", "none", {"early-close", "no-limit", "unlatched"})} {
        shutter.load(load);
        shutter.luminance(luminance);
        shutter.aperture(aperture);
        shutter.trigger(trigger);
        shutter.is_open(is_open);

        wiring.input_pulse("configure", load, luminance, aperture);
        wiring.input_pulse("shoot", trigger);
        wiring.output_rising("open", is_open);
        wiring.output_falling("close", is_open);
    }

    sc_core::sc_signal<bool> load, trigger, is_open;
    sc_core::sc_signal<sc_dt::sc_uint<4>> luminance;
    sc_core::sc_signal<sc_dt::sc_uint<3>> aperture;
    Shutter shutter;
};

}  // namespace

HOROLOG_IUT(Board)
