// Tests a range of seeds, several at a time.
#pragma once

#include <functional>

#include "sim/campaign/campaign.hpp"
#include "sim/run/recorded_run.hpp"

namespace horolog {

/// Reports the results in the order of their seeds. With several seeds, a chosen trace gets each
/// seed added to its name. After an interruption no further run starts.
void test_seeds(const Setup& setup, SeedRange seeds, std::size_t jobs, const RecordOptions& options,
                const std::function<void(const Result&)>& report);

}  // namespace horolog
