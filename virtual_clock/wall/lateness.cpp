#include "virtual_clock/wall/lateness.hpp"

namespace horolog {

void LatenessHistogram::add(Duration sample) {
    Duration step{1};
    while (sample > step * 1000) step *= 10;
    ++counts_[(sample + step - Duration{1}) / step * step];
    ++total_;
}

Lateness LatenessHistogram::summary() const {
    return {percentile(50), percentile(99), percentile(100)};
}

Duration LatenessHistogram::percentile(std::uint64_t percent) const {
    std::uint64_t seen = 0;
    for (const auto& [sample, count] : counts_) {
        seen += count;
        if (seen * 100 >= total_ * percent) return sample;
    }
    return Duration{0};
}

}  // namespace horolog
