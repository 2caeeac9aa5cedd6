// Seeded randomness that gives the same numbers in every build, which the standard library's
// distributions do not. Recorded runs depend on these sequences, so they never change.
#pragma once

#include <cstdint>
#include <string_view>

namespace horolog {

/// A SplitMix64 generator. Each consumer names its own stream, so that none disturbs another.
class Random {
public:
    Random(std::uint64_t seed, std::string_view stream) : state_{seed} {
        for (const char letter : stream) state_ = next() ^ static_cast<unsigned char>(letter);
    }

    /// An independent stream for `key`. This one does not advance.
    Random split(std::uint64_t key) const {
        Random child = *this;
        child.state_ = child.next() ^ key;
        child.state_ = child.next();
        return child;
    }

    std::uint64_t next() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    /// From 0 to `count` - 1. `count` must be positive.
    std::uint64_t below(std::uint64_t count) {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * count) >> 64);
    }

    /// Both ends are included.
    std::int64_t between(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(below(static_cast<std::uint64_t>(high - low) + 1));
    }

    bool one_in(std::uint64_t count) { return below(count) == 0; }

private:
    std::uint64_t state_;
};

}  // namespace horolog
