// A scratch folder with small models whose answers can be worked out by hand.
#pragma once

#include "tests/end_to_end/command.hpp"

namespace horolog::testing {

/// `echo.xta`: `ping(v)` is answered by `pong(v + Add)` between Low and High ms later. The user
/// waits for the answer, and accepts it only while Deaf is 0. `echo.toml` tests it against itself.
class Echo : public Scratch {
public:
    Echo() {
        write("echo.xta", R"(const int Low = 2; const int High = 5;
const int Add = 0; const int Deaf = 0; const int Mute = 0;
chan ping, pong; int v, w;
process User() {
    state Idle, Waiting; init Idle;
    trans Idle -> Waiting { select n : int[0, 3]; guard !Mute; sync ping!; assign v = n; },
          Waiting -> Idle { guard !Deaf; sync pong?; };
}
process Device() {
    clock x; int kept;
    state Idle, Busy { x <= High }; init Idle;
    trans Idle -> Busy { sync ping?; assign x = 0, kept = v; },
          Busy -> Idle { guard x >= Low; sync pong!; assign w = kept + Add; };
}
system User, Device;
)");
        write("echo.trn", "input ping(v);\noutput pong(w);\nprecision 1000;\ntimeout 500;\n");
        write("echo.toml", R"(model = "echo.xta"
interface = "echo.trn"
[iut]
model = "echo.xta"
)");
    }

    /// Runs horolog with arguments that are split as a shell would.
    Run run(const std::string& arguments) const { return shell("horolog " + arguments); }
};

}  // namespace horolog::testing
