#include "sim/report/log.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "sim/report/plain_text.hpp"

namespace horolog {
namespace {

void log(Diagnostic diagnostic, std::string_view severity) {
    for (std::string* text : {&diagnostic.where.file, &diagnostic.message, &diagnostic.hint}) {
        *text = printable(*text);
    }
    std::fputs((render(diagnostic, severity) + "\n").c_str(), stderr);
}

}  // namespace

void log_line(std::string_view line) { std::fputs((printable(line) + "\n").c_str(), stderr); }

void log_lines(std::string_view text) {
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        log_line(line);
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
}

void show_progress(std::string_view line) {
    static const bool is_terminal = ::isatty(STDERR_FILENO) != 0;
    if (is_terminal) std::fputs(("\x1b[K" + std::string{line} + "\r").c_str(), stderr);
}

void log_warning(const Diagnostic& warning) { log(warning, "warning"); }
void log_error(const Diagnostic& error) { log(error, "error"); }

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw InputError{{}, std::string{"cannot write the result: "} + std::strerror(errno)};
    }
}

}  // namespace horolog
