// Lets time pass for a thread that waits by looping, on the clock or on a call that finds nothing.
//
// Computation takes no virtual time, so such a loop would never end. A thread may look for free
// many times between two real waits, which is enough for any start-up. After that it pays about
// what a real machine would take, a microsecond a look, and after a whole second ever more, so that
// a loop of an hour ends soon. Charges are powers of ten, so loops end exactly on round deadlines,
// and others by at most 1% late.
#pragma once

#include <algorithm>
#include <horolog/time.hpp>
#include <utility>

namespace horolog::programs {

class BusyMeter {
public:
    /// What a system call that finds nothing costs, in looks at the clock.
    static constexpr long call_cost = 20;

    /// How many more looks are free. The vDSO counts it down too.
    long balance = free_looks;

    bool covers(long looks) const { return looks == 0 || balance > 0; }

    /// The thread has really waited.
    void reset() { *this = {}; }

    /// The first time that the balance runs out, another thread may be all that it waits for. Says
    /// whether this is that time.
    bool take_free_turn() {
        if (std::exchange(has_yielded_, true)) return false;
        balance = call_cost;
        return true;
    }

    /// How long the thread must now wait for its next looks.
    Duration charge() {
        using namespace std::chrono_literals;
        Duration step = 1us;
        while (step < 1s && step * 1000 <= spent_) step *= 10;
        spent_ += step;
        balance = std::min<Duration>(step, 1ms) / 1us;
        return step;
    }

private:
    static constexpr long free_looks = 100'000;
    Duration spent_{};
    bool has_yielded_ = false;
};

}  // namespace horolog::programs
