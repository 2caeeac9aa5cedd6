// Records of equal length, whose integers are all kept in the fewest bytes that the largest needs.
// Most models fit one or two bytes, so a record is compared in a few vector instructions. The
// largest 64-bit integer stands for infinity at every width.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/zones/bound.hpp"

namespace horolog::search {

/// `Value` is std::int32_t or Bound.
template <typename Value>
class PackedRecords {
public:
    explicit PackedRecords(std::size_t length, std::size_t width = 1);

    /// Makes `values` the probe. One that does not fit counts as the nearest that does, which no
    /// stored value other than infinity equals.
    void probe(const Value* values);
    bool probe_equals(std::uint32_t record) const;
    /// Value by value.
    bool probe_is_at_most(std::uint32_t record) const;
    bool probe_is_at_least(std::uint32_t record) const;

    /// Also makes it the probe. Widens all records if it has to.
    std::uint32_t add(const Value* values);
    /// A later record may get its number.
    void remove(std::uint32_t record) { unused_.push_back(record); }
    void read(std::uint32_t record, Value* values) const;

    std::size_t bytes() const { return chunks_.size() * (stride_ << chunk_bits_); }

private:
    std::byte* at(std::uint32_t record) const {
        return chunks_[record >> chunk_bits_].get() +
               (record & ((1U << chunk_bits_) - 1)) * stride_;
    }
    bool fits(const Value* values) const;
    void widen();

    std::size_t length_;
    std::size_t width_;
    /// Whole vectors. The padding is zero.
    std::size_t stride_;
    int chunk_bits_;
    std::uint32_t count_ = 0;
    std::vector<std::unique_ptr<std::byte[]>> chunks_;
    std::vector<std::uint32_t> unused_;
    std::vector<std::byte> probe_;
};

}  // namespace horolog::search
