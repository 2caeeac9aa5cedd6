#include "sim/trace/trace_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "sim/report/json_line.hpp"

namespace horolog {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t flush_size = 1 << 16;

[[noreturn]] void refuse(const std::string& path, const std::string& why) {
    throw InputError{{path}, "cannot write the trace: " + why};
}

void make_folder_for(const std::string& path) {
    // If this fails, so does opening the file, with the better message.
    std::error_code ignored;
    fs::create_directories(fs::path{path}.parent_path(), ignored);
}

void append(std::string& line, std::int64_t number) {
    const fmt::format_int digits{number};
    line.append(digits.data(), digits.size());
}

void append_list(std::string& line, std::string_view key, const auto& numbers) {
    line.append(",\"").append(key).append("\":[");
    for (const std::int64_t number : numbers) {
        if (line.back() != '[') line += ',';
        append(line, number);
    }
    line += ']';
}

std::int64_t nanoseconds(Instant at) { return at.time_since_epoch().count(); }

bool needs_escapes(std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char letter) {
        return letter < ' ' || letter > '~' || letter == '"' || letter == '\\';
    });
}

}  // namespace

TraceWriter::TraceWriter(std::string path, Keep keep, TraceHeader header)
    : path_{std::move(path)}, keep_{keep}, header_{std::move(header)} {
    if (keep == Keep::always) {
        make_folder_for(path_);
        file_ = Descriptor{::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
        if (file_.get() < 0) refuse(path_, std::strerror(errno));
    } else {
        std::FILE* unnamed = std::tmpfile();
        if (unnamed == nullptr) refuse(P_tmpdir, std::strerror(errno));
        file_ = Descriptor{::fcntl(::fileno(unnamed), F_DUPFD_CLOEXEC, 0)};
        std::fclose(unnamed);
    }
}

void TraceWriter::set_start(Window start) {
    header_->start = start;
    write_header();
}

void TraceWriter::write_header() {
    const TraceHeader header = *std::exchange(header_, std::nullopt);
    JsonLine line;
    line.text("format", "horolog-trace").number("version", trace_version);
    if (header.seed) line.number("seed", *header.seed);
    buffer_ = line.text("model_hash", header.model_hash).tree("bench", header.bench).str();
    buffer_.pop_back();
    if (header.start.earliest != Instant{} || header.start.latest != Instant{}) {
        append_list(
            buffer_, "start",
            std::array{nanoseconds(header.start.earliest), nanoseconds(header.start.latest)});
    }
    end_line();
}

void TraceWriter::write_slack(const Slack& slack) {
    append_list(buffer_, "slack",
                std::array{slack.input.count(), slack.output.count(), slack.stall.count()});
}

void TraceWriter::start_line(Instant at) {
    if (header_) write_header();
    buffer_ += "{\"t\":";
    append(buffer_, nanoseconds(at));
}

void TraceWriter::end_line() {
    buffer_ += "}\n";
    if (buffer_.size() >= flush_size) flush();
}

void TraceWriter::write(const Event& event) {
    start_line(event.at);
    buffer_ += event.direction == Direction::input ? ",\"in\":" : ",\"out\":";
    if (needs_escapes(event.name)) {
        buffer_ += json_string(event.name);
    } else {
        buffer_.append(1, '"').append(event.name).append(1, '"');
    }
    if (!event.values.empty()) append_list(buffer_, "values", event.values);
    if (event.order != Order::settled) {
        buffer_ += event.order == Order::first ? R"(,"order":"first")" : R"(,"order":"racing")";
    }
    if (event.copies != 1) append(buffer_ += ",\"copies\":", event.copies);
    last_had_slack_ = event.slack != Slack{};
    if (last_had_slack_) write_slack(event.slack);
    end_line();
}

void TraceWriter::write(const Traffic& traffic) {
    start_line(traffic.at);
    buffer_ += ",\"from\":" + json_string(traffic.from) + ",\"to\":" + json_string(traffic.to);
    if (!traffic.values.empty()) append_list(buffer_, "values", traffic.values);
    std::vector<std::int64_t> arrivals(traffic.arrivals.size());
    std::ranges::transform(traffic.arrivals, arrivals.begin(), nanoseconds);
    append_list(buffer_, "arrives", arrivals);
    end_line();
}

void TraceWriter::write_step(Instant at, const std::vector<std::string>& edges) {
    if (header_) write_header();
    buffer_ += JsonLine{}.number("t", nanoseconds(at)).list("step", edges).str();
    buffer_.pop_back();
    end_line();
}

void TraceWriter::write(const TraceEnd& end) {
    start_line(end.at);
    buffer_ += ",\"end\":true";
    const auto write_text = [&](const std::string& key, const std::string& text) {
        if (!text.empty()) buffer_ += ",\"" + key + "\":" + json_string(text);
    };
    write_text("verdict", end.verdict);
    write_text("reason", end.reason);
    write_text("hindrance", end.excuses.hindrance);
    write_text("departure", end.excuses.departure);
    if (last_had_slack_ || end.slack != Slack{}) write_slack(end.slack);
    end_line();
    flush();
}

void TraceWriter::flush() {
    for (std::string_view rest = buffer_; !rest.empty();) {
        const ssize_t written = ::write(file_.get(), rest.data(), rest.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) refuse(keep_ == Keep::always ? path_ : P_tmpdir, std::strerror(errno));
        rest.remove_prefix(static_cast<std::size_t>(written));
    }
    buffer_.clear();
}

void TraceWriter::keep() {
    if (keep_ == Keep::always) return;
    make_folder_for(path_);
    std::ofstream copy{path_, std::ios::binary};
    if (!(copy << std::ifstream{readable_path(), std::ios::binary}.rdbuf() << std::flush)) {
        refuse(path_, std::strerror(errno));
    }
}

std::string TraceWriter::readable_path() const {
    return keep_ == Keep::always ? path_ : fmt::format("/proc/self/fd/{}", file_.get());
}

}  // namespace horolog
