// <horolog/mutex.hpp> in terms of the scheduler. Outside any virtual thread, where constructors of
// globals run, mutexes and notifications do nothing.
#include <horolog/mutex.hpp>

#include "virtual_clock/threads/scheduler.hpp"

namespace horolog {

using threads::Scheduler;
using threads::Trouble;
using threads::Wait;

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
    Scheduler& scheduler = Scheduler::required_for("waiting on a condition variable");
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

void condition_variable_any::notify_one() noexcept {
    const std::shared_ptr<State> state = state_;
    const std::lock_guard gate{state->gate};
    state->changed.notify_one();
}

void condition_variable_any::notify_all() noexcept {
    const std::shared_ptr<State> state = state_;
    const std::lock_guard gate{state->gate};
    state->changed.notify_all();
}

}  // namespace horolog
