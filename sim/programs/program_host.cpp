#include "sim/programs/program_host.hpp"

#include <fmt/core.h>

#include <cstdio>
#include <cstring>

#include "models/interface/time_text.hpp"
#include "sim/programs/line_protocol.hpp"
#include "sim/report/log.hpp"

namespace horolog {
namespace {

using programs::News;

constexpr Duration longest_start = std::chrono::minutes{10};

void log_line(std::string_view line) {
    std::fwrite(line.data(), 1, line.size(), stderr);
    std::fputc('\n', stderr);
}

}  // namespace

struct ProgramHost::Member {
    ProgramSpec spec;
    IutHost& host;
    std::vector<std::string> outputs;
    bool is_ready = spec.ready.empty();

    std::optional<programs::ProgramId> id;
    /// Inputs that it has yet to be fed.
    std::string inbox;
    LineSplitter lines;
    bool is_asked = false;
    bool has_spoken = false;
    bool has_ended = false;

    std::string name() const { return fmt::format("the program '{}'", spec.command.front()); }

    void hear(std::string_view line) {
        has_spoken = true;
        if (!is_ready && line == spec.ready) {
            is_ready = true;
        } else if (!is_ready || !spec.speaks_lines) {
            log_line(line);
        } else if (const std::optional<SpokenAction> action = parse_line(line, outputs)) {
            host.output(action->name, action->values);
        }
    }

    /// A terminal makes most libraries flush each line, but not all.
    void warn_of_buffering() const {
        if (!spec.speaks_lines || has_ended) return;
        if (!lines.rest().empty()) {
            log_warning({{},
                         fmt::format("{} never ended the line '{:.80}'", name(), lines.rest()),
                         "an output counts once its newline is written"});
        } else if (is_asked && !has_spoken) {
            log_warning({{},
                         name() + " was given inputs and wrote nothing",
                         "if it buffers its stdout, flush after each line"});
        }
    }
};

class ProgramHost::MemberIut : public Iut {
public:
    MemberIut(ProgramHost& owner, Member& member) : owner_{owner}, member_{member} {}

    void input(std::string_view name, std::span<const std::int32_t> values) override {
        member_.inbox += format_line(name, values);
        member_.is_asked = true;
        owner_.alarm_.set(owner_.kernel_.now());
    }

    bool is_due() const override { return owner_.alarm_.is_due(); }
    bool buffers_inputs() const override { return true; }
    Duration added_delay() const override { return owner_.charged(); }
    std::string hindrance() const override { return owner_.refusal(); }

private:
    ProgramHost& owner_;
    Member& member_;
};

ProgramHost::ProgramHost(Kernel& kernel, Options options)
    : kernel_{kernel},
      supervising_{std::move(options.supervising)},
      alarm_{kernel, Phase::ordinary, [this] { ring(); }} {
    try {
        supervisor_.emplace(
            programs::SupervisorOptions{options.seed, options.start_date, options.watchdog});
    } catch (const programs::SupervisorError& error) {
        throw InputError{{}, error.what()};
    }
    alarm_.set(Instant{});
}

ProgramHost::~ProgramHost() {
    for (const auto& member : members_) member->warn_of_buffering();
    if (charged() == Duration::zero()) return;
    log_warning({{},
                 fmt::format("busy loops were charged {}, and times are judged no more exactly",
                             to_text(charged())),
                 "wait by sleeping or blocking, which costs nothing"});
}

std::unique_ptr<Iut> ProgramHost::add(ProgramSpec spec, IutHost& host,
                                      std::vector<std::string> outputs) {
    if (spec.command.empty()) throw InputError{{}, "the program's command is empty"};
    members_.push_back(std::make_unique<Member>(Member{std::move(spec), host, std::move(outputs)}));
    return std::make_unique<MemberIut>(*this, *members_.back());
}

Duration ProgramHost::charged() const {
    return has_started_ ? supervisor_->charged() - charged_before_ : Duration::zero();
}

void ProgramHost::ring() {
    if (supervising_) supervising_(true);
    try {
        if (!has_started_) start();
        for (Member* member : launched_) {
            if (!member->inbox.empty()) supervisor_->feed(*member->id, member->inbox);
            member->inbox.clear();
        }
        run_at(kernel_.now() + lead_);
        const Instant next = supervisor_->next_deadline();
        // An output may have been passed on at once, as another program's input.
        if (!alarm_.is_due()) alarm_.set(next == Instant::max() ? next : next - lead_);
    } catch (const InputError&) {
        throw;
    } catch (const std::exception& error) {
        if (!has_started_) throw InputError{{}, error.what()};
        members_.front()->host.halt(Halt::runaway,
                                    fmt::format("the supervisor gave up: {}", error.what()));
    }
    if (supervising_) supervising_(false);
}

void ProgramHost::start() {
    for (const auto& member : members_) {
        if (member->spec.speaks_lines && member->spec.ready.empty()) continue;
        launch(*member);
        await_readiness(*member);
    }
    for (const auto& member : members_) {
        if (!member->id) launch(*member);
    }
    charged_before_ = supervisor_->charged();
    has_started_ = true;
}

void ProgramHost::launch(Member& member) {
    const ProgramSpec& spec = member.spec;
    member.id = supervisor_->launch({spec.command, spec.directory, spec.environment,
                                     programs::Streams::captured, spec.drift_ppm});
    launched_.push_back(&member);
}

void ProgramHost::await_readiness(const Member& member) {
    const Instant limit{lead_ + longest_start};
    for (;;) {
        run_at(Instant{lead_});
        const Instant next = supervisor_->next_deadline();
        // One that prints without end must not keep the run from starting.
        if (member.is_ready && (next > Instant{lead_} || member.spec.speaks_lines)) return;
        if (next > limit) {
            throw InputError{{},
                             fmt::format("{} did not print its ready line '{}' within {}",
                                         member.name(), member.spec.ready, to_text(longest_start)),
                             refusal_};
        }
        lead_ = std::max(lead_, next.time_since_epoch());
    }
}

void ProgramHost::run_at(Instant now) {
    for (const News& news : supervisor_->run_until_all_blocked(now)) report(news);
}

void ProgramHost::report(const News& news) {
    Member& member = *launched_.at(news.program);
    switch (news.kind) {
        case News::Kind::output:
            member.lines.add(news.text, [&](std::string_view line) { member.hear(line); });
            break;
        case News::Kind::exited:
        case News::Kind::killed: report_end(member, news); break;
        case News::Kind::refused:
            log_warning({{}, news.text});
            if (refusal_.empty()) refusal_ = news.text;
            break;
        case News::Kind::runaway:
            if (!member.is_ready) throw InputError{{}, news.text};
            member.host.halt(Halt::runaway, news.text);
            break;
    }
}

void ProgramHost::report_end(Member& member, const News& news) {
    member.has_ended = true;
    member.lines.finish([&](std::string_view line) { member.hear(line); });
    const bool is_clean = news.kind == News::Kind::exited && news.code == 0;
    // A server may leave its work to a daemon.
    if (is_clean && !member.spec.speaks_lines) return;

    const std::string what = news.kind == News::Kind::exited
                                 ? fmt::format("{} exited with code {}", member.name(), news.code)
                                 : fmt::format("{} crashed with signal {} ({})", member.name(),
                                               news.code, ::strsignal(news.code));
    if (!member.is_ready || (!has_started_ && !member.spec.speaks_lines)) {
        throw InputError{{}, what + " before it was ready", refusal_};
    }
    member.host.halt(is_clean ? Halt::exited : Halt::crashed, what);
}

}  // namespace horolog
