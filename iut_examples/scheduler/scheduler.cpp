// Runs a job that needs 6 ms of processor time, and that each interrupt preempts for 1 to 2 ms.
#include <horolog/iut.hpp>
#include <string>

namespace {

using namespace std::chrono_literals;

constexpr auto work = 6ms;

class Scheduler {
public:
    explicit Scheduler(horolog::Port& port)
        : port_{port},
          fault_{port.setting("fault", "none", {"counts-interruptions", "starts-over"})} {
        port.on("start", [this] { run_for(work); });
        port.on("interrupt", [this] {
            if (job_.is_running()) preempt();
        });
    }

private:
    void run_for(horolog::Duration time) { job_.start_at(ends_at_ = port_.now() + time); }

    void preempt() {
        job_.cancel();
        const horolog::Duration left = fault_ == "starts-over" ? work : ends_at_ - port_.now();
        port_.after(1us * port_.random().between(1000, 2000), [this, left] {
            run_for(fault_ == "counts-interruptions" ? ends_at_ - port_.now() : left);
        });
    }

    horolog::Port& port_;
    std::string fault_;
    horolog::Instant ends_at_;
    horolog::Timer job_{port_, [this] { port_.emit("done"); }};
};

}  // namespace

HOROLOG_IUT(Scheduler)
