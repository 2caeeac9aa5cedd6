// The controller of a cold room, written with timers.
#include <horolog/iut.hpp>
#include <string>

namespace {

using namespace std::chrono_literals;

constexpr int low_celsius = 2;
constexpr int high_celsius = 6;
constexpr int hot_celsius = 12;

/// Keeps one stray reading from switching the compressor.
constexpr auto settle_time = 8s;
constexpr auto rest_time = 5min;
constexpr auto alarm_delay = 30min;
constexpr auto defrost_period = 6h;
constexpr auto defrost_time = 20min;

class Controller {
public:
    explicit Controller(horolog::Port& port)
        : port_{port},
          fault_{port.setting("fault", "none",
                              {"stale-stop", "short-rest", "alarm-restart", "defrost-drift"})} {
        port.on("temp", [this](int celsius) { measure(celsius); });
        defrost_.start_periodic(defrost_period);
    }

private:
    void measure(int celsius) {
        if (celsius < hot_celsius) {
            alarm_.cancel();
        } else if (celsius_ < hot_celsius || (fault_ == "alarm-restart" && alarm_.is_running())) {
            alarm_.start(alarm_delay);
        }
        celsius_ = celsius;
        if (fault_ == "stale-stop" && running_ && celsius <= low_celsius) stop_scheduled_ = true;
        if (!settle_.is_running()) settle_.start(settle_time);
    }

    void regulate() {
        if (running_ && (defrosting_ || celsius_ <= low_celsius || stop_scheduled_)) {
            running_ = stop_scheduled_ = false;
            port_.emit("off");
            rest_.start(fault_ == "short-rest" ? rest_time - 1s : rest_time);
        } else if (!running_ && !defrosting_ && !rest_.is_running() && celsius_ >= high_celsius) {
            running_ = true;
            port_.emit("on");
        }
    }

    void begin_defrost() {
        defrosting_ = true;
        port_.emit("defrost");
        regulate();
        port_.after(defrost_time, [this] { end_defrost(); });
    }

    void end_defrost() {
        defrosting_ = false;
        port_.emit("resume");
        regulate();
        if (fault_ == "defrost-drift") defrost_.start_periodic(defrost_period);
    }

    horolog::Port& port_;
    std::string fault_;
    int celsius_ = 4;
    bool running_ = false;
    bool defrosting_ = false;
    bool stop_scheduled_ = false;

    horolog::Timer settle_{port_, [this] { regulate(); }};
    horolog::Timer rest_{port_, [this] { regulate(); }};
    horolog::Timer alarm_{port_, [this] { port_.emit("alarm"); }};
    horolog::Timer defrost_{port_, [this] { begin_defrost(); }};
};

}  // namespace

HOROLOG_IUT(Controller)
