// Where the supervised programs are.
#pragma once

#include "tests/end_to_end/needs.hpp"

namespace horolog::testing {

inline std::string script(const std::string& name) {
    return source_dir() / "tests/programs/fixtures" / name;
}

inline std::string built(const std::string& name) {
    return build_dir() / "tests/programs/fixtures" / name;
}

}  // namespace horolog::testing
