// What tells one campaign from another, and the failures that earlier ones have left.
#pragma once

#include "sim/bench/setup.hpp"
#include "sim/campaign/campaign_file.hpp"

namespace horolog {

/// For a campaign file at `path`.
CampaignHeader campaign_header(const Setup& setup, SeedRange seeds, Shard shard,
                               const std::string& path);

/// Under the output folder.
std::string campaign_path(const Setup& setup, SeedRange seeds, Shard shard);

/// The seeds of the model's failing traces in the output folder, in order.
std::vector<std::uint64_t> saved_failures(const Setup& setup);

}  // namespace horolog
