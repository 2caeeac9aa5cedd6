// Gives the Verilog receiver a clock, and binds its ports to channels.
#include <Vreceiver.h>

#include <horolog/systemc.hpp>

namespace {

/// Verilator would otherwise start a pool of real threads.
struct OneThread {
    OneThread() { Verilated::threadContextp()->threads(1); }
};

struct Board : OneThread {
    explicit Board(horolog::Wiring& wiring)
        : clock{"clock", wiring.drifted({18'500, sc_core::SC_NS})} {
        receiver.clk(clock);
        receiver.line(line);
        receiver.data(data);
        receiver.valid(valid);

        wiring.input_level("line", line);
        wiring.output_rising("received", valid, data);
    }

    sc_core::sc_clock clock;
    sc_core::sc_signal<bool> line, valid;
    sc_core::sc_signal<std::uint32_t> data;
    Vreceiver receiver{"receiver"};
};

}  // namespace

HOROLOG_IUT(Board)
