// A lamp that reacts within 2 s, and tosses a coin where it may.
#include <horolog/iut.hpp>
#include <string>

namespace {

using namespace std::chrono_literals;

class Lamp {
public:
    explicit Lamp(horolog::Port& port)
        : port_{port}, fault_{port.setting("fault", "none", {"sluggish", "wilful"})} {
        port.on("touch", [this] {
            if (!reaction_.is_running()) touch();
        });
    }

private:
    void touch() {
        const auto gap = port_.now() - std::exchange(last_touch_, port_.now());
        const bool heads = port_.random().one_in(2);
        if (level_ == "off") {
            level_ = gap >= 20s && heads ? "bright" : "dim";
        } else if (level_ == "dim") {
            level_ = gap < 4s && !(fault_ == "wilful" && heads) ? "bright" : "off";
        } else {
            level_ = gap < 4s && heads ? "off" : "dim";
        }
        reaction_.start(100ms * port_.random().between(0, fault_ == "sluggish" ? 21 : 20));
    }

    horolog::Port& port_;
    std::string fault_;
    std::string level_ = "off";
    horolog::Instant last_touch_;
    horolog::Timer reaction_{port_, [this] { port_.emit(level_); }};
};

}  // namespace

HOROLOG_IUT(Lamp)
