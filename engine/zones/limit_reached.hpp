// No state is ever dropped to save room or time: at a limit, the run ends inconclusive.
#pragma once

#include <stdexcept>

namespace horolog {

class LimitReached : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace horolog
