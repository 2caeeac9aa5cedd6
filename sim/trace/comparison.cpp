#include "sim/trace/comparison.hpp"

#include <fmt/format.h>

#include "sim/trace/tally.hpp"

namespace horolog {

void Comparison::add(const Event* event) {
    if (!difference_.empty()) return;
    ++count_;
    const Event* old = recorded_.next();
    const bool same = event == nullptr || old == nullptr
                          ? event == old
                          : event->at == old->at && event->direction == old->direction &&
                                event->name == old->name && event->values == old->values;
    if (same) return;
    const auto text = [](const Event* one) {
        return one != nullptr ? stamped_text(*one) : "absent";
    };
    difference_ = fmt::format("event {} is {}, and was {}", count_, text(event), text(old));
}

}  // namespace horolog
