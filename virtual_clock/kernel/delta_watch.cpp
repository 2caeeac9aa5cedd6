#include "virtual_clock/kernel/delta_watch.hpp"

#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <fmt/core.h>

#include <set>
#include <systemc>
#include <utility>
#include <vector>

namespace horolog {
namespace {

/// For how many delta cycles past the limit the active processes are collected.
constexpr std::uint64_t deltas_sampled = 100;

/// A trace file is the only thing that SystemC calls in every delta cycle without being kept busy
/// by it. These two templates fill in the many ways to trace a value, which are never called.
template <class Base, class... Values>
struct Untraced : Base {};

template <class Base, class Value, class... Rest>
struct Untraced<Base, Value, Rest...> : Untraced<Base, Rest...> {
    using Untraced<Base, Rest...>::trace;
    void trace(const Value& /*value*/, const std::string& /*name*/) override {}
};

template <class... Values>
struct UntracedWithWidth : sc_core::sc_trace_file {};

template <class Value, class... Rest>
struct UntracedWithWidth<Value, Rest...> : UntracedWithWidth<Rest...> {
    using UntracedWithWidth<Rest...>::trace;
    void trace(const Value& /*value*/, const std::string& /*name*/, int /*width*/) override {}
};

using EmptyTraceFile =
    Untraced<UntracedWithWidth<unsigned char, unsigned short, unsigned int, unsigned long, char,
                               short, int, long, sc_dt::int64, sc_dt::uint64>,
             sc_core::sc_event, sc_core::sc_time, bool, sc_dt::sc_bit, sc_dt::sc_logic, float,
             double, sc_dt::sc_int_base, sc_dt::sc_uint_base, sc_dt::sc_signed, sc_dt::sc_unsigned,
             sc_dt::sc_fxval, sc_dt::sc_fxval_fast, sc_dt::sc_fxnum, sc_dt::sc_fxnum_fast,
             sc_dt::sc_bv_base, sc_dt::sc_lv_base>;

/// SystemC has no public way to ask whether a process is about to run.
struct ProcessAccess : sc_core::sc_process_b {
    static bool is_queued(const sc_process_b& process) {
        return (process.*&ProcessAccess::is_runnable)();
    }
};

void collect_queued(const std::vector<sc_core::sc_object*>& objects, std::set<std::string>& names) {
    for (const sc_core::sc_object* object : objects) {
        const auto* process = dynamic_cast<const sc_core::sc_process_b*>(object);
        if (process != nullptr && ProcessAccess::is_queued(*process) &&
            !std::string_view{object->basename()}.starts_with("horolog_")) {
            names.emplace(object->name());
        }
        collect_queued(object->get_child_objects(), names);
    }
}

}  // namespace

class DeltaWatch::Hook final : public EmptyTraceFile {
public:
    explicit Hook(std::function<void(const std::string&)> report) : report_{std::move(report)} {
        sc_core::sc_spawn_options options;
        options.spawn_method();
        options.dont_initialize();
        options.set_sensitivity(&probe_);
        sc_core::sc_spawn([this] { sample(); }, sc_core::sc_gen_unique_name("horolog"), &options);
        sc_core::sc_get_curr_simcontext()->add_trace_file(this);
    }
    ~Hook() override { sc_core::sc_get_curr_simcontext()->remove_trace_file(this); }

private:
    using EmptyTraceFile::trace;
    void trace(const unsigned int& /*value*/, const std::string& /*name*/,
               const char** /*literals*/) override {}
    void write_comment(const std::string& /*comment*/) override {}
    void set_time_unit(double /*count*/, sc_core::sc_time_unit /*unit*/) override {}

    void cycle(bool /*is_delta*/) override {
        // The event that is notified last triggers first, so the probe finds the others queued.
        if (samples_ < deltas_sampled &&
            sc_core::sc_delta_count_at_current_time() > max_deltas_per_instant) {
            probe_.notify(sc_core::SC_ZERO_TIME);
        }
    }

    void sample() {
        collect_queued(sc_core::sc_get_top_level_objects(), active_);
        if (++samples_ < deltas_sampled) return;
        std::string names;
        for (const std::string& name : active_) {
            names += fmt::format("{}process '{}'", names.empty() ? "" : ", ", name);
        }
        report_(fmt::format("{} ran for over {} delta cycles without letting time pass",
                            names.empty() ? "the module" : names, max_deltas_per_instant));
    }

    std::function<void(const std::string&)> report_;
    sc_core::sc_event probe_;
    std::uint64_t samples_ = 0;
    std::set<std::string> active_;
};

DeltaWatch::DeltaWatch(std::function<void(const std::string&)> report)
    : hook_{std::make_unique<Hook>(std::move(report))} {}

DeltaWatch::~DeltaWatch() = default;

}  // namespace horolog
