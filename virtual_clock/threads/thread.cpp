// <horolog/thread.hpp> in terms of the scheduler. Constructors and destructors of globals run
// outside any virtual thread. There, mutexes, notifications and join() do nothing, and whatever
// needs time to pass is refused.
#include <horolog/thread.hpp>
#include <ostream>
#include <stdexcept>
#include <system_error>

#include "virtual_clock/threads/scheduler.hpp"

namespace horolog {

using threads::Scheduler;
using threads::Trouble;
using threads::Wait;

namespace {

Scheduler& scheduler_for(const char* operation) {
    if (Scheduler* scheduler = Scheduler::active()) return *scheduler;
    throw std::logic_error{std::string{operation} +
                           " works only in an IUT's constructor, handlers, timers and threads"};
}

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
    Scheduler& scheduler = scheduler_for("starting a horolog::thread");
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

thread::id this_thread::get_id() noexcept {
    Scheduler* scheduler = Scheduler::active();
    return thread::id{scheduler == nullptr ? ~threads::TaskId{0} : scheduler->current().id};
}

void this_thread::yield() noexcept {
    if (Scheduler* scheduler = Scheduler::active()) scheduler->block({.deadline = Instant{}});
}

void this_thread::sleep_for(detail::Timeout length) { sleep_until(detail::deadline_after(length)); }

void this_thread::sleep_until(detail::Deadline when) {
    scheduler_for("sleeping").block({.deadline = when.value});
}

Instant detail::deadline_after(Timeout length) noexcept {
    const Scheduler* scheduler = Scheduler::active();
    return threads::later(scheduler == nullptr ? Instant{} : scheduler->now(), length.value);
}

bool detail::Lock::acquire(Instant deadline) {
    Scheduler* scheduler = Scheduler::active();
    if (scheduler == nullptr) return true;
    scheduler->switch_point();
    threads::Task& self = scheduler->current();
    while (owner_ != 0 && !(recursive_ && owner_ == self.id)) {
        if (deadline <= scheduler->now()) return false;
        scheduler->block({.kind = Wait::Kind::mutex, .object = &owner_, .deadline = deadline});
    }
    owner_ = self.id;
    if (depth_++ == 0) ++self.mutexes_held;
    return true;
}

void detail::Lock::release() {
    Scheduler* scheduler = Scheduler::active();
    if (scheduler == nullptr) return;
    threads::Task& self = scheduler->current();
    if (owner_ != self.id) {
        scheduler->halt(Trouble::crash, self.label + " unlocked a mutex that it does not hold");
    }
    if (--depth_ > 0) return;
    owner_ = 0;
    --self.mutexes_held;
    scheduler->wake_one(&owner_);
}

void detail::Lock::unlock() {
    release();
    if (Scheduler* scheduler = Scheduler::active()) scheduler->switch_point();
}

void condition_variable::notify_one() noexcept {
    if (Scheduler* scheduler = Scheduler::active()) {
        scheduler->wake_one(this);
        scheduler->switch_point();
    }
}

void condition_variable::notify_all() noexcept {
    if (Scheduler* scheduler = Scheduler::active()) {
        scheduler->wake_all(this);
        scheduler->switch_point();
    }
}

std::cv_status condition_variable::wait_until(std::unique_lock<mutex>& lock,
                                              detail::Deadline when) {
    Scheduler& scheduler = scheduler_for("waiting on a condition variable");
    if (!lock.owns_lock()) {
        scheduler.halt(Trouble::crash, scheduler.current().label + " waits without its mutex");
    }
    // A notifier that does not take the mutex can slip in here, and its wake-up is lost.
    scheduler.switch_point();
    lock.mutex()->release();
    scheduler.block({.object = this, .deadline = when.value});
    const bool expired = when.value <= scheduler.now();
    lock.mutex()->lock();
    return expired ? std::cv_status::timeout : std::cv_status::no_timeout;
}

}  // namespace horolog
