// A coffee machine that uses all the freedom that its specification leaves.
#include <horolog/iut.hpp>
#include <string>

namespace {

using namespace std::chrono_literals;
using std::chrono::milliseconds;

class Machine {
public:
    explicit Machine(horolog::Port& port)
        : port_{port}, fault_{port.setting("fault", "none", {"early", "late", "silent", "tea"})} {
        port.on("coin", [this] { paid_at_ = port_.now(); });
        port.on("request", [this] { brew(); });
    }

private:
    void brew() {
        if (++cups_ == 3 && fault_ == "silent") return;
        // The water heats from the moment of payment, and not always at the same rate.
        const auto heated = port_.now() - paid_at_;
        if (heated > 50s || (heated >= 30s && port_.random().one_in(2))) {
            serve("strong", fault_ == "early" ? 30s - 1ms : 30s, 50s);
        } else if (fault_ == "tea" && port_.random().one_in(10)) {
            serve("tea", 10s, 30s);
        } else {
            serve("weak", 10s, fault_ == "late" ? 30s + 1ms : 30s);
        }
    }

    /// Takes the extremes often, since they are what a careless tester would reject.
    void serve(const char* drink, milliseconds soonest, milliseconds latest) {
        horolog::Random& random = port_.random();
        milliseconds delay{random.between(soonest.count(), latest.count())};
        if (random.one_in(2)) delay = random.one_in(2) ? soonest : latest;
        port_.after(delay, [this, drink] { port_.emit(drink); });
    }

    horolog::Port& port_;
    std::string fault_;
    horolog::Instant paid_at_;
    int cups_ = 0;
};

}  // namespace

HOROLOG_IUT(Machine)
