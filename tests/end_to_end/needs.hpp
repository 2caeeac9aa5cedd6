// What a test needs of the machine to run at all.
#pragma once

#include <boost/test/unit_test.hpp>
#include <iostream>
#include <string>

#include "tests/end_to_end/command.hpp"

namespace horolog::testing {

/// Debian's own, as a version manager's wrapper would take longer to start than most tests run.
inline const std::string python = "/usr/bin/python3";

/// A decorator that skips a test, and says why, unless the shell command succeeds.
inline auto only_if(const std::string& command, const std::string& otherwise) {
    return boost::unit_test::precondition([=](boost::unit_test::test_unit_id test) {
        boost::test_tools::assertion_result is_met{Scratch{}.shell(command).code == 0};
        is_met.message() << otherwise;
        if (!is_met) {
            std::cout
                << "skipped "
                << boost::unit_test::framework::get(test, boost::unit_test::TUT_ANY).full_name()
                << ": " << otherwise << '\n';
        }
        return is_met;
    });
}

inline auto needs(const std::string& program, const std::string& package) {
    return only_if("command -v '" + program + "'", "it needs the package " + package);
}

inline auto needs_python() { return needs(python, "python3"); }

inline auto needs_namespaces() {
    return only_if("unshare --map-root-user --pid --net --fork --mount-proc true",
                   "this machine forbids namespaces");
}

}  // namespace horolog::testing
