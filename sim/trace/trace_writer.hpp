// Writes a trace line by line. Failures to write throw InputError.
#pragma once

#include <string>
#include <vector>

#include "sim/iut/traffic.hpp"
#include "sim/trace/trace.hpp"
#include "virtual_clock/system/descriptor.hpp"

namespace horolog {

class TraceWriter {
public:
    enum class Keep : std::uint8_t {
        always,
        /// The trace goes to an unnamed file, and reaches its path only through keep().
        on_request,
    };

    TraceWriter(std::string path, Keep keep, TraceHeader header);

    /// Before the first line. A live run knows it only once the IUT is ready.
    void set_start(Window start);
    void write(const Event& event);
    void write(const Traffic& traffic);
    /// A step of a simulation that has no interface, as the edges that it takes.
    void write_step(Instant at, const std::vector<std::string>& edges);
    /// Also flushes.
    void write(const TraceEnd& end);
    void flush();

    /// Makes sure that the trace is at its path.
    void keep();
    const std::string& path() const { return path_; }
    /// A path from which what has been flushed can be read, kept or not.
    std::string readable_path() const;

private:
    void write_header();
    void write_slack(const Slack& slack);
    void start_line(Instant at);
    void end_line();

    std::string path_;
    Keep keep_;
    Descriptor file_;
    /// Until it is written.
    std::optional<TraceHeader> header_;
    std::string buffer_;
    bool last_had_slack_ = false;
};

}  // namespace horolog
