// A fresh SystemC simulation context. The standard allows one simulation a process; this is the
// only place that steps outside it.
#pragma once

#include <memory>
#include <systemc>

namespace horolog {

/// Is the current context while it lives. Its time resolution is 1 ns, and it reports on stderr.
class Context {
public:
    Context();
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    const sc_core::sc_simcontext* operator->() const { return context_.get(); }

    /// Whether the context that it displaced is bound to another resolution. If that one is still
    /// free to choose, it is given 1 ns.
    bool has_foreign_times() const;

private:
    sc_core::sc_simcontext* outer_ = sc_core::sc_curr_simcontext;
    sc_core::sc_report_handler_proc outer_handler_ = sc_core::sc_report_handler::get_handler();
    std::unique_ptr<sc_core::sc_simcontext> context_ = std::make_unique<sc_core::sc_simcontext>();
};

}  // namespace horolog
