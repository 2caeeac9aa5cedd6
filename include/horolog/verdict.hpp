// How a test ends.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string_view>

namespace horolog {

/// Each value is also the exit code of the program.
enum class Verdict : std::uint8_t {
    pass = 0,
    /// The IUT is to blame.
    fail = 1,
    /// Nobody can be blamed.
    inconclusive = 3,
};

std::string_view to_text(Verdict verdict);
std::ostream& operator<<(std::ostream& stream, Verdict verdict);

}  // namespace horolog
