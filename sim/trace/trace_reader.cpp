#include "sim/trace/trace_reader.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>
#include <tuple>
#include <utility>

#include "models/interface/time_text.hpp"
#include "sim/trace/json_number.hpp"

namespace horolog {
namespace {

using Json = nlohmann::json;

constexpr std::size_t longest_line = 4 << 20;
constexpr int deepest_setting = 8;
constexpr const char* example = R"(a line is like {"t":2000000,"in":"touch"}, with t in ns)";

template <std::size_t count>
std::optional<std::array<Duration, count>> times(const Json& json, Duration least) {
    if (!json.is_array() || json.size() != count) return std::nullopt;
    std::array<Duration, count> all{};
    for (std::size_t i = 0; i < count; ++i) {
        const auto time = whole_number(json[i], least.count(), longest_time.count());
        if (!time) return std::nullopt;
        all[i] = Duration{*time};
    }
    return all;
}

Setting to_setting(const Json& json, const SourceLocation& where, int depth) {
    if (json.is_primitive()) {
        return {Setting::Kind::text,
                {},
                json.is_string() ? json.get<std::string>() : json.dump(),
                {},
                where};
    }
    if (depth > deepest_setting) throw InputError{where, "the header is nested too deeply"};
    Setting setting{
        json.is_array() ? Setting::Kind::list : Setting::Kind::table, {}, {}, {}, where};
    for (const auto& [key, value] : json.items()) {
        setting.items.push_back(to_setting(value, where, depth + 1));
        setting.items.back().key = key;
    }
    return setting;
}

}  // namespace

Setting parse_setting(std::string_view json, const SourceLocation& where) {
    return to_setting(Json::parse(json), where, 0);
}

class TraceReader::Line {
public:
    // Not zeroed, so that only the part in use takes memory.
    std::unique_ptr<char[]> text = std::make_unique_for_overwrite<char[]>(longest_line + 1);
    Json json;

    const Json* find(std::string_view key) const {
        const auto found = json.find(key);
        return found == json.end() || found->is_null() ? nullptr : &*found;
    }

