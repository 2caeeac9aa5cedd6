#include "sim/live/live_iut.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "models/interface/time_text.hpp"
#include "sim/live/connection.hpp"
#include "sim/live/native_program.hpp"
#include "virtual_clock/wall/pacer.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;
using SourceKind = Pacer::Source::Kind;

/// What a program and a peer share. Its subclass opens the two descriptors.
class LiveIut : public Iut {
public:
    void input(std::string_view name, std::span<const std::int32_t> values) override {
        const int error = write(lines_.line_for(name, values));
        pacer_.note_sent();
        if (error == EAGAIN) {
            host_.halt(Halt::lost, lines_.speaker() + " has stopped reading its inputs");
        } else if (error != 0) {
            on_write_error(error);
        }
    }

    bool is_due() const override { return false; }
    bool buffers_inputs() const override { return true; }

protected:
    LiveIut(const LiveSpec& spec, const IutContext& context, std::string speaker)
        : spec_{spec},
          host_{context.host},
          pacer_{*context.pacer},
          lines_{std::move(speaker), spec.rules, spec.outputs, context.host} {
        std::signal(SIGPIPE, SIG_IGN);
        if (spec.reset.empty()) return;
        host_.own_code_runs(true);
        run_reset(spec.reset, spec.program.directory);
        host_.own_code_runs(false);
    }

    virtual void on_write_error(int error) = 0;
    virtual void on_end(int error) = 0;
    virtual void on_data(std::string_view bytes) { hear(bytes); }

    void open(const Descriptor& reader, const Descriptor& writer, SourceKind kind) {
        reader_ = &reader;
        writer_ = &writer;
        kind_ = kind;
        for (const Descriptor* end : {reader_, writer_})
            ::fcntl(end->get(), F_SETFL, end->flags() | O_NONBLOCK);
        greet();
    }

    /// Moves `earliest` on to the last moment at which the line had surely not come.
    WallClock::time_point await_ready_line(WallClock::time_point earliest) {
        const auto deadline = WallClock::now() + spec_.patience;
        std::array<char, 1 << 16> buffer{};
        while (!lines_.is_ready()) {
            if (WallClock::now() >= deadline) {
                throw InputError{
                    {},
                    fmt::format("{} did not print its ready line '{}' within {}", lines_.speaker(),
                                spec_.rules.ready, to_text(spec_.patience)),
                    "--start-timeout sets how long to wait"};
            }
            const auto look = WallClock::now();
            if (!await_output(1ms)) {
                earliest = look;
                continue;
            }
            const ssize_t size = ::read(reader_->get(), buffer.data(), buffer.size());
            if (size > 0) {
                hear({buffer.data(), static_cast<std::size_t>(size)});
            } else if (kind_ == SourceKind::datagrams) {
                // Nobody listens yet.
                std::this_thread::sleep_for(20ms);
                if (size < 0) greet();
            } else if (size == 0 || errno != EAGAIN) {
                throw InputError{{}, lines_.speaker() + " ended before it was ready"};
            }
        }
        return earliest;
    }

    bool await_output(std::chrono::milliseconds limit) const {
        pollfd readable{reader_->get(), POLLIN, 0};
        return ::poll(&readable, 1, static_cast<int>(limit.count())) > 0;
    }

    void listen() {
        pacer_.watch({reader_->get(), kind_, [this](std::string_view bytes) { on_data(bytes); },
                      [this](int error) { on_end(error); }});
    }

    const LiveSpec spec_;
    IutHost& host_;
    Pacer& pacer_;
    Conversation lines_;

private:
    void greet() const {
        if (const std::string line = lines_.greeting(); !line.empty()) write(line);
    }

    void hear(std::string_view bytes) {
        lines_.hear(bytes);
        if (kind_ == SourceKind::datagrams) lines_.finish();
    }

    /// Gives the errno, or 0.
    int write(const std::string& line) const {
        const ssize_t written = ::write(writer_->get(), line.data(), line.size());
        return written == std::ssize(line) ? 0 : written < 0 ? errno : EAGAIN;
    }

    const Descriptor* reader_ = nullptr;
    const Descriptor* writer_ = nullptr;
    SourceKind kind_ = SourceKind::stream;
};

class LiveProgram final : public LiveIut {
public:
    LiveProgram(const LiveSpec& spec, const IutContext& context)
        : LiveIut{spec, context, spec.program.name()} {}

    ~LiveProgram() override {
        if (!has_ended_) lines_.warn_of_buffering();
    }

    std::optional<WallClock::time_point> start() override {
        auto earliest = WallClock::now();
        program_.emplace(spec_.program);
        open(program_->output(), program_->input(), SourceKind::stream);
        if (lines_.is_ready()) await_sleep(earliest + 2s);
        earliest = await_ready_line(earliest);
        listen();
        pacer_.watch({program_->handle().get(), SourceKind::signal, {}, [this](int /*none*/) {
                          on_exit();
                      }});
        if (spec_.rules.background) return std::nullopt;
        return earliest;
    }

