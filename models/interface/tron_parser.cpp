#include "models/interface/tron_parser.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <utility>

#include "models/interface/time_text.hpp"

namespace horolog {

TronParser::TronParser(std::string_view text, SourceLocation where, bool counts_lines)
    : text_{text}, where_{std::move(where)}, counts_lines_{counts_lines} {
    skip_space();
}

bool TronParser::accept(char mark) {
    if (!text_.starts_with(mark)) return false;
    take(1);
    return true;
}

void TronParser::expect(char mark) {
    if (!accept(mark)) refuse(fmt::format("'{}'", mark));
}

std::string_view TronParser::take(std::size_t size) {
    const std::string_view taken = advance(size);
    skip_space();
    return taken;
}

std::string TronParser::word(std::string_view what) {
    std::size_t size = 0;
    while (size < text_.size() && (std::isalnum(static_cast<unsigned char>(text_[size])) != 0 ||
                                   std::string_view{"_$#"}.find(text_[size]) != text_.npos)) {
        ++size;
    }
    if (size == 0) refuse(what);
    return std::string{take(size)};
}

std::string TronParser::name(std::string_view what) {
    std::string text = word(what);
    while (true) {
        if (accept('.')) {
            text += "." + word("a name");
        } else if (accept('[')) {
            text += fmt::format("[{}]", number(INT32_MIN, INT32_MAX));
            expect(']');
        } else {
            return text;
        }
    }
}

std::int64_t TronParser::number(std::int64_t least, std::int64_t most) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text_.data(), text_.data() + text_.size(), value);
    if (error != std::errc{} || value < least || value > most) {
        refuse(fmt::format("a whole number from {} to {}", least, most));
    }
    take(static_cast<std::size_t>(end - text_.data()));
    return value;
}

std::vector<Signature> TronParser::signatures() {
    std::vector<Signature> all;
    do {
        Signature& signature = all.emplace_back();
        signature.where = where_;
        signature.channel = name("a channel");
        if (!accept('(') || accept(')')) continue;
        do {
            signature.variables.push_back(name("a variable"));
        } while (accept(','));
        expect(')');
    } while (accept(','));
    return all;
}

void TronParser::declaration(Preamble& preamble) {
    const SourceLocation where = where_;
    const std::string keyword = word("input, output, precision or timeout");
    if (keyword == "input" || keyword == "output") {
        if (accept(';')) return;
        auto& list = keyword == "input" ? preamble.interface.inputs : preamble.interface.outputs;
        for (Signature& signature : signatures()) list.push_back(std::move(signature));
    } else if (keyword == "precision") {
        using std::chrono::microseconds;
        preamble.unit = microseconds{number(1, longest_time / microseconds{1})};
    } else if (keyword == "timeout") {
        preamble.timeout = number(1, longest_time.count());
    } else {
        const std::vector<std::string> keywords{"input", "output", "precision", "timeout"};
        throw InputError{where, fmt::format("unknown keyword '{}'", keyword),
                         suggest(keyword, keywords, "keywords")};
    }
    expect(';');
}

void TronParser::refuse(std::string_view expected) const {
    const std::string_view next = text_.substr(0, text_.find_first_of("\r\n")).substr(0, 20);
    throw InputError{where_, fmt::format("expected {}, found {}", expected,
                                         at_end() ? "the end" : fmt::format("{:?}", next))};
}

void TronParser::skip_space() {
    advance(text_.find_first_not_of(" \t\r\n"));
    while (text_.starts_with("//")) {
        advance(text_.find_first_of("\r\n"));
        advance(text_.find_first_not_of(" \t\r\n"));
    }
}

std::string_view TronParser::advance(std::size_t size) {
    const std::string_view passed = text_.substr(0, size);
    text_.remove_prefix(passed.size());
    for (const char letter : counts_lines_ ? passed : std::string_view{}) {
        where_.line += letter == '\n' ? 1 : 0;
        where_.column = letter == '\n' ? 1 : where_.column + 1;
    }
    return passed;
}

}  // namespace horolog
