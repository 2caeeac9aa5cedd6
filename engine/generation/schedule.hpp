// Turns a run into a test. The times of a run's steps are bound only by differences, so all their
// possible values form one zone, with a clock for each step. Windows are read off that zone.
#pragma once

#include "engine/generation/prices.hpp"
#include "engine/search/path.hpp"
#include "engine/testers/linear_test.hpp"

namespace horolog::generation {

class Schedule {
public:
    /// Longer runs, and those with stopwatches, keep the times that they came with.
    static constexpr std::size_t most_stages = 600;

    /// The run has its earliest times, which keep strict bounds by `tick`. It must outlive this.
    Schedule(Semantics& semantics, const search::Run& run, Duration tick);

    bool has_windows() const { return times_.has_value(); }

    void expect_early_outputs();
    /// Narrows the times to those at which the waiting costs least.
    void make_cheapest(const Prices& prices);
    /// Of the first so many stages, the step of the last one excepted.
    Cost cost(Prices& prices, std::size_t stages) const;

    LinearTest test() const;

    /// The same test with each input in turn at the end of its window, then with all of them there
    /// if
    /// no output has a window,
    /// and with all at the start if they are not. The name of each says which.
    std::vector<LinearTest> boundary_variants() const;

private:
    bool add_stage(Semantics& semantics, int stage, std::vector<Reset>& origins, Duration tick);
    Zone with_late_outputs() const;
    Instant time_of(int stage, const Zone* times) const;
    std::vector<Gap> window_of(std::size_t step, const Zone& times, bool with_latest) const;
    LinearTest test_at(const Zone* times) const;

    const search::Run& run_;
    const Alphabet& alphabet_;
    /// Stages count from 1 here, and 0 is the start. These are the start and the events.
    std::vector<int> observed_{0};
    /// By step, from 0: what the run so far allows. Empty for an input.
    std::vector<std::vector<Gap>> output_windows_;
    std::optional<Zone> times_;
    /// Before costs narrowed them.
    std::optional<Zone> all_times_;
};

}  // namespace horolog::generation