    std::string hindrance() const override { return blockage_; }

private:
    /// A terminal holds little. Once it is full the program waits for us, and its timing shifts.
    void on_data(std::string_view bytes) override {
        constexpr std::size_t full_terminal = 4000;
        const Duration waited = pacer_.unread_for();
        if (blockage_.empty() && bytes.size() >= full_terminal && pacer_.is_undue(waited)) {
            blockage_ = fmt::format("{} may have waited {} for horolog to read its output",
                                    lines_.speaker(), to_text(waited));
        }
        LiveIut::on_data(bytes);
    }

    /// Loading an interpreter takes longer than most tolerances, and is no part of the behaviour.
    void await_sleep(WallClock::time_point deadline) const {
        for (int naps = 0; naps < 2 && WallClock::now() < deadline;) {
            if (spec_.rules.background) {
                std::this_thread::sleep_for(1ms);
            } else if (await_output(1ms)) {
                return;
            }
            naps = program_->is_asleep() ? naps + 1 : 0;
        }
    }

    /// Its exit will tell more.
    void on_write_error(int /*error*/) override {}
    void on_end(int /*error*/) override { lines_.finish(); }

    void on_exit() {
        has_ended_ = true;
        const auto [by_signal, number] = program_->end();
        const std::string what = lines_.speaker() + " " + describe_end(by_signal, number);
        if (by_signal && comes_from_outside(number)) {
            host_.halt(Halt::lost, fmt::format("{} was ended from outside by signal {}",
                                               lines_.speaker(), number));
        } else if (by_signal || number != 0) {
            host_.halt(Halt::crashed, what);
        } else if (!spec_.rules.background) {
            host_.halt(Halt::exited, what);
        }
    }

    std::optional<NativeProgram> program_;
    bool has_ended_ = false;
    std::string blockage_;
};

class LivePeer final : public LiveIut {
public:
    LivePeer(const LiveSpec& spec, const IutContext& context)
        : LiveIut{spec, context, "the peer on " + spec.endpoint->url} {}

    ~LivePeer() override { lines_.warn_of_buffering(); }

    std::optional<WallClock::time_point> start() override {
        const Endpoint::Kind kind = spec_.endpoint->kind;
        auto [descriptor, earliest] = open_connection(*spec_.endpoint, spec_.patience);
        connection_ = std::move(descriptor);
        // What a device said before the test is no output, but may be its ready line.
        if (kind == Endpoint::Kind::serial && lines_.is_ready()) skip_what_came_before();
        open(connection_, connection_,
             kind == Endpoint::Kind::udp ? SourceKind::datagrams : SourceKind::stream);
        listen();
        earliest = await_ready_line(earliest);
        if (kind == Endpoint::Kind::udp || kind == Endpoint::Kind::serial)
            overflows_ = count_overflows(connection_);
        return earliest;
    }

private:
    /// Listens for a few characters' time, and for a USB adapter's, to learn if a line is underway.
    void skip_what_came_before() {
        const auto end = WallClock::now() + 20ms + Duration{30s} / spec_.endpoint->baud;
        ::fcntl(connection_.get(), F_SETFL, connection_.flags() | O_NONBLOCK);
        std::array<char, 1 << 16> buffer{};
        char last = '\n';
        for (bool is_over = false; !is_over;) {
            std::this_thread::sleep_for(1ms);
            is_over = WallClock::now() >= end;
            const ssize_t size = ::read(connection_.get(), buffer.data(), buffer.size());
            if (size > 0) last = buffer[size - 1];
        }
        if (last != '\n' && last != '\r') lines_.join_in_mid_line();
    }

    /// Only a full buffer overflows, so what it held is heard afterwards and ends the run.
    void on_data(std::string_view bytes) override {
        if (!overflows_ || count_overflows(connection_) == *overflows_)
            return LiveIut::on_data(bytes);
        host_.halt(Halt::lost, lines_.speaker() +
                                   " sent more than horolog read in time, and some of it is lost");
    }

    void on_write_error(int error) override { lose(error); }

    /// A line that a disconnection has cut short could read as another output, so it is dropped.
    void on_end(int error) override {
        if (error != 0) return lose(error);
        host_.halt(Halt::disconnected, lines_.speaker() + " closed the connection");
    }

    void lose(int error) {
        host_.halt(Halt::lost,
                   fmt::format("{} is lost: {}", lines_.speaker(), std::strerror(error)));
    }

    Descriptor connection_;
    /// The count at time zero, for a transport that does not hold its sender back.
    std::optional<std::uint32_t> overflows_;
};

}  // namespace

IutFactory live_iut(LiveSpec spec) {
    return [spec = std::move(spec)](const IutContext& context) -> std::unique_ptr<Iut> {
        if (spec.endpoint) return std::make_unique<LivePeer>(spec, context);
        return std::make_unique<LiveProgram>(spec, context);
    };
}

}  // namespace horolog
