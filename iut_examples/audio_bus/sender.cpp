// Sends a start bit and a byte in Manchester code: a 1 rises in the middle of its slot, and a 0
// falls. It yields if the line is busy, or is high where it leaves it low.
#include <horolog/iut.hpp>

namespace {

using namespace std::chrono_literals;

constexpr auto quarter_slot = 222us;
/// Longer than a level takes to the wire and back.
constexpr auto echo_time = 20us;
/// Longer than the receiver takes to notice the end of a message.
constexpr auto quiet_time = 12 * quarter_slot;
/// From the middle of the start bit.
constexpr auto message_time = 48 * quarter_slot;
constexpr int half_slots = 18;

class Sender {
public:
    explicit Sender(horolog::Port& port)
        : port_{port}, is_deaf_{port.setting("fault", "none", {"deaf"}) == "deaf"} {
        port.on("send", [this](int byte) { send(byte); });
        port.on("line", [this](int level) { sense(level != 0); });
    }

private:
    void send(int byte) {
        if (line_is_high_ || port_.now() < quiet_from_) return port_.emit("yielded");
        frame_ = 0x100 | byte;
        half_slot_ = 1;
        done_.start(message_time);
        clock_.start_periodic(2 * quarter_slot);
        drive(true);
    }

    void next_half_slot() {
        if (++half_slot_ == half_slots) {
            clock_.cancel();
            return drive(false);
        }
        const bool bit = (frame_ >> (8 - half_slot_ / 2) & 1) != 0;
        drive(bit == (half_slot_ % 2 == 1));
    }

    void drive(bool high) {
        if (high == drives_high_) return;
        drives_high_ = high;
        port_.emit("drive", {high ? 1 : 0});
        if (!high) echo_.start(echo_time);
    }

    void sense(bool high) {
        line_is_high_ = high;
        quiet_from_ = port_.now() + quiet_time;
        if (clock_.is_running() && !echo_.is_running()) check_for_collision();
    }

    void check_for_collision() {
        if (is_deaf_ || drives_high_ || !line_is_high_) return;
        clock_.cancel();
        done_.cancel();
        port_.emit("yielded");
    }

    horolog::Port& port_;
    bool is_deaf_;
    int frame_ = 0;
    int half_slot_ = 0;
    bool drives_high_ = false;
    bool line_is_high_ = false;
    horolog::Instant quiet_from_;
    horolog::Timer clock_{port_, [this] { next_half_slot(); }};
    horolog::Timer echo_{port_, [this] { check_for_collision(); }};
    horolog::Timer done_{port_, [this] { port_.emit("sent"); }};
};

}  // namespace

HOROLOG_IUT(Sender)
