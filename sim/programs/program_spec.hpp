// What to start, when an IUT or a server that it needs is an ordinary program.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace horolog {

struct ProgramSpec {
    std::vector<std::string> command;
    /// Empty means ours.
    std::string directory;
    /// Added to the repeatable environment.
    std::map<std::string, std::string> environment;
    /// How much faster than virtual time its clocks run, in parts per million.
    double drift_ppm = 0;
    /// If not, it is a background server: it takes no inputs, and its stdout goes to the log.
    bool speaks_lines = true;
    /// Unless this is empty, time zero waits until it has printed this line.
    std::string ready;
};

}  // namespace horolog
