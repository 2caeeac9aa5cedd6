// A set of the items that a suite is to cover. Sets that are combined have the same capacity.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace horolog::generation {

class Marks {
public:
    Marks() = default;
    explicit Marks(std::size_t capacity) : words_((capacity + 63) / 64) {}

    bool operator[](std::size_t item) const { return (words_[item / 64] >> item % 64 & 1) != 0; }
    void set(std::size_t item) { words_[item / 64] |= std::uint64_t{1} << item % 64; }

    std::size_t bytes() const { return words_.size() * sizeof(std::uint64_t); }
    std::size_t count() const {
        std::size_t sum = 0;
        for (const std::uint64_t word : words_) sum += std::popcount(word);
        return sum;
    }

    bool is_subset_of(const Marks& other) const {
        for (std::size_t i = 0; i < words_.size(); ++i) {
            if ((words_[i] & ~other.words_[i]) != 0) return false;
        }
        return true;
    }

    Marks& operator|=(const Marks& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
        return *this;
    }
    Marks& operator&=(const Marks& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) words_[i] &= other.words_[i];
        return *this;
    }
    friend Marks operator&(Marks first, const Marks& second) { return first &= second; }
    friend Marks operator-(Marks first, const Marks& second) {
        for (std::size_t i = 0; i < first.words_.size(); ++i) first.words_[i] &= ~second.words_[i];
        return first;
    }

private:
    std::vector<std::uint64_t> words_;
};

}  // namespace horolog::generation
