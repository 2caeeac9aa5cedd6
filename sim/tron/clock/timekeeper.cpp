#include "sim/tron/clock/timekeeper.hpp"

#include <utility>

#include "models/source/input_error.hpp"

namespace horolog::tron {

using namespace std::chrono_literals;

Timekeeper::ThreadId Timekeeper::add_thread() {
    threads_.emplace(++last_thread_, Thread{});
    return last_thread_;
}

void Timekeeper::remove_thread(ThreadId id) {
    if (const std::int32_t condition = threads_.at(id).condition; condition != 0) {
        std::erase(conditions_.at(condition), id);
        --mutexes_.at(threads_.at(id).mutex).sleepers;
    }
    for (auto& [number, mutex] : mutexes_) {
        std::erase(mutex.queue, id);
        if (mutex.owner == id) pass_on(mutex);
    }
    threads_.erase(id);
}

bool Timekeeper::holds_time(ThreadId id) const {
    const Thread& thread = threads_.at(id);
    return thread.is_active && !thread.is_blocked;
}

void Timekeeper::handle(ThreadId id, const Request& request) {
    const std::int32_t object = request.arguments[0];
    switch (request.operation) {
        case Operation::deactivate:
        case Operation::activate:
            threads_.at(id).is_active = request.operation == Operation::activate;
            return reply_(id, clock_ok);
        case Operation::new_mutex: return reply_(id, mutexes_.try_emplace(new_id()).first->first);
        case Operation::new_condition:
            return reply_(id, conditions_.try_emplace(new_id()).first->first);
        case Operation::destroy_mutex:
        case Operation::destroy_condition: return destroy(request);
        case Operation::lock: return lock(id, object);
        case Operation::unlock: return reply_(id, unlock(id, object));
        case Operation::wait:
        case Operation::wait_until:
        case Operation::wait_for: return wait(id, request);
        case Operation::wake_one: return wake_waiters(object, false);
        case Operation::wake_all: return wake_waiters(object, true);
        case Operation::get_time:
            reply_(id, static_cast<std::int32_t>(now_ / 1s));
            return reply_(id, static_cast<std::int32_t>((now_ % 1s).count()));
        case Operation::quit: break;
    }
}

std::int32_t Timekeeper::new_id() {
    if (mutexes_.size() + conditions_.size() >= most_objects) {
        throw InputError{{},
                         "the clock's threads are over the limit of " +
                             std::to_string(most_objects) + " mutexes and conditions"};
    }
    do {
        last_id_ = last_id_ == INT32_MAX ? 1 : last_id_ + 1;
    } while (mutexes_.contains(last_id_) || conditions_.contains(last_id_));
    return last_id_;
}

/// There is no reply to refuse with, so what is still in use stays.
void Timekeeper::destroy(const Request& request) {
    const std::int32_t id = request.arguments[0];
    if (request.operation == Operation::destroy_condition) {
        if (conditions_.contains(id) && conditions_[id].empty()) conditions_.erase(id);
    } else if (mutexes_.contains(id) && !mutexes_[id].owner && mutexes_[id].sleepers == 0) {
        mutexes_.erase(id);
    }
}

void Timekeeper::lock(ThreadId id, std::int32_t mutex_id) {
    const auto found = mutexes_.find(mutex_id);
    if (found == mutexes_.end()) return reply_(id, clock_invalid);
    Mutex& mutex = found->second;
    if (mutex.owner == id) {
        ++mutex.depth;
        return reply_(id, clock_ok);
    }
    Thread& thread = threads_.at(id);
    thread.is_blocked = true;
    thread.depth = 1;
    thread.code = clock_ok;
    mutex.queue.push_back(id);
    if (!mutex.owner) pass_on(mutex);
}

ClockCode Timekeeper::unlock(ThreadId id, std::int32_t mutex_id) {
    const auto found = mutexes_.find(mutex_id);
    if (found == mutexes_.end()) return clock_invalid;
    if (found->second.owner != id) return clock_error;
    if (--found->second.depth == 0) pass_on(found->second);
    return clock_ok;
}

void Timekeeper::pass_on(Mutex& mutex) {
    mutex.owner.reset();
    if (mutex.queue.empty()) return;
    mutex.owner = mutex.queue.front();
    mutex.queue.erase(mutex.queue.begin());
    Thread& thread = threads_.at(*mutex.owner);
    mutex.depth = thread.depth;
    thread.is_blocked = false;
    reply_(*mutex.owner, thread.code);
}

void Timekeeper::wait(ThreadId id, const Request& request) {
    const auto [condition, mutex_id, seconds, microseconds] = request.arguments;
    if (!conditions_.contains(condition) || !mutexes_.contains(mutex_id))
        return reply_(id, clock_invalid);
    Mutex& mutex = mutexes_[mutex_id];
    if (mutex.owner != id) return reply_(id, clock_error);

    Thread& thread = threads_.at(id);
    if (request.operation != Operation::wait) {
        const Time origin = request.operation == Operation::wait_for ? now_ : Time{0};
        const Time deadline = origin + seconds * 1s + Time{microseconds};
        // The tester waits for the present, to let the others finish it.
        if (deadline <= now_ && !thread.is_tester) return reply_(id, clock_timed_out);
        // No reply could tell a later time.
        if (deadline < INT32_MAX * 1s) thread.deadline = std::max(deadline, now_);
    }
    thread.is_blocked = true;
    thread.condition = condition;
    thread.mutex = mutex_id;
    thread.depth = mutex.depth;
    conditions_[condition].push_back(id);
    ++mutex.sleepers;
    pass_on(mutex);
}

void Timekeeper::wake(ThreadId id, ClockCode code) {
    Thread& thread = threads_.at(id);
    std::erase(conditions_.at(std::exchange(thread.condition, 0)), id);
    thread.deadline.reset();
    thread.code = code;
    Mutex& mutex = mutexes_.at(thread.mutex);
    --mutex.sleepers;
    mutex.queue.push_back(id);
    if (!mutex.owner) pass_on(mutex);
}

void Timekeeper::wake_waiters(std::int32_t condition, bool all) {
    const auto found = conditions_.find(condition);
    while (found != conditions_.end() && !found->second.empty()) {
        wake(found->second.front(), clock_ok);
        if (!all) return;
    }
}

std::optional<Timekeeper::ThreadId> Timekeeper::next_timeout() const {
    std::optional<ThreadId> first;
    std::pair<Time, bool> best;
    for (const auto& [id, thread] : threads_) {
        if (thread.is_active && !thread.is_blocked) return std::nullopt;
        if (!thread.deadline) continue;
        if (const std::pair rank{*thread.deadline, thread.is_tester}; !first || rank < best) {
            first = id;
            best = rank;
        }
    }
    return first;
}

void Timekeeper::advance() {
    const ThreadId id = next_timeout().value();
    now_ = *threads_.at(id).deadline;
    wake(id, clock_timed_out);
}

}  // namespace horolog::tron
