// Runs a campaign's shards as a Slurm job array, in a folder that the nodes share with us.
#pragma once

#include "sim/campaign/runner.hpp"

namespace horolog {

/// `command` is what runs one shard, once it is told which and where to write. The shards' runs are
/// announced, and merged into the campaign's file. Gives the exit code.
int run_on_slurm(const Setup& setup, const CampaignOptions& options, std::uint64_t shards,
                 const std::vector<std::string>& command);

}  // namespace horolog
