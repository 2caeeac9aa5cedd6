// What the seeded property tests share: how many cases they run, and proof that the cases vary.
#pragma once

#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

namespace horolog {

/// HOROLOG_TEST_EFFORT multiplies the number of seeds, for a longer search than CI's.
inline std::uint64_t seeds(std::uint64_t usual) {
    const char* effort = std::getenv("HOROLOG_TEST_EFFORT");
    return effort == nullptr ? usual : usual * std::stoull(effort);
}

/// A property that holds because its cases are all alike proves little.
class Spread {
public:
    void count(const std::string& kind) { ++counts_[kind]; }

    void require(const std::map<std::string, int>& least) {
        for (const auto& [kind, count] : counts_) BOOST_TEST_MESSAGE(kind << ": " << count);
        for (const auto& [kind, count] : least) {
            BOOST_CHECK_MESSAGE(counts_[kind] >= count, "only " << counts_[kind] << " of " << kind);
        }
    }

private:
    std::map<std::string, int> counts_;
};

}  // namespace horolog
