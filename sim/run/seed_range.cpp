#include "sim/run/seed_range.hpp"

#include <fmt/format.h>

#include <deque>

#include "sim/bench/make_iut.hpp"
#include "sim/run/plans.hpp"

namespace horolog {
namespace {

struct Job {
    std::unique_ptr<RecordedRun> run;
    std::optional<Result> result;
};

std::string with_seed(const std::string& trace, std::uint64_t seed) {
    std::filesystem::path path = trace;
    return path.replace_filename(
        fmt::format("{}-{}{}", path.stem().string(), seed, path.extension().string()));
}

}  // namespace

void test_seeds(const Setup& setup, SeedRange seeds, std::size_t jobs, const RecordOptions& options,
                const std::function<void(const Result&)>& report) {
    setup.require_interface();
    const IutFactory iut = make_iut(setup);
    if (seeds.first != seeds.last) require_repeatable(setup.bench, jobs > 1);
    std::deque<Job> queue;
    std::vector<IsolatedRun*> running;
    std::uint64_t seed = seeds.first;
    for (bool more = true; more || !queue.empty();) {
        for (; more && running.size() < jobs; ++seed) {
            RecordOptions own = options;
            if (!own.trace.empty() && seeds.first != seeds.last)
                own.trace = with_seed(own.trace, seed);
            queue.push_back(
                {std::make_unique<RecordedRun>(setup, plan_test(setup, iut, seed), own)});
            running.push_back(&queue.back().run->process());
            more = seed != seeds.last && !IsolatedRun::is_interrupted();
        }

        IsolatedRun::wait_for(running);
        running.clear();
        for (Job& job : queue) {
            if (job.run) job.result = job.run->poll();
            if (job.result) job.run.reset();
            if (job.run) running.push_back(&job.run->process());
        }
        for (; !queue.empty() && queue.front().result; queue.pop_front()) {
            report(*queue.front().result);
            if (queue.front().result->outcome.cause == Cause::interrupted) {
                more = more && !IsolatedRun::is_interrupted();
            }
        }
    }
}

}  // namespace horolog
