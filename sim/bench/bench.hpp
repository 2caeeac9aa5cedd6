// What to test, against what, and how: everything about a run but its seed.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/testers/event.hpp"
#include "models/interface/interface.hpp"
#include "models/uppaal/reader.hpp"
#include "sim/bench/setting.hpp"
#include "sim/programs/program_spec.hpp"

namespace horolog {

struct IutSpec {
    enum class Kind : std::uint8_t { none, model, library, program };

    Kind kind = Kind::none;
    std::string path;
    /// A model's constants, what a library reads with setting(), or a program's variables.
    std::map<std::string, std::string> settings;
    /// Replaces a model's system line.
    std::string system;
    ProgramSpec program;
};

struct Bench {
    std::string model;
    ModelOverrides overrides;
    Interface interface;
    Duration unit = std::chrono::milliseconds{1};
    std::optional<Duration> duration;
    /// From a TRON preamble, in model units. `duration` wins over it.
    std::optional<std::int64_t> timeout;
    std::optional<Duration> resolution;
    Tolerance tolerance;
    std::string strategy = "edges";
    bool allow_silent = false;
    /// How long, on the wall clock, the IUT may compute without letting anything else happen.
    Duration watchdog = std::chrono::seconds{5};
    /// What the clocks of programs show at first, as the time since 1970.
    std::optional<Duration> start_date;
    IutSpec iut;
    /// The bench and interface files that it was read from.
    std::vector<std::string> sources;
};

enum class UnknownKeys : std::uint8_t { refuse, ignore };

/// Overrides the bench with a table of settings whose paths are relative to `folder`. Throws
/// InputError.
void apply(Bench& bench, const Setting& table, const std::filesystem::path& folder,
           UnknownKeys unknown = UnknownKeys::refuse);

/// Overrides the bench with a model, a bench file, or a folder that holds horolog.toml.
void apply_target(Bench& bench, const std::string& target);

/// What apply() turns back into the same bench, with paths relative to `folder`.
Setting to_settings(const Bench& bench, const std::filesystem::path& folder);

}  // namespace horolog
