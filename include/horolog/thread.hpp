// Threads on the virtual clock, for an IUT that is built from a Port. Each name here stands in for
// the one in std. The mutexes and condition variables of <horolog/mutex.hpp> come with it.
//
// One thread runs at a time, and takes no time. At each synchronising operation the seed picks
// which runs next. Time moves when all are blocked. They share one thread of the operating system,
// so thread_local variables are their own only in a library that horolog loads.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <horolog/iut.hpp>
#include <horolog/mutex.hpp>
#include <iosfwd>
#include <memory>
#include <stop_token>
#include <string>
#include <tuple>
#include <utility>

namespace horolog {

namespace detail {

template <class Function, class... Arguments>
concept Runnable = std::invocable<std::decay_t<Function>, std::decay_t<Arguments>...>;

template <class Function, class... Arguments>
concept Stoppable =
    Runnable<Function, Arguments...> || Runnable<Function, std::stop_token, Arguments...>;

}  // namespace detail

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
    requires detail::Runnable<Function, Arguments...>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a thread is not invocable
    explicit thread(Function&& function, Arguments&&... arguments)
        : thread{std::string{}, std::forward<Function>(function),
                 std::forward<Arguments>(arguments)...} {}

    /// Reports of deadlocks and crashes use `name`.
    template <class Function, class... Arguments>
    requires detail::Runnable<Function, Arguments...> thread(const std::string& name,
                                                             Function&& function,
                                                             Arguments&&... arguments) {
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

/// Asks its thread to stop, and joins it, when it is destroyed.
class jthread {
public:
    using id = thread::id;

    jthread() noexcept = default;

    template <class Function, class... Arguments>
    requires detail::Stoppable<Function, Arguments...>
    // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): a jthread is not invocable
    explicit jthread(Function&& function, Arguments&&... arguments)
        : jthread{std::string{}, std::forward<Function>(function),
                  std::forward<Arguments>(arguments)...} {}

    template <class Function, class... Arguments>
    requires detail::Stoppable<Function, Arguments...> jthread(const std::string& name,
                                                               Function&& function,
                                                               Arguments&&... arguments)
        : stop_{std::stop_source{}} {
        if constexpr (detail::Runnable<Function, std::stop_token, Arguments...>) {
            thread_ = thread{name, std::forward<Function>(function), stop_.get_token(),
                             std::forward<Arguments>(arguments)...};
        } else {
            thread_ = thread{name, std::forward<Function>(function),
                             std::forward<Arguments>(arguments)...};
        }
    }

    jthread(jthread&& other) noexcept = default;
    jthread& operator=(jthread&& other) noexcept;
    ~jthread();  // NOLINT(bugprone-exception-escape): it terminates, as the standard one does

    bool joinable() const noexcept { return thread_.joinable(); }
    id get_id() const noexcept { return thread_.get_id(); }
    void join() { thread_.join(); }
    void detach() { thread_.detach(); }
    void swap(jthread& other) noexcept;

    std::stop_source get_stop_source() noexcept { return stop_; }
    std::stop_token get_stop_token() const noexcept { return stop_.get_token(); }
    bool request_stop() noexcept { return stop_.request_stop(); }

private:
    std::stop_source stop_{std::nostopstate};
    thread thread_;
};

}  // namespace horolog

template <>
struct std::hash<horolog::thread::id> {
    std::size_t operator()(horolog::thread::id which) const noexcept { return which.number(); }
};
