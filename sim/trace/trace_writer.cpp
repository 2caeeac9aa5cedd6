#include "sim/trace/trace_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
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

bool needs_escapes(std::string_view text) {
    return std::ranges::any_of(text, [](unsigned char letter) {
        return letter < ' ' || letter > '~' || letter == '"' || letter == '\\';
    });
}

}  // namespace

TraceWriter::TraceWriter(std::string path, Keep keep, const TraceHeader& header)
    : path_{std::move(path)}, keep_{keep} {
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

    JsonLine line;
    line.text("format", "horolog-trace").number("version", trace_version);
    if (header.seed) line.number("seed", *header.seed);
    buffer_ = line.text("model_hash", header.model_hash).tree("bench", header.bench).str() + "\n";
    flush();
}

void TraceWriter::start_line(Instant at) {
    buffer_ += "{\"t\":";
    append(buffer_, at.time_since_epoch().count());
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
    for (std::size_t i = 0; i < event.values.size(); ++i) {
        buffer_ += i == 0 ? ",\"values\":[" : ",";
        append(buffer_, event.values[i]);
    }
    if (!event.values.empty()) buffer_ += ']';
    if (event.order != Order::settled) {
        buffer_ += event.order == Order::first ? R"(,"order":"first")" : R"(,"order":"racing")";
    }
    if (event.slack > Duration{0}) {
        buffer_ += ",\"slack\":";
        append(buffer_, event.slack.count());
    }
    end_line();
}

void TraceWriter::write_step(Instant at, const std::vector<std::string>& edges) {
    buffer_ += JsonLine{}.number("t", at.time_since_epoch().count()).list("step", edges).str();
    buffer_.pop_back();
    end_line();
}

void TraceWriter::write(const TraceEnd& end) {
    JsonLine line;
    line.number("t", end.at.time_since_epoch().count()).flag("end", true);
    if (!end.verdict.empty()) line.text("verdict", end.verdict);
    if (!end.reason.empty()) line.text("reason", end.reason);
    buffer_ += line.str() + "\n";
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
