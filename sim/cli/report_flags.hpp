// The flags that ask for reports.
#pragma once

#include "sim/cli/command.hpp"
#include "sim/reports/reports.hpp"

namespace horolog {

/// `own`, then --html, --junit, --vcd and --perfetto.
std::vector<Flag> with_report_flags(std::vector<Flag> own);

ReportFiles report_files(const Arguments& arguments);

}  // namespace horolog
