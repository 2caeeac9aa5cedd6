// A phone box that keeps two budgets of time for each card.
#include <horolog/iut.hpp>
#include <string>

namespace {

using namespace std::chrono_literals;
using horolog::Duration;

class Box {
public:
    explicit Box(horolog::Port& port)
        : port_{port}, fault_{port.setting("fault", "none", {"loses-count", "counts-checks"})} {
        on("card_in", Phase::empty, [this] {
            answer("accepted", 0s, 1s, [this] { spend(Phase::asking, code_time_ = 5s); });
        });
        port.on("code", [this](int digit) {
            if (phase_ == Phase::asking) check(digit);
        });
        on("dial", Phase::ready, [this] {
            if (fault_ == "loses-count") talk_time_ = 15s;
            answer("connected", 1s, 3s, [this] { spend(Phase::talking, talk_time_); });
        });
        on("hang_up", Phase::talking, [this] {
            talk_time_ = time_left();
            phase_ = Phase::ready;
        });
        on("eject", Phase::ready,
           [this] { answer("card_out", 0s, 1s, [this] { phase_ = Phase::empty; }); });
    }

private:
    enum class Phase { empty, busy, asking, ready, talking };

    void on(const char* input, Phase phase, std::function<void()> react) {
        port_.on(input, [this, phase, react = std::move(react)] {
            if (phase_ == phase) react();
        });
    }

    void check(int digit) {
        code_time_ = time_left();
        if (digit == 2) {
            talk_time_ = 15s;
            return answer("right", 0s, 1s, [this] { phase_ = Phase::ready; });
        }
        answer("wrong", 0s, 1s, [this] {
            spend(Phase::asking, fault_ == "counts-checks" ? runs_out_ - port_.now() : code_time_);
        });
    }

    void answer(const char* output, Duration soonest, Duration latest, std::function<void()> then) {
        phase_ = Phase::busy;
        port_.after(1ms * port_.random().between(soonest / 1ms, latest / 1ms),
                    [this, output, then = std::move(then)] {
                        port_.emit(output);
                        then();
                    });
    }

    void spend(Phase phase, Duration budget) {
        phase_ = phase;
        runs_out_ = port_.now() + budget;
        cut_off_.start_at(runs_out_);
    }

    Duration time_left() {
        cut_off_.cancel();
        return runs_out_ - port_.now();
    }

    horolog::Port& port_;
    std::string fault_;
    Phase phase_ = Phase::empty;
    Duration code_time_{};
    Duration talk_time_{};
    horolog::Instant runs_out_;
    horolog::Timer cut_off_{port_, [this] {
                                phase_ = Phase::empty;
                                port_.emit("card_out");
                            }};
};

}  // namespace

HOROLOG_IUT(Box)
