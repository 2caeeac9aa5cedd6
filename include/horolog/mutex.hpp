// Mutexes and condition variables for the threads of <horolog/thread.hpp>. Each name here stands in
// for the one in std, and works with std::lock_guard, std::unique_lock and std::scoped_lock.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <horolog/iut.hpp>
#include <memory>
#include <mutex>
#include <stop_token>
#include <utility>

namespace horolog {

class condition_variable;

namespace detail {

Instant deadline_after(Timeout length) noexcept;

/// Needs neither construction at run time nor a run, so a mutex can be a global.
class Lock {
public:
    constexpr explicit Lock(bool recursive) noexcept : recursive_{recursive} {}
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

    void lock() { acquire(Instant::max()); }
    bool try_lock() { return acquire(Instant{}); }
    void unlock();

protected:
    bool acquire(Instant deadline);

private:
    friend class horolog::condition_variable;
    /// Unlocks with no switch to another thread.
    void release();

    std::uint64_t owner_ = 0;
    std::uint32_t depth_ = 0;
    bool recursive_;
};

class TimedLock : public Lock {
public:
    using Lock::Lock;
    bool try_lock_for(Timeout length) { return acquire(deadline_after(length)); }
    bool try_lock_until(Deadline when) { return acquire(when.value); }
};

}  // namespace detail

class mutex : public detail::Lock {
public:
    constexpr mutex() noexcept : Lock{false} {}
};

class recursive_mutex : public detail::Lock {
public:
    constexpr recursive_mutex() noexcept : Lock{true} {}
};

class timed_mutex : public detail::TimedLock {
public:
    constexpr timed_mutex() noexcept : TimedLock{false} {}
};

class recursive_timed_mutex : public detail::TimedLock {
public:
    constexpr recursive_timed_mutex() noexcept : TimedLock{true} {}
};

/// It never wakes without cause. The seed picks whom notify_one() wakes.
class condition_variable {
public:
    constexpr condition_variable() noexcept = default;
    condition_variable(const condition_variable&) = delete;
    condition_variable& operator=(const condition_variable&) = delete;

    void notify_one() noexcept;
    void notify_all() noexcept;

    void wait(std::unique_lock<mutex>& lock) { wait_until(lock, Instant::max()); }
    std::cv_status wait_until(std::unique_lock<mutex>& lock, detail::Deadline when);
    std::cv_status wait_for(std::unique_lock<mutex>& lock, detail::Timeout length) {
        return wait_until(lock, detail::deadline_after(length));
    }

    template <class Predicate>
    void wait(std::unique_lock<mutex>& lock, Predicate ready) {
        while (!ready()) wait(lock);
    }

    template <class Predicate>
    bool wait_until(std::unique_lock<mutex>& lock, detail::Deadline when, Predicate ready) {
        while (!ready()) {
            if (wait_until(lock, when) == std::cv_status::timeout) return ready();
        }
        return true;
    }

    template <class Predicate>
    bool wait_for(std::unique_lock<mutex>& lock, detail::Timeout length, Predicate ready) {
        return wait_until(lock, detail::deadline_after(length), std::move(ready));
    }
};

class condition_variable_any {
public:
    condition_variable_any() = default;
    condition_variable_any(const condition_variable_any&) = delete;
    condition_variable_any& operator=(const condition_variable_any&) = delete;

    void notify_one() noexcept;
    void notify_all() noexcept;

    template <class Lock>
    void wait(Lock& lock) {
        wait_until(lock, Instant::max());
    }

    template <class Lock>
    std::cv_status wait_until(Lock& lock, detail::Deadline when) {
        return wait_once(lock, {}, when);
    }

    template <class Lock>
    std::cv_status wait_for(Lock& lock, detail::Timeout length) {
        return wait_until(lock, detail::deadline_after(length));
    }

    template <class Lock, class Predicate>
    void wait(Lock& lock, Predicate ready) {
        while (!ready()) wait(lock);
    }

    template <class Lock, class Predicate>
    bool wait_until(Lock& lock, detail::Deadline when, Predicate ready) {
        return wait_until(lock, {}, when, std::move(ready));
    }

    template <class Lock, class Predicate>
    bool wait_for(Lock& lock, detail::Timeout length, Predicate ready) {
        return wait_until(lock, {}, detail::deadline_after(length), std::move(ready));
    }

    template <class Lock, class Predicate>
    bool wait(Lock& lock, const std::stop_token& stop, Predicate ready) {
        return wait_until(lock, stop, Instant::max(), std::move(ready));
    }

    template <class Lock, class Predicate>
    bool wait_until(Lock& lock, const std::stop_token& stop, detail::Deadline when,
                    Predicate ready) {
        const std::stop_callback on_stop{stop, [this] { notify_all(); }};
        while (!ready()) {
            if (wait_once(lock, stop, when) == std::cv_status::timeout) return ready();
        }
        return true;
    }

    template <class Lock, class Predicate>
    bool wait_for(Lock& lock, const std::stop_token& stop, detail::Timeout length,
                  Predicate ready) {
        return wait_until(lock, stop, detail::deadline_after(length), std::move(ready));
    }

private:
    struct State {
        /// Held from before the user's lock is released until the wait has begun.
        mutex gate;
        condition_variable changed;
    };

    /// A stop that was requested earlier counts as a timeout.
    template <class Lock>
    std::cv_status wait_once(Lock& lock, const std::stop_token& stop, detail::Deadline when) {
        const std::shared_ptr<State> state = state_;
        std::unique_lock gate{state->gate};
        if (stop.stop_requested()) return std::cv_status::timeout;
        lock.unlock();
        const std::cv_status status = state->changed.wait_until(gate, when);
        gate.unlock();
        lock.lock();
        return status;
    }

    /// Shared, since the standard lets this object go as soon as its waiters are notified.
    std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace horolog
