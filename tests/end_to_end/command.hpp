// Runs the built program as a user would, in a scratch folder.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace horolog::testing {

std::filesystem::path source_dir();
std::filesystem::path build_dir();

/// One line of --json. Strings lose their quotes; other values keep their JSON form.
using Record = std::map<std::string, std::string>;

std::vector<Record> parse_records(const std::string& lines);

struct Run {
    /// The exit code, or 128 plus a signal.
    int code = 0;
    std::string out;
    std::string err;
    long peak_kib = 0;

    std::vector<Record> records() const { return parse_records(out); }
    /// Throws unless there is exactly one.
    Record record() const;
    /// Whether stdout or stderr holds the text.
    bool says(const std::string& text) const { return (out + err).find(text) != std::string::npos; }
};

/// A folder that is removed afterwards. As a Boost.Test fixture, each case gets its own.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    const std::filesystem::path& folder() const { return folder_; }
    void write(const std::string& name, const std::string& text) const;
    std::string read(const std::string& name) const;

    /// Runs horolog with the folder as its working directory.
    Run horolog(const std::vector<std::string>& arguments) const;
    /// Runs a command with bash there, with horolog on the PATH.
    Run shell(const std::string& command) const;

private:
    Run execute(std::vector<std::string> words) const;

    std::filesystem::path folder_;
};

}  // namespace horolog::testing
