// The state of the virtual clock: its time, threads, mutexes and conditions. It knows no socket.
// Time moves only when every active thread is blocked, and then one wait times out at a time.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/tron/clock/protocol.hpp"

namespace horolog::tron {

class Timekeeper {
public:
    using ThreadId = std::uint64_t;
    using Time = std::chrono::microseconds;
    /// Takes one word of a reply. It must not call back.
    using Reply = std::function<void(ThreadId, std::int32_t)>;

    static constexpr std::size_t most_objects = 1'000'000;

    explicit Timekeeper(Reply reply) : reply_{std::move(reply)} {}

    Time now() const { return now_; }

    /// It is active and runs.
    ThreadId add_thread();
    void set_tester(ThreadId thread) { threads_.at(thread).is_tester = true; }
    /// Its mutexes pass on.
    void remove_thread(ThreadId id);

    bool is_blocked(ThreadId thread) const { return threads_.at(thread).is_blocked; }
    bool holds_time(ThreadId id) const;

    /// From a thread that is not blocked; not `quit`. Throws InputError past the limit on objects.
    void handle(ThreadId id, const Request& request);

    bool can_advance() const { return next_timeout().has_value(); }
    void advance();

private:
    struct Thread {
        bool is_active = true;
        bool is_blocked = false;
        bool is_tester = false;
        /// While it is blocked: what it waits on, what it needs back, and what it will be told.
        std::int32_t condition = 0;
        std::int32_t mutex = 0;
        std::uint64_t depth = 0;
        ClockCode code = clock_ok;
        std::optional<Time> deadline;
    };

    struct Mutex {
        std::optional<ThreadId> owner;
        std::uint64_t depth = 0;
        std::vector<ThreadId> queue;
        /// The threads that have given it up to wait on a condition.
        std::size_t sleepers = 0;
    };

    std::int32_t new_id();
    void lock(ThreadId id, std::int32_t mutex_id);
    ClockCode unlock(ThreadId id, std::int32_t mutex_id);
    void wait(ThreadId id, const Request& request);
    void wake(ThreadId id, ClockCode code);
    void wake_waiters(std::int32_t condition, bool all);
    void destroy(const Request& request);
    void pass_on(Mutex& mutex);
    std::optional<ThreadId> next_timeout() const;

    Reply reply_;
    Time now_{0};
    ThreadId last_thread_ = 0;
    std::int32_t last_id_ = 0;
    std::map<ThreadId, Thread> threads_;
    std::map<std::int32_t, Mutex> mutexes_;
    std::map<std::int32_t, std::vector<ThreadId>> conditions_;
};

}  // namespace horolog::tron
