// Threads on the virtual clock, for an IUT that is built from a Port. Each name here stands in for
// the one in std, and works with std::lock_guard, std::unique_lock and std::scoped_lock.
//
// One thread runs at a time, and takes no time. At each synchronising operation the seed picks
// which runs next. Time moves when all are blocked. They share one thread of the operating system,
// and so its thread_local variables.
#pragma once

#include <compare>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <horolog/iut.hpp>
#include <iosfwd>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>
#include <utility>

namespace horolog {

/// Counts from the start of the run.
struct steady_clock : VirtualClock {
    using rep = duration::rep;
    using period = duration::period;
    using time_point = std::chrono::time_point<steady_clock>;
    static constexpr bool is_steady = true;
    static time_point now() noexcept;
};

class thread {
public:
    class id {
    public:
        constexpr id() noexcept = default;
        constexpr explicit id(std::uint64_t number) noexcept : number_{number} {}
        constexpr std::uint64_t number() const noexcept { return number_; }
        friend auto operator<=>(id, id) = default;
        friend std::ostream& operator<<(std::ostream& out, id which);

    private:
        std::uint64_t number_ = 0;
    };

    thread() noexcept = default;

    template <class Function, class... Arguments>
    requires std::invocable<std::decay_t<Function>, std::decay_t<Arguments>...>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a thread is not invocable
    explicit thread(Function&& function, Arguments&&... arguments)
        : thread{std::string{}, std::forward<Function>(function),
                 std::forward<Arguments>(arguments)...} {}

    /// Reports of deadlocks and crashes use `name`.
    template <class Function, class... Arguments>
    requires std::invocable<std::decay_t<Function>, std::decay_t<Arguments>...> thread(
        const std::string& name, Function&& function, Arguments&&... arguments) {
        using Call = std::tuple<std::decay_t<Function>, std::decay_t<Arguments>...>;
        start(name, [call = std::make_shared<Call>(std::forward<Function>(function),
                                                   std::forward<Arguments>(arguments)...)] {
            std::apply([](auto&... parts) { std::invoke(std::move(parts)...); }, *call);
        });
    }

    thread(thread&& other) noexcept : id_{std::exchange(other.id_, {})} {}
    thread& operator=(thread&& other) noexcept;
    /// Destroying a joinable thread is a crash, as in std, but not once the run has ended.
    ~thread();

    bool joinable() const noexcept { return id_ != id{}; }
    id get_id() const noexcept { return id_; }
    void join();
    void detach();
    void swap(thread& other) noexcept { std::swap(id_, other.id_); }

private:
    void start(const std::string& name, std::function<void()> body);

    id id_;
};

namespace this_thread {
thread::id get_id() noexcept;
void yield() noexcept;
void sleep_for(detail::Timeout length);
void sleep_until(detail::Deadline when);
}  // namespace this_thread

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

}  // namespace detail

class mutex : public detail::Lock {
public:
    constexpr mutex() noexcept : Lock{false} {}
};

class recursive_mutex : public detail::Lock {
public:
    constexpr recursive_mutex() noexcept : Lock{true} {}
};

class timed_mutex : public detail::Lock {
public:
    constexpr timed_mutex() noexcept : Lock{false} {}
    bool try_lock_for(detail::Timeout length) { return acquire(detail::deadline_after(length)); }
    bool try_lock_until(detail::Deadline when) { return acquire(when.value); }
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

}  // namespace horolog

template <>
struct std::hash<horolog::thread::id> {
    std::size_t operator()(horolog::thread::id which) const noexcept { return which.number(); }
};
