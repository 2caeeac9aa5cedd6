#include "sim/report/log.hpp"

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

void log_warning(const Diagnostic& warning) { log(warning, "warning"); }
void log_error(const Diagnostic& error) { log(error, "error"); }

void print_result(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() ||
        std::fflush(stdout) != 0) {
        throw InputError{{}, std::string{"cannot write the result: "} + std::strerror(errno)};
    }
}

}  // namespace horolog
