// `horolog tron`, the `tron` link and tron_main().
#pragma once

#include <string>
#include <vector>

namespace horolog::tron {

/// Takes the words after the program's name. Gives TRON's exit code, and never throws.
int run_command(const std::vector<std::string>& words);

}  // namespace horolog::tron
