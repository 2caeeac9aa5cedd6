// The shutter of a camera, as a SystemC module that knows nothing of horolog.
#pragma once

#include <algorithm>
#include <string>
#include <systemc>
#include <utility>

class Shutter : public sc_core::sc_module {
public:
    /// A rising edge of `load` takes the two settings.
    sc_core::sc_in<bool> load{"load"};
    sc_core::sc_in<sc_dt::sc_uint<4>> luminance{"luminance"};
    sc_core::sc_in<sc_dt::sc_uint<3>> aperture{"aperture"};
    /// A rising edge takes a picture, unless one is being taken.
    sc_core::sc_in<bool> trigger{"trigger"};
    sc_core::sc_out<bool> is_open{"is_open"};

    SC_HAS_PROCESS(Shutter);
    Shutter(const sc_core::sc_module_name& name, std::string fault)
        : sc_module{name}, fault_{std::move(fault)} {
        SC_METHOD(meter);
        sensitive << load.pos();
        dont_initialize();
        SC_THREAD(expose);
    }

private:
    static constexpr int shortest_us = 1'000;
    static constexpr int longest_us = 2'000'000;
    static constexpr int unlock_us = 800;

    void meter() {
        const int stops = 8 + aperture.read().to_int() - luminance.read().to_int();
        exposure_us_ = shortest_us << std::max(stops, 0);
        if (fault_ != "no-limit") exposure_us_ = std::min(exposure_us_, longest_us);
    }

    void expose() {
        // The blades need time to travel, so they are released a little before the end.
        const int lead_us = fault_ == "early-close" ? 101 : 100;
        while (true) {
            wait(trigger.posedge_event());
            const int latched_us = exposure_us_;
            wait(unlock_us, sc_core::SC_US);
            is_open.write(true);
            wait((fault_ == "unlatched" ? exposure_us_ : latched_us) - lead_us, sc_core::SC_US);
            is_open.write(false);
        }
    }

    std::string fault_;
    int exposure_us_ = shortest_us;
};
