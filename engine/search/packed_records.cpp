#include "engine/search/packed_records.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

namespace horolog::search {
namespace {

constexpr std::size_t vector_bytes = 16;
constexpr std::size_t chunk_bytes = 256 << 10;
constexpr std::int64_t infinity = std::numeric_limits<std::int64_t>::max();

std::int64_t raw(std::int32_t value) { return value; }
std::int64_t raw(Bound bound) { return std::bit_cast<std::int64_t>(bound); }
void restore(std::int64_t from, std::int32_t& value) { value = static_cast<std::int32_t>(from); }
void restore(std::int64_t from, Bound& bound) { bound = std::bit_cast<Bound>(from); }

template <typename Work>
auto at_width(std::size_t width, Work work) {
    switch (width) {
        case 1: return work(std::int8_t{});
        case 2: return work(std::int16_t{});
        case 4: return work(std::int32_t{});
        default: return work(std::int64_t{});
    }
}

template <typename Narrow>
bool none_greater(const std::byte* first, const std::byte* second, std::size_t bytes) {
    using Vector [[gnu::vector_size(vector_bytes)]] = Narrow;
    for (std::size_t at = 0; at < bytes; at += vector_bytes) {
        Vector left;
        Vector right;
        std::memcpy(&left, first + at, vector_bytes);
        std::memcpy(&right, second + at, vector_bytes);
        const auto greater = std::bit_cast<std::array<std::uint64_t, 2>>(left > right);
        if ((greater[0] | greater[1]) != 0) return false;
    }
    return true;
}

}  // namespace

template <typename Value>
PackedRecords<Value>::PackedRecords(std::size_t length, std::size_t width)
    : length_{length},
      width_{width},
      stride_{(length * width + vector_bytes - 1) / vector_bytes * vector_bytes},
      chunk_bits_{static_cast<int>(std::bit_width(chunk_bytes / 2 / stride_))},
      probe_(stride_) {}

template <typename Value>
void PackedRecords<Value>::probe(const Value* values) {
    at_width(width_, [values, into = probe_.data(), length = length_]<typename Narrow>(Narrow) {
        using Limits = std::numeric_limits<Narrow>;
        for (std::size_t i = 0; i < length; ++i) {
            const auto narrow = static_cast<Narrow>(std::max<std::int64_t>(
                std::min<std::int64_t>(raw(values[i]), Limits::max()), Limits::min()));
            std::memcpy(into + i * sizeof narrow, &narrow, sizeof narrow);
        }
    });
}

template <typename Value>
bool PackedRecords<Value>::fits(const Value* values) const {
    const std::int64_t most = infinity >> (64 - 8 * width_);
    return std::all_of(values, values + length_, [most](Value value) {
        return raw(value) == infinity || (-most <= raw(value) && raw(value) < most);
    });
}

template <typename Value>
bool PackedRecords<Value>::probe_equals(std::uint32_t record) const {
    return std::memcmp(probe_.data(), at(record), stride_) == 0;
}

template <typename Value>
bool PackedRecords<Value>::probe_is_at_most(std::uint32_t record) const {
    return at_width(width_, [&]<typename Narrow>(Narrow) {
        return none_greater<Narrow>(probe_.data(), at(record), stride_);
    });
}

template <typename Value>
bool PackedRecords<Value>::probe_is_at_least(std::uint32_t record) const {
    return at_width(width_, [&]<typename Narrow>(Narrow) {
        return none_greater<Narrow>(at(record), probe_.data(), stride_);
    });
}

template <typename Value>
std::uint32_t PackedRecords<Value>::add(const Value* values) {
    while (width_ < sizeof(std::int64_t) && !fits(values)) widen();
    probe(values);
    std::uint32_t record = count_;
    if (!unused_.empty()) {
        record = unused_.back();
        unused_.pop_back();
    } else if (count_++ >> chunk_bits_ == chunks_.size()) {
        chunks_.push_back(std::make_unique_for_overwrite<std::byte[]>(stride_ << chunk_bits_));
    }
    std::ranges::copy(probe_, at(record));
    return record;
}

template <typename Value>
void PackedRecords<Value>::read(std::uint32_t record, Value* values) const {
    at_width(width_, [values, from = at(record), length = length_]<typename Narrow>(Narrow narrow) {
        for (std::size_t i = 0; i < length; ++i) {
            std::memcpy(&narrow, from + i * sizeof narrow, sizeof narrow);
            restore(narrow == std::numeric_limits<Narrow>::max() ? infinity : narrow, values[i]);
        }
    });
}

template <typename Value>
void PackedRecords<Value>::widen() {
    PackedRecords wider{length_, width_ * 2};
    std::vector<Value> values(length_);
    for (std::uint32_t record = 0; record < count_; ++record) {
        read(record, values.data());
        wider.add(values.data());
        if ((record + 1) >> chunk_bits_ != record >> chunk_bits_) {
            chunks_[record >> chunk_bits_].reset();
        }
    }
    wider.unused_ = std::move(unused_);
    *this = std::move(wider);
}

template class PackedRecords<std::int32_t>;
template class PackedRecords<Bound>;

}  // namespace horolog::search
