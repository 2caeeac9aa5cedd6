// Decides which task runs next, and knows nothing of how tasks are run or stopped.
//
// Tasks run in rounds. A round holds all that could run when it began, in an order that the seed
// picks, so no task starves. A task that wakes only gets another try: it may block again.
#pragma once

#include <poll.h>

#include <cstdint>
#include <deque>
#include <horolog/random.hpp>
#include <horolog/time.hpp>
#include <map>
#include <optional>
#include <vector>

namespace horolog::programs {

/// Numbered in order of creation, unlike thread ids, which may differ between runs.
using TaskId = std::uint64_t;

/// Something that tasks wait for and that no descriptor shows.
enum class Topic : std::uint8_t {
    none,
    /// A process has ended, stopped or gone on.
    child,
    /// A stopped process may go on.
    continuation,
    /// Any task has run. This serves for whatever can only be found out by trying.
    progress,
};

/// A task wakes at the first of these, or by wake().
struct Wait {
    Instant deadline = Instant::max();
    /// They must stay open while the task waits.
    std::vector<pollfd> descriptors;
    Topic topic = Topic::none;
};

class Scheduler {
public:
    explicit Scheduler(std::uint64_t seed) : order_{seed, "program threads"} {}

    /// For a task that is new or has just run: it joins the next round.
    void enqueue(TaskId task) { arrivals_.push_back(task); }
    /// For a task that has just run.
    void block(TaskId task, Wait wait) { blocked_.emplace(task, std::move(wait)); }

    /// Does nothing unless the task is blocked.
    void wake(TaskId task);
    /// Makes a blocked or queued task the very next.
    void hurry(TaskId task);
    void forget(TaskId task);

    /// Wakes those that wait for the topic, when the next round begins.
    void announce(Topic topic) { announced_ |= bit(topic); }

    /// Takes the next task out of the queue. Empty if all are blocked at `now`.
    std::optional<TaskId> next(Instant now);

    Instant next_deadline() const;
    bool has_waiter(Topic topic) const;
    bool is_blocked(TaskId task) const { return blocked_.contains(task); }

    /// Waits on the wall clock for any descriptor that a task waits for.
    bool await_descriptors(int milliseconds);

private:
    static unsigned bit(Topic topic) { return 1U << static_cast<unsigned>(topic); }
    void begin_round(Instant now);

    Random order_;
    std::deque<TaskId> round_;
    std::vector<TaskId> arrivals_;
    std::map<TaskId, Wait> blocked_;
    unsigned announced_ = 0;
    std::vector<pollfd> polled_;
};

}  // namespace horolog::programs
