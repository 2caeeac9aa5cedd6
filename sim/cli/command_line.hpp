// The program.
#pragma once

namespace horolog {

/// Gives the exit code.
int run_command_line(int argc, const char* const* argv);

}  // namespace horolog
