#include "models/interface/interface.hpp"

#include <fmt/format.h>

#include <cctype>
#include <charconv>
#include <utility>

#include "models/interface/time_text.hpp"
#include "models/source/text_file.hpp"

namespace horolog {
namespace {

/// Reads TRON's declarations. In a file it counts lines; elsewhere all errors are at `where`.
class Parser {
public:
    Parser(std::string_view text, SourceLocation where, bool whole_file)
        : text_{text}, where_{std::move(where)}, whole_file_{whole_file} {
        skip_space();
    }

    bool at_end() const { return text_.empty(); }
    const SourceLocation& where() const { return where_; }

    bool accept(char mark) {
        if (!text_.starts_with(mark)) return false;
        take(1);
        return true;
    }

    void expect(char mark) {
        if (!accept(mark)) refuse(fmt::format("'{}'", mark));
    }

    std::string word(std::string_view what) {
        std::size_t size = 0;
        while (size < text_.size() && (std::isalnum(static_cast<unsigned char>(text_[size])) != 0 ||
                                       std::string_view{"_$#"}.find(text_[size]) != text_.npos)) {
            ++size;
        }
        if (size == 0) refuse(what);
        return std::string{take(size)};
    }

    std::int64_t number(std::int64_t least, std::int64_t most) {
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(text_.data(), text_.data() + text_.size(), value);
        if (error != std::errc{} || value < least || value > most) {
            refuse(fmt::format("a whole number from {} to {}", least, most));
        }
        take(static_cast<std::size_t>(end - text_.data()));
        return value;
    }

    std::vector<Signature> signatures() {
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

    [[noreturn]] void refuse(std::string_view expected) const {
        const std::string_view next = text_.substr(0, text_.find_first_of("\r\n")).substr(0, 20);
        throw InputError{where_, fmt::format("expected {}, found {}", expected,
                                             at_end() ? "the end" : fmt::format("{:?}", next))};
    }

private:
    std::string name(std::string_view what) {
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

    std::string_view take(std::size_t size) {
        const std::string_view taken = advance(size);
        skip_space();
        return taken;
    }

    void skip_space() {
        advance(text_.find_first_not_of(" \t\r\n"));
        while (text_.starts_with("//")) {
            advance(text_.find('\n'));
            advance(text_.find_first_not_of(" \t\r\n"));
        }
    }

    std::string_view advance(std::size_t size) {
        const std::string_view passed = text_.substr(0, size);
        text_.remove_prefix(passed.size());
        for (const char letter : whole_file_ ? passed : std::string_view{}) {
            where_.line += letter == '\n' ? 1 : 0;
            where_.column = letter == '\n' ? 1 : where_.column + 1;
        }
        return passed;
    }

    std::string_view text_;
    SourceLocation where_;
    bool whole_file_;
};

}  // namespace

std::vector<Signature> parse_signatures(std::string_view text, const SourceLocation& where) {
    Parser parser{text, where, false};
    std::vector<Signature> signatures = parser.signatures();
    if (!parser.at_end()) parser.refuse("a channel such as touch or level(v,w)");
    return signatures;
}

std::string to_text(const Signature& signature) {
    if (signature.variables.empty()) return signature.channel;
    return fmt::format("{}({})", signature.channel, fmt::join(signature.variables, ","));
}

Preamble read_preamble(const std::string& path) {
    const std::string text = read_text_file(path, 16 << 20);
    Parser parser{text, {path, 1, 1}, true};
    Preamble preamble;
    do {
        const SourceLocation where = parser.where();
        const std::string keyword = parser.word("input, output, precision or timeout");
        if (keyword == "input" || keyword == "output") {
            if (parser.accept(';')) continue;
            auto& list =
                keyword == "input" ? preamble.interface.inputs : preamble.interface.outputs;
            for (Signature& signature : parser.signatures()) list.push_back(std::move(signature));
        } else if (keyword == "precision") {
            using std::chrono::microseconds;
            preamble.unit = microseconds{parser.number(1, longest_time / microseconds{1})};
        } else if (keyword == "timeout") {
            preamble.timeout = parser.number(1, longest_time.count());
        } else {
            const std::vector<std::string> keywords{"input", "output", "precision", "timeout"};
            throw InputError{where, fmt::format("unknown keyword '{}'", keyword),
                             suggest(keyword, keywords, "keywords")};
        }
        parser.expect(';');
    } while (!parser.at_end());
    return preamble;
}

}  // namespace horolog
