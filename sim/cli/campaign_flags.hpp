// The flags that make a test a campaign.
#pragma once

#include "sim/campaign/runner.hpp"
#include "sim/cli/command.hpp"

namespace horolog {

/// --seed, --seeds and --jobs.
std::vector<Flag> seed_flags();
/// Those, and the rest that `test` takes.
std::vector<Flag> campaign_flags();

std::optional<SeedRange> seeds_of(const Arguments& arguments);
std::size_t jobs_of(const Arguments& arguments);
std::optional<Duration> time_of(const Arguments& arguments, const std::string& flag);

/// Ctrl-C ends a run inconclusive, with its trace whole.
void catch_interrupts();

struct Tested {
    int code = 0;
    /// The campaign's file, or the trace of the only run. Empty if neither is kept.
    std::string path;
    /// Of the only run.
    std::optional<Result> result;
    std::string shrunk;
};

/// Runs one test or many, as the flags say. `must_keep` keeps that file even after a pass.
Tested test_as_asked(const Setup& setup, const Arguments& arguments, bool must_keep);

}  // namespace horolog
