// Suites as files: JSON Lines, with a header and then one test a line. Errors throw InputError.
#pragma once

#include <string>
#include <vector>

#include "engine/testers/linear_test.hpp"
#include "models/interface/specification.hpp"

namespace horolog {

inline constexpr int suite_version = 1;

void write_suite(const std::string& path, const Specification& specification,
                 const std::vector<LinearTest>& tests);

/// Checks the steps against the interface, and warns if the suite was made from another model.
std::vector<LinearTest> read_suite(const std::string& path, const Specification& specification);

}  // namespace horolog