    std::string text_of(std::string_view key) const {
        const Json* value = find(key);
        return value != nullptr && value->is_string() ? value->get<std::string>() : "";
    }
};

TraceReader::TraceReader(std::string path)
    : path_{std::move(path)}, file_{path_, std::ios::binary}, line_{std::make_unique<Line>()} {
    if (!read_line()) {
        throw InputError{
            {path_, 1, 1},
            warning_ ? "the trace is cut short in its first line" : "the trace is empty",
            example};
    }
    line_is_unused_ = line_->find("format") == nullptr || line_->find("t") != nullptr;
    if (!line_is_unused_) read_header();
}

TraceReader::~TraceReader() = default;

void TraceReader::refuse(const std::string& message, const std::string& hint) const {
    throw InputError{where(), message, hint};
}

bool TraceReader::read_line() {
    while (file_.getline(line_->text.get(), longest_line + 1)) {
        ++line_number_;
        const std::string_view text{
            line_->text.get(), static_cast<std::size_t>(file_.gcount() - (file_.eof() ? 0 : 1))};
        if (text.find_first_not_of(" \t\r\xEF\xBB\xBF") == std::string_view::npos) continue;
        try {
            line_->json = Json::parse(text);
        } catch (const Json::parse_error& error) {
            if (file_.eof() && error.byte > text.size()) {
                warning_ = {where(), "the trace is cut short; it is read up to the line before"};
                return false;
            }
            if (text.find('\0') != std::string_view::npos) refuse("the trace is not UTF-8 text");
            throw InputError{{path_, line_number_, static_cast<int>(error.byte)},
                             "the line is not valid JSON",
                             example};
        } catch (const Json::out_of_range&) {
            refuse("a number is too large");
        }
        if (!line_->json.is_object()) refuse("the line is not a JSON object", example);
        return true;
    }
    if (file_.eof()) return false;
    if (file_.is_open() && !file_.bad()) {
        ++line_number_;
        refuse(fmt::format("the line is over the limit of {} MiB", longest_line >> 20));
    }
    throw InputError{{path_}, fmt::format("cannot read the file: {}", std::strerror(errno))};
}

void TraceReader::read_header() {
    if (line_->text_of("format") != "horolog-trace") {
        refuse(fmt::format("the format is '{}', not 'horolog-trace'", line_->text_of("format")));
    }
    const Json* written = line_->find("version");
    const auto version = written != nullptr ? whole_number(*written, 1, INT32_MAX) : std::nullopt;
    if (!version) refuse("the header has no version");
    if (*version > trace_version) {
        refuse(fmt::format("the trace has version {}, and this horolog reads up to version {}",
                           *version, trace_version),
               "use a newer horolog");
    }
    if (const Json* seed = line_->find("seed")) {
        if (!seed->is_number_unsigned()) refuse("the seed must be a whole number, not negative");
        header_.seed = seed->get<std::uint64_t>();
    }
    header_.model_hash = line_->text_of("model_hash");
    if (const Json* bench = line_->find("bench")) header_.bench = to_setting(*bench, where(), 0);
    header_.bench.key = "bench";
    if (const Json* start = line_->find("start")) {
        const auto ends = times<2>(*start, -longest_time);
        if (!ends || (*ends)[0] > Duration{0} || (*ends)[1] < Duration{0})
            refuse("'start' must be two times in nanoseconds, with 0 between them");
        header_.start = {Instant{(*ends)[0]}, Instant{(*ends)[1]}};
    }
}

const Event* TraceReader::next() {
    while (const std::optional<Kind> kind = next_line()) {
        if (kind == Kind::event) return &event_;
    }
    return nullptr;
}

std::optional<TraceReader::Kind> TraceReader::next_line() {
    while (std::exchange(line_is_unused_, false) || read_line()) {
        if (ended_) refuse("the trace goes on after its end line");
        const bool is_event = line_->find("in") != nullptr || line_->find("out") != nullptr;
        const Json* end = line_->find("end");
        ended_ = end != nullptr && *end == true;
        if (!is_event && !ended_ && line_->find("step") == nullptr &&
            line_->find("arrives") == nullptr) {
            refuse("the line is of no known kind: it has no 'in', 'out' or 'end'", example);
        }
        end_.at = read_time();
        if (ended_) {
            end_ = {end_.at,
                    line_->text_of("verdict"),
                    line_->text_of("reason"),
                    read_slack(event_.slack),
                    {line_->text_of("hindrance"), line_->text_of("departure")}};
        }
        if (is_event) {
            read_event();
            return Kind::event;
        }
        if (!ended_) return line_->find("arrives") != nullptr ? Kind::traffic : Kind::step;
    }
    return std::nullopt;
}

Traffic TraceReader::traffic() const {
    Traffic traffic{end_.at, line_->text_of("from"), line_->text_of("to")};
    if (traffic.from.empty() || traffic.to.empty()) refuse("traffic needs a 'from' and a 'to'");
    read_values(traffic.values);
    const Json& arrivals = *line_->find("arrives");
    if (!arrivals.is_array()) refuse("'arrives' must be a list of times");
    for (const Json& arrival : arrivals) {
        const auto time =
            whole_number(arrival, end_.at.time_since_epoch().count(), 3 * longest_time.count());
        if (!time) refuse("each arrival must be a time in nanoseconds, and not before 't'");
        traffic.arrivals.emplace_back(Duration{*time});
    }
    return traffic;
}

std::vector<std::string> TraceReader::step() const {
    std::vector<std::string> edges;
    for (const Json& edge : *line_->find("step")) {
        if (!edge.is_string()) refuse("'step' must be a list of strings");
        edges.push_back(edge.get<std::string>());
    }
    return edges;
}

Instant TraceReader::read_time() {
    const Json* written = line_->find("t");
    if (written == nullptr) refuse("the line has no time 't'", example);
    // A replay may run on a little past the longest test.
    const auto time = whole_number(*written, 0, longest_time.count() / 100 * 101);
    if (!time) {
        refuse(fmt::format("'t' must be a whole number of nanoseconds, from 0 to {}",
                           to_text(longest_time)),
               "times count from the start of the run");
    }
    const Instant at{Duration{*time}};
    if (at < end_.at) {
        refuse(fmt::format("time goes back, from {} to {}", to_text(end_.at), to_text(at)));
    }
    return at;
}

void TraceReader::read_event() {
    const Json* input = line_->find("in");
    const Json* output = line_->find("out");
    if (input != nullptr && output != nullptr) refuse("the line has both 'in' and 'out'");
    const Json& name = input != nullptr ? *input : *output;
    if (!name.is_string()) refuse("the name of an event must be a string", example);
    event_.at = end_.at;
    event_.direction = input != nullptr ? Direction::input : Direction::output;
    event_.name = name.get_ref<const std::string&>();

    read_values(event_.values);

    const std::string order = input != nullptr ? line_->text_of("order") : "";
    event_.order = order == "first" ? Order::first : order == "racing" ? Order::racing : Order{};
    end_.slack = event_.slack = read_slack({});
    const Json* written = line_->find("copies");
    const auto copies = written != nullptr ? whole_number(*written, 0, 2) : 1;
    if (!copies) refuse("'copies' must be 0, 1 or 2");
    event_.copies = static_cast<std::uint8_t>(*copies);
}

void TraceReader::read_values(std::vector<std::int32_t>& into) const {
    into.clear();
    if (const Json* values = line_->find("values")) {
        if (!values->is_array()) refuse("'values' must be a list, such as [3]");
        for (const Json& value : *values) {
            const auto number = value.is_boolean() ? std::optional<std::int64_t>{value.get<bool>()}
                                                   : whole_number(value, INT32_MIN, INT32_MAX);
            if (!number) refuse("each value must be a whole number that fits 32 bits");
            into.push_back(static_cast<std::int32_t>(*number));
        }
    }
}

Slack TraceReader::read_slack(const Slack& otherwise) const {
    const Json* written = line_->find("slack");
    if (written == nullptr) return otherwise;
    const auto parts = times<3>(*written, Duration{0});
    if (!parts) refuse("'slack' must be a list of three times in nanoseconds");
    Slack slack;
    std::tie(slack.input, slack.output, slack.stall) = std::tuple_cat(*parts);
    return slack;
}

}  // namespace horolog
