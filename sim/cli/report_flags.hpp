// The flags that ask for reports.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/reports/reports.hpp"

namespace horolog {

/// `own`, then --html, --junit, --vcd and --perfetto.
std::vector<Flag> with_report_flags(std::vector<Flag> own);

ReportFiles report_files(const Arguments& arguments);

/// What a command has run, and its exit code.
struct Reportable {
    int code = 0;
    ReportSource source;
    /// Of a suite: the runs after the first.
    std::vector<ReportSource> further;
};

/// Makes sure that the reports can be written, calls `run`, and writes them. If it throws
/// InputError they show that, so that no earlier pass is left in their place.
int run_with_reports(const Setup& setup, const Arguments& arguments,
                     const std::function<Reportable(bool must_keep)>& run);

}  // namespace horolog
