// The command that runs a program in virtual time with no model.
#include <cstdlib>

#include "models/interface/time_text.hpp"
#include "sim/cli/command.hpp"
#include "sim/programs/date_text.hpp"
#include "sim/programs/free_run.hpp"

namespace horolog {
namespace {

/// Every other code may be the program's.
constexpr int exit_exec_failed = 125;

programs::Launch launch_of(const Arguments& arguments) {
    if (arguments.command.empty()) {
        throw InputError{{}, "there is no command to run", "write horolog exec -- COMMAND..."};
    }
    programs::Launch launch{arguments.command};
    for (const std::string& entry : arguments.all("--env")) {
        const std::size_t equals = entry.find('=');
        if (entry.empty() || equals == 0) {
            throw InputError{{}, "--env takes NAME or NAME=VALUE, not '" + entry + "'"};
        }
        if (equals != std::string::npos) {
            launch.environment[entry.substr(0, equals)] = entry.substr(equals + 1);
        } else if (const char* ours = std::getenv(entry.c_str())) {
            launch.environment[entry] = ours;
        }
    }
    return launch;
}

int exec(const Arguments& arguments) {
    programs::SupervisorOptions options{arguments.number("--seed").value_or(0)};
    if (arguments.has("--start-date")) {
        options.start_date = parse_date(arguments.text("--start-date"), {});
    }
    if (arguments.has("--watchdog")) {
        options.watchdog = parse_duration(arguments.text("--watchdog"), {});
    }
    try {
        return run_freely(launch_of(arguments), std::move(options));
    } catch (const programs::SupervisorError& error) {
        throw InputError{{}, error.what()};
    }
}

}  // namespace

Command exec_command() {
    return {.name = "exec",
            .summary = "Runs any program in virtual time, with no model",
            .example = "horolog exec -- sh -c 'sleep 3600; date'",
            .flags = {{"--seed", "N", "Fixes random numbers and the order of threads (0)"},
                      {"--start-date", "D", "What the clock shows at first, in UTC (2025-01-01)"},
                      {"--env", "NAME[=VALUE]", "Sets a variable, or passes ours on", true},
                      {"--watchdog", "T", "Stops a thread that spins this long; 0 never (10s)"}},
            .run = exec,
            .takes_command = true,
            .failure_code = exit_exec_failed};
}

}  // namespace horolog
