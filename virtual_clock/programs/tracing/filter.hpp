// The seccomp filter that stops a program at the calls that we handle. All others cost nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace horolog::programs {

/// Stops the call `number` if the bits `mask` of its argument equal `value`, so always by default.
struct Trap {
    long number = 0;
    unsigned argument = 0;
    std::uint64_t mask = 0;
    std::uint64_t value = 0;
};

class Filter {
public:
    /// Throws SupervisorError.
    explicit Filter(std::span<const Trap> traps);

    /// Applies it to the calling process and all that it starts. Says whether it could.
    bool install() const;

private:
    std::unique_ptr<void, void (*)(void*)> context_;
};

/// Such as "futex".
std::string call_name(long number);

}  // namespace horolog::programs
