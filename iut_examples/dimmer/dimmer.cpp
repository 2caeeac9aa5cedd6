// A dimmer with one button. The handlers of the button share the lamp with a thread that ramps it.
#include <horolog/iut.hpp>
#include <horolog/thread.hpp>
#include <mutex>
#include <string>

namespace {

using namespace std::chrono_literals;
using Clock = horolog::steady_clock;
using Lock = std::unique_lock<horolog::mutex>;

constexpr auto hold_time = 500ms;
constexpr auto step_time = 1s;
constexpr int top_level = 10;

class Dimmer {
public:
    explicit Dimmer(horolog::Port& port)
        : port_{port},
          fault_{port.setting("fault", "none", {"forgets", "late-step", "lost-wakeup"})},
          worker_{"ramp", &Dimmer::work, this} {
        port.on("grasp", [this] { grasp(); });
        port.on("release", [this] { release(); });
    }

    ~Dimmer() {
        {
            const std::lock_guard lock{mutex_};
            closing_ = true;
        }
        changed_.notify_one();
        worker_.join();
    }

private:
    enum class Button { up, down, held };

    void grasp() {
        const std::lock_guard lock{mutex_};
        button_ = Button::down;
        grasped_at_ = Clock::now();
        changed_.notify_one();
    }

    void release() {
        const std::lock_guard lock{mutex_};
        if (button_ == Button::down) toggle();
        button_ = Button::up;
        changed_.notify_one();
    }

    void toggle() {
        if (level_ > 0 && fault_ != "forgets") remembered_ = level_;
        show(level_ > 0 ? 0 : remembered_);
    }

    void work() {
        Lock lock{mutex_};
        while (!closing_) {
            if (button_ != Button::down) {
                changed_.wait(lock);
            } else if (const auto held_at = grasped_at_ + hold_time; Clock::now() < held_at) {
                changed_.wait_until(lock, held_at);
            } else {
                button_ = Button::held;
                for (auto due = held_at + step_time; stays_held(lock, due); due += step_time)
                    step();
            }
        }
    }

    bool stays_held(Lock& lock, Clock::time_point until) {
        if (fault_ == "lost-wakeup") {
            return changed_.wait_until(lock, until) == std::cv_status::timeout;
        }
        return !changed_.wait_until(lock, until,
                                    [this] { return button_ != Button::held || closing_; });
    }

    void step() {
        if (level_ == (rising_ ? top_level : 0)) {
            rising_ = !rising_;
            if (fault_ == "late-step") horolog::this_thread::sleep_for(1ms);
        }
        show(level_ + (rising_ ? 1 : -1));
    }

    void show(int level) {
        level_ = level;
        port_.emit("level", {level});
    }

    horolog::Port& port_;
    const std::string fault_;

    horolog::mutex mutex_;
    horolog::condition_variable changed_;
    Button button_ = Button::up;
    Clock::time_point grasped_at_;
    int level_ = 0;
    int remembered_ = top_level;
    bool rising_ = true;
    bool closing_ = false;

    /// Last, since it starts at once and uses the rest.
    horolog::thread worker_;
};

}  // namespace

HOROLOG_IUT(Dimmer)
