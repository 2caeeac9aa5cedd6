// The tokens and declarations of TRON's trace language. Every mistake throws InputError.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "models/interface/interface.hpp"

namespace horolog {

class TronParser {
public:
    /// The text starts at `where`. Unless it `counts_lines`, all errors are there too.
    TronParser(std::string_view text, SourceLocation where, bool counts_lines);

    bool at_end() const { return text_.empty(); }
    const SourceLocation& where() const { return where_; }
    /// From the next token on.
    std::string_view rest() const { return text_; }

    bool accept(char mark);
    void expect(char mark);
    std::string_view take(std::size_t size);
    std::string word(std::string_view what);
    /// With its indices and fields, as the model spells it.
    std::string name(std::string_view what);
    std::int64_t number(std::int64_t least, std::int64_t most);

    std::vector<Signature> signatures();
    /// One statement of a preamble.
    void declaration(Preamble& preamble);

    [[noreturn]] void refuse(std::string_view expected) const;

private:
    void skip_space();
    std::string_view advance(std::size_t size);

    std::string_view text_;
    SourceLocation where_;
    bool counts_lines_;
};

}  // namespace horolog
