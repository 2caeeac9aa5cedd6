// The one way to report bad input: a model, a trace, a bench file or a flag. It gives exit code 2.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace horolog {

/// Lines and columns count from 1. Parts that are unknown stay empty or zero, and are not printed.
struct SourceLocation {
    std::string file;
    int line = 0;
    int column = 0;
};

struct Diagnostic {
    SourceLocation where;
    std::string message;
    std::string hint;
};

/// `file:line:column: severity: message`, and the hint on a line of its own.
std::string render(const Diagnostic& diagnostic, std::string_view severity);

/// A hint for a name that was not found: the nearest candidate, or else the first few, listed as
/// "the `kinds` are ...". Empty if there are no candidates.
std::string suggest(std::string_view name, std::span<const std::string> candidates,
                    std::string_view kinds);

class InputError : public std::runtime_error {
public:
    InputError(SourceLocation where, std::string message, std::string hint = {});
    explicit InputError(Diagnostic diagnostic);

    const Diagnostic& diagnostic() const { return diagnostic_; }

private:
    Diagnostic diagnostic_;
};

}  // namespace horolog
