#include "sim/bench/bench.hpp"

#include <utility>

#include "engine/testers/strategy.hpp"
#include "models/interface/time_text.hpp"
#include "sim/bench/keys.hpp"
#include "sim/programs/date_text.hpp"

namespace horolog {
namespace {

namespace fs = std::filesystem;
using Kind = Setting::Kind;

std::vector<Signature> read_signatures(const Setting& setting) {
    std::vector<Signature> all;
    for (const Setting& item : setting.as_list()) {
        const std::vector<Signature> some = parse_signatures(item.as_text(), item.where);
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

void apply_preamble(Bench& bench, const std::string& path) {
    Preamble preamble = read_preamble(path);
    bench.sources.push_back(path);
    bench.interface = std::move(preamble.interface);
    bench.unit = preamble.unit.value_or(bench.unit);
    if (!preamble.timeout) return;
    bench.timeout = preamble.timeout;
    bench.duration.reset();
}

std::vector<std::string> read_command(const Setting& setting) {
    if (setting.kind != Kind::list || setting.items.empty()) {
        throw InputError{setting.where, "a command is a list of words",
                         R"(write command = ["python3", "light.py"])"};
    }
    std::vector<std::string> words;
    for (const Setting& word : setting.as_list()) words.push_back(word.as_text());
    return words;
}

void apply_iut(IutSpec& iut, const Setting& table, const fs::path& folder, UnknownKeys unknown) {
    bool replaced = false;
    const auto replace = [&](IutSpec::Kind kind, const Setting& source) {
        if (std::exchange(replaced, true)) {
            throw InputError{source.where, "an IUT is a model, a library or a command, not several"};
        }
        // The old IUT's settings mean nothing to a new one, but a mended program starts as before.
        if (kind != IutSpec::Kind::program) {
            iut = {kind, read_path(source, folder)};
            return;
        }
        iut = {.kind = kind, .program = iut.program};
        iut.program.command = read_command(source);
        iut.program.directory = folder.empty() ? "." : folder;
    };
    const auto program = [&](const Setting& setting) -> ProgramSpec& {
        if (iut.kind == IutSpec::Kind::program) return iut.program;
        throw InputError{setting.where, "'" + setting.key + "' is for an IUT that is a command"};
    };
    read_keys(table, unknown,
              {{"model", [&](auto& path) { replace(IutSpec::Kind::model, path); }},
               {"library", [&](auto& path) { replace(IutSpec::Kind::library, path); }},
               {"command", [&](auto& words) { replace(IutSpec::Kind::program, words); }},
               {"directory", [&](auto& path) { program(path).directory = read_path(path, folder); }},
               {"environment", [&](auto& all) { read_assignments(all, program(all).environment); }},
               {"ready", [&](auto& line) { program(line).ready = line.as_text(); }},
               {"system", [&](auto& line) { iut.system = line.as_text(); }},
               {"set", [&](auto& values) { read_assignments(values, iut.settings); }}});
}

void require_virtual_clock(const Setting& setting) {
    if (setting.as_text() == "virtual") return;
    throw InputError{setting.where, "the clock '" + setting.text + "' is not supported",
                     "the only clock is 'virtual'"};
}

void add_assignments(Setting& parent, const std::map<std::string, std::string>& values,
 const std::string& key = "set") {
    for (const auto& [name, value] : values) {
        parent.item(key, Kind::table).items.push_back(Setting::of(name, value));
    }
}

}  // namespace

void apply(Bench& bench, const Setting& table, const fs::path& folder, UnknownKeys unknown) {
    const auto read_strategy = [&](const Setting& setting) {
        parse_strategy(setting.as_text(), setting.where);
        bench.strategy = setting.text;
    };
    read_keys(table, unknown,
              {{"model", [&](auto& path) { bench.model = read_path(path, folder); }},
               {"system", [&](auto& line) { bench.overrides.system = line.as_text(); }},
               {"set", [&](auto& values) { read_assignments(values, bench.overrides.constants); }},
               {"interface", [&](auto& path) { apply_preamble(bench, read_path(path, folder)); }},
               {"inputs", [&](auto& list) { bench.interface.inputs = read_signatures(list); }},
               {"outputs", [&](auto& list) { bench.interface.outputs = read_signatures(list); }},
               {"unit", [&](auto& time) { bench.unit = read_positive_time(time); }},
               {"duration", [&](auto& time) { bench.duration = read_positive_time(time); }},
               {"resolution", [&](auto& time) { bench.resolution = read_positive_time(time); }},
               {"tolerance",
                [&](auto& time) {
                    bench.tolerance = {read_time(time), read_time(time)};
                }},
               {"input_tolerance", [&](auto& time) { bench.tolerance.input = read_time(time); }},
               {"output_tolerance", [&](auto& time) { bench.tolerance.output = read_time(time); }},
               {"strategy", read_strategy},
               {"allow_silent", [&](auto& flag) { bench.allow_silent = flag.as_flag(); }},
               {"watchdog", [&](auto& time) { bench.watchdog = read_positive_time(time); }},
               {"start_date",
                [&](auto& date) { bench.start_date = parse_date(date.as_text(), date.where); }},
               {"clock", require_virtual_clock},
               {"iut", [&](auto& iut) { apply_iut(bench.iut, iut, folder, unknown); }}});
}

void apply_target(Bench& bench, const std::string& target) {
    fs::path path = target;
    std::error_code unreadable;
    if (fs::is_directory(path, unreadable)) path /= "horolog.toml";
    if (path.extension() != ".toml") {
        bench.model = target;
        return;
    }
    bench.sources.push_back(path);
    apply(bench, read_toml(path), path.parent_path());
    if (bench.model.empty()) {
        throw InputError{{path, 1, 1}, "the bench names no model", "add model = \"FILE.xml\""};
    }
}

Setting to_settings(const Bench& bench, const fs::path& folder) {
    const auto relative = [&](const std::string& path) {
        return fs::relative(fs::absolute(path), fs::absolute(folder / ".")).string();
    };
    Setting table;
    const auto add = [](Setting& to, const std::string& key, const std::string& text) {
        if (!text.empty()) to.items.push_back(Setting::of(key, text));
    };
    add(table, "model", relative(bench.model));
    add(table, "system", bench.overrides.system);
    add_assignments(table, bench.overrides.constants);
    for (const auto& [key, signatures] : {std::pair{"inputs", &bench.interface.inputs},
                                          std::pair{"outputs", &bench.interface.outputs}}) {
        for (const Signature& signature : *signatures) {
            add(table.item(key, Kind::list), key, to_text(signature));
        }
    }
    add(table, "unit", to_text(bench.unit));
    if (bench.duration) add(table, "duration", to_text(*bench.duration));
    if (bench.resolution) add(table, "resolution", to_text(*bench.resolution));
    if (!bench.tolerance.is_zero()) {
        add(table, "input_tolerance", to_text(bench.tolerance.input));
        add(table, "output_tolerance", to_text(bench.tolerance.output));
    }
    add(table, "strategy", bench.strategy);
    if (bench.allow_silent) add(table, "allow_silent", "true");
    add(table, "watchdog", to_text(bench.watchdog));
    if (bench.start_date) add(table, "start_date", date_text(*bench.start_date));

    if (bench.iut.kind == IutSpec::Kind::program) {
        const ProgramSpec& program = bench.iut.program;
        Setting& iut = table.item("iut", Kind::table);
        for (const std::string& word : program.command) {
            iut.item("command", Kind::list).items.push_back(Setting::of("command", word));
        }
        add(iut, "directory", relative(program.directory));
        add_assignments(iut, program.environment, "environment");
        add(iut, "ready", program.ready);
    } else if (bench.iut.kind != IutSpec::Kind::none) {
        Setting& iut = table.item("iut", Kind::table);
        add(iut, bench.iut.kind == IutSpec::Kind::model ? "model" : "library",
            relative(bench.iut.path));
        add(iut, "system", bench.iut.system);
    }
    if (!bench.iut.settings.empty()) {
        add_assignments(table.item("iut", Kind::table), bench.iut.settings);
    }
    return table;
}

}  // namespace horolog
