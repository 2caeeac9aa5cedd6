// One program as the whole IUT.
#pragma once

#include "sim/programs/program_host.hpp"

namespace horolog {

/// The seed comes from the run, and its settings become variables of the environment.
IutFactory program_iut(ProgramSpec spec, std::vector<std::string> outputs,
                       ProgramHost::Options options);

}  // namespace horolog
