// Tests an in-process IUT from a test case of your own, in any test framework:
//
//     const horolog::TestResult result =
//         horolog::test({.target = "light.xml", .interface = "light.trn", .seed = 7},
//                       horolog::implementation<Light>());
//     BOOST_TEST(result.verdict == horolog::Verdict::pass, result.report);
//
// Each run happens in a child process. So the IUT starts fresh and cannot take the test program
// down, and what it does to captured variables is not seen afterwards.
#pragma once

#include <cstdint>
#include <horolog/iut.hpp>
#include <horolog/time.hpp>
#include <horolog/verdict.hpp>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace horolog {

/// Each has the meaning of the flag of `horolog test`. Later versions add members only at the end.
struct TestOptions {
    /// A model, a bench file, or a folder that holds horolog.toml.
    std::string target{};
    std::string interface {};
    std::vector<std::string> inputs{};
    std::vector<std::string> outputs{};
    std::optional<Duration> unit{};
    std::optional<Duration> duration{};
    std::optional<std::uint64_t> seed{};
    std::string trace{};
    std::map<std::string, std::string> set{};
    std::map<std::string, std::string> iut_set{};
    /// Any other top-level key of a bench file, such as {"strategy", "eager"}.
    std::map<std::string, std::string> options{};
};

struct TestResult {
    Verdict verdict = Verdict::inconclusive;
    std::uint64_t seed = 0;
    std::uint64_t inputs = 0;
    std::uint64_t outputs = 0;
    Instant end;
    std::string reason;
    std::string digest;
    /// Where the run is recorded, if it is.
    std::string trace;
    /// What `horolog test` would print.
    std::string report;
};

/// Bad input throws std::runtime_error, with the file and line in its text.
TestResult test(const TestOptions& options, const Implementation& iut);

/// As `horolog replay`.
TestResult replay(const std::string& trace, const Implementation& iut);

}  // namespace horolog
