// <horolog/thread.hpp> in terms of the scheduler. Constructors and destructors of globals run
// outside any virtual thread. There, join() does nothing, and whatever needs time to pass is
// refused.
#include <horolog/thread.hpp>
#include <ostream>
#include <system_error>

#include "virtual_clock/threads/scheduler.hpp"

namespace horolog {

using threads::Scheduler;
using threads::Trouble;
using threads::Wait;

namespace {

void require_joinable(const thread& which) {
    if (which.joinable()) return;
    throw std::system_error{std::make_error_code(std::errc::invalid_argument),
                            "the thread is not joinable"};
}

}  // namespace

steady_clock::time_point steady_clock::now() noexcept {
    Scheduler* scheduler = Scheduler::active();
    if (scheduler == nullptr) return {};
    // Polling the clock would never end, as it does not move while a thread runs.
    scheduler->count_step();
    return time_point{scheduler->now().time_since_epoch()};
}

std::ostream& operator<<(std::ostream& out, thread::id which) { return out << which.number(); }

void thread::start(const std::string& name, std::function<void()> body) {
    Scheduler& scheduler = Scheduler::required_for("starting a horolog::thread");
    id_ = id{scheduler.start(name.empty() ? name : "thread '" + name + "'", std::move(body))};
    scheduler.switch_point();
}

thread& thread::operator=(thread&& other) noexcept {
    thread replaced{std::move(other)};
    swap(replaced);
    return *this;
}

thread::~thread() {
    Scheduler* scheduler = Scheduler::active();
    if (!joinable() || scheduler == nullptr) return;
    // Its data is about to be destroyed too.
    if (scheduler->is_closing()) {
        scheduler->freeze(id_.number());
        return;
    }
    // With std::thread the program would end here, even while an exception passes through.
    scheduler->halt(Trouble::crash,
                    scheduler->current().label + " destroyed a thread that was still joinable" +
                        (std::uncaught_exceptions() > 0 ? ", while it was throwing" : ""));
}

void thread::join() {
    require_joinable(*this);
    if (Scheduler* scheduler = Scheduler::active()) {
        scheduler->switch_point();
        if (scheduler->is_alive(id_.number())) {
            scheduler->block({.kind = Wait::Kind::join, .joined = id_.number()});
        }
    }
    id_ = {};
}

void thread::detach() {
    require_joinable(*this);
    id_ = {};
}

jthread& jthread::operator=(jthread&& other) noexcept {
    jthread replaced{std::move(other)};
    swap(replaced);
    return *this;
}

// NOLINTNEXTLINE(bugprone-exception-escape): join() throws only for a thread that is not joinable
jthread::~jthread() {  // NOLINT(bugprone-exception-escape)
    if (!joinable()) return;
    request_stop();
    join();
}

void jthread::swap(jthread& other) noexcept {
    stop_.swap(other.stop_);
    thread_.swap(other.thread_);
}

thread::id this_thread::get_id() noexcept {
    Scheduler* scheduler = Scheduler::active();
    return thread::id{scheduler == nullptr ? ~threads::TaskId{0} : scheduler->current().id};
}

void this_thread::yield() noexcept {
    if (Scheduler* scheduler = Scheduler::active()) scheduler->block({.deadline = Instant{}});
}

void this_thread::sleep_for(detail::Timeout length) { sleep_until(detail::deadline_after(length)); }

void this_thread::sleep_until(detail::Deadline when) {
    Scheduler::required_for("sleeping").block({.kind = Wait::Kind::sleep, .deadline = when.value});
}

}  // namespace horolog
