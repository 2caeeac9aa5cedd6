// `test --suite`.
#pragma once

#include "sim/cli/report_flags.hpp"

namespace horolog {

inline const Flag suite_flag{"--suite", "F", "Runs the tests of a stored suite"};

/// Runs the suite as the flags say. `must_keep` keeps the traces of passes too.
Reportable test_suite(Setup& setup, const Arguments& arguments, bool must_keep);

}  // namespace horolog
