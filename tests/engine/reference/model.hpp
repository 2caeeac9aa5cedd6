// Small networks of timed automata as plain data. Nothing in this folder uses the engine or the
// model reader, so that a fault there cannot hide by being on both sides of a comparison.
#pragma once

#include <cstdint>
#include <horolog/random.hpp>
#include <string>
#include <vector>

namespace horolog::reference {

inline constexpr int none = -1;
inline constexpr int most_processes = 5;
/// Clock 0 is the time since the start. The last one is the environment's.
inline constexpr int clock_count = 5;
/// Every variable is in 0..2. The IUT owns the first two, the environment the third.
inline constexpr int variable_count = 5;
inline constexpr int value_count = 3;
/// The variables that inputs and outputs carry.
inline constexpr int argument = 3;
inline constexpr int result = 4;

enum class Relation : std::uint8_t { less, at_most, equal, at_least, greater };

/// `clock - other  relation  constant + variable`.
struct Comparison {
    int clock = 1;
    int other = none;
    Relation relation = Relation::at_most;
    int constant = 0;
    int variable = none;
};

/// `variable == value`, or `!=`.
struct Condition {
    int variable = 0;
    int value = 0;
    bool equal = true;
};

/// `variable = (source + constant) % 3`.
struct Assignment {
    int variable = 0;
    int source = none;
    int constant = 0;
};

struct Reset {
    int clock = 1;
    int value = 0;
};

enum class Role : std::uint8_t { input, output, hidden };

/// An array of `width` channels.
struct Channel {
    std::string name;
    Role role = Role::hidden;
    int width = 1;
    int carries = none;
    bool broadcast = false;
    bool urgent = false;
    /// Edges with no channel have priority 1.
    int priority = 1;
};

struct Edge {
    int source = 0;
    int target = 0;
    int channel = none;
    bool sends = false;
    /// The element is `(index + element) % width`, where `index` is a variable.
    int index = none;
    int element = 0;
    std::vector<Comparison> comparisons;
    std::vector<Condition> conditions;
    std::vector<Assignment> assignments;
    std::vector<Reset> resets;
    /// For an edge of the outside: it stands for one that leaves a committed location.
    bool committed = false;
    /// For an edge of the outside: the highest priority of a process that it stands for.
    int priority = 0;
};

struct Location {
    bool urgent = false;
    bool committed = false;
    std::vector<Comparison> invariant;
    int stopped_clock = none;
};

/// The outside is an environment that may give any input at any time, and takes every output.
enum class Party : std::uint8_t { iut, environment, outside };

struct Process {
    Party party = Party::iut;
    int priority = 0;
    /// The first is initial.
    std::vector<Location> locations;
    std::vector<Edge> edges;
};

struct Model {
    /// Events are stamped in whole grains. A model unit has this many.
    int grains = 1;
    std::vector<Channel> channels;
    /// By rising priority.
    std::vector<Process> processes;
};

/// What random models may hold beyond the rest of the language.
struct Features {
    /// Priorities and urgent outputs, by which an environment shapes what the IUT side can do.
    bool coupling = false;
    /// Variables and clocks that both sides use, or outputs whose receiver assigns the value.
    bool sharing = false;
    bool stopwatches = false;
    /// The environment gives any input at any time, and takes every output.
    bool free_environment = false;
};

Model random_model(Random& random, Features features);

/// The model with the outside in place of its environment.
Model iut_side(const Model& model);

std::string xta_text(const Model& model);
std::string variable_name(int variable);

}  // namespace horolog::reference
