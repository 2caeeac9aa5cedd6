#include "sim/trace/excuses.hpp"

namespace horolog {

Outcome Excuses::applied_to(const Outcome& outcome) const {
    const auto undecided = [&](Cause cause, const std::string& why) {
        return inconclusive(cause, outcome.at, outcome.reason + ", but " + why);
    };
    if (outcome.verdict == Verdict::fail && !hindrance.empty())
        return undecided(Cause::limit, hindrance);
    if (outcome.cause == Cause::missing && !departure.empty())
        return undecided(Cause::iut_ended, departure);
    return outcome;
}

}  // namespace horolog
