// A set of coverage items, by their numbers.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace horolog {

struct Coverage {
    static constexpr std::size_t word_bits = 32;
    static std::size_t words_for(std::size_t items) { return (items + word_bits - 1) / word_bits; }
    static std::uint32_t bit_of(std::size_t item) { return 1U << item % word_bits; }

    /// Those that are missing at the end are 0.
    std::vector<std::uint32_t> words;

    bool has(std::size_t item) const {
        return item / word_bits < words.size() && (words[item / word_bits] & bit_of(item)) != 0;
    }

    void add(std::size_t item) {
        if (words.size() <= item / word_bits) words.resize(item / word_bits + 1);
        words[item / word_bits] |= bit_of(item);
    }

    void add(const Coverage& other) {
        if (words.size() < other.words.size()) words.resize(other.words.size());
        for (std::size_t i = 0; i < other.words.size(); ++i) words[i] |= other.words[i];
    }

    std::size_t size() const {
        std::size_t count = 0;
        for (const std::uint32_t word : words) count += std::popcount(word);
        return count;
    }
};

}  // namespace horolog
