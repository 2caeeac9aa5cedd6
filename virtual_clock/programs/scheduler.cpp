#include "virtual_clock/programs/scheduler.hpp"

#include <algorithm>
#include <cerrno>

#include "virtual_clock/programs/descriptor.hpp"

namespace horolog::programs {

void Scheduler::wake(TaskId task) {
    if (blocked_.erase(task) > 0) arrivals_.push_back(task);
}

void Scheduler::hurry(TaskId task) {
    if (blocked_.erase(task) + std::erase(round_, task) + std::erase(arrivals_, task) > 0) {
        round_.push_front(task);
    }
}

void Scheduler::forget(TaskId task) {
    blocked_.erase(task);
    std::erase(round_, task);
    std::erase(arrivals_, task);
}

std::optional<TaskId> Scheduler::next(Instant now) {
    if (round_.empty()) begin_round(now);
    if (round_.empty()) return std::nullopt;
    const TaskId task = round_.front();
    round_.pop_front();
    return task;
}

void Scheduler::begin_round(Instant now) {
    await_descriptors(0);
    auto answer = polled_.begin();
    for (auto entry = blocked_.begin(); entry != blocked_.end();) {
        const Wait& wait = entry->second;
        const auto answers_end = answer + static_cast<std::ptrdiff_t>(wait.descriptors.size());
        const bool wakes = wait.deadline <= now || (announced_ & bit(wait.topic)) != 0 ||
                           std::any_of(answer, answers_end, [](pollfd one) { return one.revents; });
        answer = answers_end;
        if (wakes) arrivals_.push_back(entry->first);
        entry = wakes ? blocked_.erase(entry) : std::next(entry);
    }
    announced_ = 0;

    for (std::size_t left = arrivals_.size(); left > 1; --left) {
        std::swap(arrivals_[left - 1], arrivals_[order_.below(left)]);
    }
    round_.assign(arrivals_.begin(), arrivals_.end());
    arrivals_.clear();
}

bool Scheduler::await_descriptors(int milliseconds) {
    polled_.clear();
    for (const auto& [task, wait] : blocked_) {
        polled_.insert(polled_.end(), wait.descriptors.begin(), wait.descriptors.end());
    }
    if (polled_.empty() && milliseconds == 0) return false;
    int ready = 0;
    do {
        ready = poll(polled_.data(), polled_.size(), milliseconds);
    } while (ready < 0 && errno == EINTR && milliseconds == 0);
    if (ready < 0 && errno != EINTR) fail_to("poll the programs' descriptors");
    return ready > 0;
}

Instant Scheduler::next_deadline() const {
    Instant earliest = Instant::max();
    for (const auto& [task, wait] : blocked_) earliest = std::min(earliest, wait.deadline);
    return earliest;
}

bool Scheduler::has_waiter(Topic topic) const {
    return std::ranges::any_of(blocked_,
                               [&](const auto& entry) { return entry.second.topic == topic; });
}

}  // namespace horolog::programs
