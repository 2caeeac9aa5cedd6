#include "virtual_clock/kernel/context.hpp"

#include <iostream>

namespace horolog {
namespace {

/// SystemC prints its messages on stdout, which is for results.
void report_on_stderr(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
    const sc_core::sc_actions display = sc_core::SC_DISPLAY;
    if ((actions & display) != 0) std::cerr << sc_core::sc_report_compose_message(report) << '\n';
    sc_core::sc_report_handler::default_handler(report, actions & ~display);
}

void make_current(sc_core::sc_simcontext* context) {
    sc_core::sc_curr_simcontext = sc_core::sc_default_global_context = context;
}

}  // namespace

Context::Context() {
    make_current(context_.get());
    sc_core::sc_report_handler::set_handler(report_on_stderr);
    // The default of 1 ps would end time after 213 days.
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
}

Context::~Context() {
    context_.reset();
    sc_core::sc_report_handler::set_handler(outer_handler_);
    make_current(outer_);
}

bool Context::has_foreign_times() const {
    if (outer_ == nullptr) return false;
    make_current(outer_);
    bool foreign = false;
    // SystemC tells whether a time has been made only by refusing this.
    try {
        sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    } catch (const sc_core::sc_report&) {
        foreign = sc_core::sc_time{1, sc_core::SC_SEC}.value() != 1'000'000'000;
    }
    make_current(context_.get());
    return foreign;
}

}  // namespace horolog
