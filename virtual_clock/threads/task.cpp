#include "virtual_clock/threads/task.hpp"

#include <vector>

namespace horolog::threads {
namespace {

/// The one task that must act before this one can go on, or 0.
TaskId awaited_by(const Task& task) {
    if (!task.wait || task.wait->deadline != Instant::max()) return 0;
    if (task.wait->kind == Wait::Kind::mutex) return *static_cast<const TaskId*>(task.wait->object);
    return task.wait->joined;
}

std::string describe(const std::vector<const Task*>& chain, const std::string& last) {
    std::string text;
    for (std::size_t index = 0; index < chain.size(); ++index) {
        const Task& task = *chain[index];
        if (index > 0) text += "; ";
        text += task.label;
        text += task.wait && task.wait->kind == Wait::Kind::join ? " waits to join "
                                                                 : " waits for a mutex held by ";
        text += index + 1 < chain.size() ? chain[index + 1]->label : last;
    }
    return text;
}

}  // namespace

std::optional<std::string> Tasks::deadlock_of(const Task& task) const {
    if (awaited_by(task) == 0) return std::nullopt;
    // Any other cycle would have ended the run when it closed, so this walk ends.
    std::vector<const Task*> chain{&task};
    while (const TaskId next = awaited_by(*chain.back())) {
        if (next == task.id) return describe(chain, chain.size() == 1 ? "itself" : task.label);
        const auto found = alive.find(next);
        if (found == alive.end()) {
            const auto ended = ended_owners.find(next);
            return describe(chain, ended == ended_owners.end()
                                       ? "code outside this run"
                                       : ended->second + ", which has ended");
        }
        chain.push_back(&found->second);
    }
    return std::nullopt;
}

}  // namespace horolog::threads
