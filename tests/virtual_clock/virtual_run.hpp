// Runs a function as a virtual thread named "main", with no tester.
#pragma once

#include <horolog/thread.hpp>
#include <optional>
#include <set>
#include <string>

#include "virtual_clock/threads/scheduler.hpp"

namespace horolog::testing {

struct Ending {
    bool finished = false;
    std::optional<threads::Trouble> trouble;
    std::string what;
};

inline Ending run_virtually(const std::function<void()>& body, std::uint64_t seed = 1) {
    Ending ending;
    Kernel kernel{seed};
    threads::Scheduler scheduler{kernel, seed,
                                 [&](threads::Trouble trouble, const std::string& what) {
                                     ending = {false, trouble, what};
                                 }};
    scheduler.start("main", [&] {
        body();
        ending.finished = true;
    });
    kernel.run();
    return ending;
}

using Results = std::set<std::string>;

/// All that `body` returns over many seeds, or what kept it from returning.
inline Results results_of(const std::function<std::string()>& body) {
    Results results;
    for (std::uint64_t seed = 1; seed <= 100; ++seed) {
        std::string result = "blocked";
        const Ending ending = run_virtually([&] { result = body(); }, seed);
        results.insert(ending.trouble ? ending.what : result);
    }
    return results;
}

/// The virtual time in whole milliseconds, such as "3ms".
inline std::string stamp() {
    return std::to_string(steady_clock::now().time_since_epoch() / std::chrono::milliseconds{1}) +
           "ms";
}

}  // namespace horolog::testing

/// Over all seeds, `body` gives exactly the results that follow.
#define CHECK_RESULTS(body, ...) \
    BOOST_TEST(results_of(body) == (Results{__VA_ARGS__}), boost::test_tools::per_element())
