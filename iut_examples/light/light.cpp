// A lamp with one touch pad, written with callbacks.
#include <horolog/iut.hpp>
#include <string>

namespace {

using namespace std::chrono_literals;

constexpr auto quick_touch = 4s;
constexpr auto idle_time = 20s;

class Light {
public:
    explicit Light(horolog::Port& port)
        : port_{port}, fault_{port.setting("fault", "none", {"boundary", "never-idle", "late"})} {
        port.on("touch", [this] { touch(); });
    }

private:
    enum class Level { off, dim, bright };

    void touch() {
        const auto gap = port_.now() - last_touch_;
        last_touch_ = port_.now();
        const bool quick = fault_ == "boundary" ? gap <= quick_touch : gap < quick_touch;
        const bool idle = gap >= idle_time && fault_ != "never-idle";
        switch (level_) {
            case Level::off: return show(idle ? Level::bright : Level::dim);
            case Level::dim: return show(quick ? Level::bright : Level::off);
            case Level::bright: return show(quick ? Level::off : Level::dim);
        }
    }

    void show(Level level) {
        level_ = level;
        if (level != Level::bright) {
            port_.emit(level == Level::dim ? "dim" : "off");
        } else if (fault_ == "late") {
            port_.after(1ms, [this] { port_.emit("bright"); });
        } else {
            port_.emit("bright");
        }
    }

    horolog::Port& port_;
    std::string fault_;
    Level level_ = Level::off;
    horolog::Instant last_touch_;
};

}  // namespace

HOROLOG_IUT(Light)
