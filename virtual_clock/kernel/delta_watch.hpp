// Notices SystemC processes that trigger each other for ever without letting time pass.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace horolog {

inline constexpr std::uint64_t max_deltas_per_instant = 1'000'000;

/// Build it after the Kernel and before the run. It cannot see a loop within one delta cycle.
class DeltaWatch {
public:
    /// `report` is called once, from a process, with a sentence that names those still active.
    explicit DeltaWatch(std::function<void(const std::string&)> report);
    ~DeltaWatch();

private:
    class Hook;
    std::unique_ptr<Hook> hook_;
};

}  // namespace horolog
