// Results go to stdout, and everything else to stderr.
#pragma once

#include <string_view>

#include "models/source/input_error.hpp"

namespace horolog {

void log_warning(const Diagnostic& warning);
void log_error(const Diagnostic& error);

/// Throws InputError if stdout cannot take it.
void print_result(std::string_view text);

}  // namespace horolog
