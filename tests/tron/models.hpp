// The models that these tests share, and a scratch folder that holds them.
#pragma once

#include <fmt/core.h>

#include "tests/end_to_end/command.hpp"

namespace horolog::testing {

/// Shows the value of a press, and goes off, each within the bounds. It takes no press meanwhile.
inline std::string lamp_model(int least, int most) {
    return fmt::format(R"(chan press, level, off; int value, shown = 4;
process Lamp() {{
    clock x; int wanted;
    state Idle, Warming {{x <= {1}}}, Lit {{x <= {1}}}; init Idle;
    trans Idle -> Warming {{ sync press?; assign wanted = value, x = 0; }},
          Warming -> Lit {{ guard x >= {0}; sync level!; assign shown = wanted, x = 0; }},
          Lit -> Idle {{ guard x >= {0}; sync off!; }};
}}
process User() {{
    state Ready, Waiting; init Ready;
    trans Ready -> Waiting {{ select v : int[1, 9]; sync press!; assign value = v; }},
          Waiting -> Waiting {{ sync level?; }}, Waiting -> Ready {{ sync off?; }};
}}
system User, Lamp;)",
                       least, most);
}

/// Two processes with one clock each, x for the IUT and y for its environment.
inline std::string two_sides(const std::string& iut, const std::string& environment) {
    return fmt::format(
        "chan i, a, b; int v;\nprocess Iut() {{ clock x; {} }}\n"
        "process Env() {{ clock y; {} }}\nsystem Env, Iut;",
        iut, environment);
}

struct TronScratch : Scratch {
    TronScratch() {
        write("lamp.xta", lamp_model(3, 6));
        write("lamp.trn",
              "input press(value); output level(shown), off(); precision 10000; timeout 500;");
        write("m.trn", "input i(); output a(), b(); precision 1000; timeout 100;");
    }

    /// Plays a script in virtual time. `flags` end with TraceAdapter's own.
    Run play(const std::string& model, const std::string& script,
             const std::string& flags = "-- m.trn") const {
        write("m.xta", model);
        write("script", script);
        return shell("tron -X 1 -Q log -I TraceAdapter m.xta " + flags + " < script");
    }
};

}  // namespace horolog::testing

/// Checks the exit code and one piece of the output.
#define EXPECT_RUN(expression, exit_code, text)                                             \
    do {                                                                                    \
        const ::horolog::testing::Run run_ = (expression);                                  \
        BOOST_TEST((run_.code == (exit_code) && run_.says(text)),                           \
                   "wanted " << (exit_code) << " and '" << (text) << "', got " << run_.code \
                             << ":\n"                                                       \
                             << run_.out << run_.err);                                      \
    } while (false)
