// Products and games, against the regions of random models.
#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "engine/games/game.hpp"
#include "models/uppaal/reader.hpp"
#include "tests/engine/cases.hpp"
#include "tests/engine/questions.hpp"
#include "tests/engine/twin.hpp"

namespace horolog {
namespace {

using namespace std::chrono_literals;
using reference::Region;
using reference::Role;

/// Three open locations, then Accept and Reject. The clock stops in the second.
struct DrawnPurpose {
    struct Rule {
        int from = 0;
        /// Or `no_symbol`, for any other.
        SymbolId symbol = no_symbol;
        /// It holds from this many units on, or else only below that.
        int bound = 0;
        bool is_above = false;
        bool resets = false;
        int to = 0;
    };

    DrawnPurpose(const Alphabet& actions, Random& random) : alphabet{actions} {
        const auto below = [&](int count) { return static_cast<int>(random.below(count)); };
        for (int from = 0; from < 3; ++from) {
            for (SymbolId symbol = no_symbol; symbol < std::ssize(alphabet.symbols()); ++symbol) {
                const int bound = below(5);
                for (const bool is_above : {false, true}) {
                    if (random.one_in(2))
                        rules.push_back({from, symbol, bound, is_above, random.one_in(2),
                                         random.one_in(12) ? 4 : below(4)});
                }
            }
        }
    }

    Purpose compile(const Specification& specification) const {
        constexpr std::array names{"A", "B", "C", "Accept", "Reject"};
        std::map<std::string, int> channels;
        for (const Symbol& symbol : alphabet.symbols())
            channels[symbol.name.substr(0, symbol.name.find('['))] +=
                symbol.name.ends_with(']') ? 1 : 0;
        std::string text = "clock own; chan any";
        for (const auto& [name, size] : channels)
            text += ", " + name + (size == 0 ? "" : fmt::format("[{}]", size));
        text +=
            ";\nprocess P() { state A, B { own' == 0 }, C, Accept, Reject; init A; trans Reject -> "
            "A "
            "{ sync any?; }";
        for (const Rule& rule : rules) {
            text +=
                fmt::format(",\n{} -> {} {{ guard own {} {}; sync {}?; {} }}", names.at(rule.from),
                            names.at(rule.to), rule.is_above ? ">=" : "<", rule.bound,
                            rule.symbol == no_symbol ? "any" : alphabet[rule.symbol].name,
                            rule.resets ? "assign own = 0;" : "");
        }
        return to_purpose(read_uppaal_text(text + "; }\nsystem P;", "purpose.xta"), specification);
    }

    bool accepts(const Twin& twin, const reference::Trace& trace) const {
        int location = 0;
        int clock = 0;
        int now = 0;
        for (const reference::Stamped& event : trace.events) {
            const int delay = event.at - std::exchange(now, event.at);
            clock += location == 1 ? 0 : delay;
            const Rule* taken = nullptr;
            // The rules for any other action come first, so a named one overrides them.
            for (const Rule& rule : rules) {
                if (rule.from == location &&
                    (rule.symbol == no_symbol || rule.symbol == twin.action(event.label).symbol) &&
                    (clock >= rule.bound * twin.model().grains) == rule.is_above) {
                    taken = &rule;
                }
            }
            if (taken != nullptr)
                std::tie(location, clock) = std::pair{taken->to, taken->resets ? 0 : clock};
        }
        return location == 3;
    }

    const Alphabet& alphabet;
    std::vector<Rule> rules;
};

bool product_accepts(Product& product, const Twin& twin, const reference::Trace& trace) {
    StateSet states = product.semantics().empty_set();
    states.insert(product.initial_row().data(), Zone{product.view().dimension()});
    for (const reference::Stamped& event : trace.events) {
        const std::int64_t at = twin.instant(event.at).time_since_epoch().count();
        StateSet after = product.semantics().empty_set();
        for (std::size_t next = 0; next < states.entries(); ++next) {
            const std::vector<std::int32_t> row{states[next].row,
                                                states[next].row + product.view().row_size()};
            Zone zone{states[next].zone};
            product.delay(row.data(), zone);
            zone.confine(time_clock, 0, at);
            product.steps({row.data(), zone}, [&](const Step& step) {
                Zone target{step.source};
                for (const Reset& reset : step.resets) target.assign(reset.clock, reset.value);
                if (step.symbol == no_symbol) return states.insert(step.target, target);
                if (Action{step.symbol, {step.values.begin(), step.values.end()}} ==
                        twin.action(event.label) &&
                    target.confine(time_clock, at, at)) {
                    after.insert(step.target, target);
                }
            });
        }
        states = after;
    }
    return !states.empty() && product.fate(states[0].row) == Fate::accepted;
}

/// The game on regions, whose clock for the time since the start is kept from counting.
class RegionGame {
public:
    RegionGame(const reference::Regions& regions, const Question& goal) {
        number({});
        for (std::size_t next = 0; next < nodes_.size() && !is_too_large(); ++next) {
            const Region region = nodes_[next].region;
            nodes_[next].is_won = goal.holds(regions, region);
            is_reachable |= nodes_[next].is_won;
            if (nodes_[next].is_won) continue;
            const std::optional<Region> later = regions.delay(region);
            const int successor = later ? number(*later) : -1;
            nodes_[next].later = successor;
            for (const reference::Transition& move : regions.transitions(region)) {
                const int target = number(move.target);
                const reference::Label& label = move.label;
                (label.role == Role::input
                     ? nodes_[next].inputs[{label.channel, label.element, label.value}]
                     : nodes_[next].opponent)
                    .push_back(target);
            }
        }
    }

    bool is_too_large() const { return nodes_.size() > 1500; }

    bool is_winning() {
        const auto all_won = [&](const std::vector<int>& targets) {
            return std::ranges::all_of(targets, [&](int target) { return nodes_[target].is_won; });
        };
        for (bool grew = true; std::exchange(grew, false);) {
            for (Node& node : nodes_) {
                if (node.is_won || !all_won(node.opponent)) continue;
                node.is_won =
                    (node.later < 0 ? !node.opponent.empty() : nodes_[node.later].is_won) ||
                    std::ranges::any_of(node.inputs,
                                        [&](const auto& input) { return all_won(input.second); });
                grew |= node.is_won;
            }
        }
        return nodes_.front().is_won;
    }

    bool is_reachable = false;

private:
    struct Node {
        Region region;
        bool is_won = false;
        int later = -1;
        std::vector<int> opponent;
        std::map<std::array<int, 3>, std::vector<int>> inputs;
    };

    int number(Region region) {
        region.clocks[0] = 0;
        unsigned fractions = 1;
        for (const std::int16_t clock : region.clocks) fractions |= 1U << (clock % 8);
        for (std::int16_t& clock : region.clocks)
            clock = static_cast<std::int16_t>(clock / 8 * 8 +
                                              std::popcount(fractions & ((1U << (clock % 8)) - 1)));
        region.clocks[0] = fractions == 1 ? 0 : 1;
        const auto [entry, is_new] = numbers_.try_emplace(
            std::bit_cast<std::array<char, sizeof region>>(region), nodes_.size());
        if (is_new) nodes_.push_back({region});
        return entry->second;
    }

    std::vector<Node> nodes_;
    std::map<std::array<char, sizeof(Region)>, int> numbers_;
};

/// One IUT process with two clocks and many moves of both players, so that timing decides.
reference::Model small_game(Random& random) {
    reference::Model model = reference::random_model(random, {.free_environment = true});
    const auto below = [&](std::size_t count) { return static_cast<int>(random.below(count)); };
    const auto compare = [&](int relations) {
        return reference::Comparison{1 + below(2), reference::none,
                                     static_cast<reference::Relation>(below(relations)),
                                     1 + below(3)};
    };
    reference::Process iut{.locations = std::vector<reference::Location>(4)};
    for (reference::Location& location : iut.locations) {
        if (random.one_in(2)) location.invariant.push_back(compare(2));
    }
    while (iut.edges.size() < 10) {
        reference::Edge edge{below(4), below(4), below(model.channels.size())};
        reference::Channel& channel = model.channels[edge.channel];
        channel.urgent = channel.broadcast = false;
        if (channel.role == Role::hidden) continue;
        edge.sends = channel.role == Role::output;
        if (!random.one_in(4)) edge.comparisons.push_back(compare(5));
        if (random.one_in(2)) edge.resets.push_back({1 + below(2)});
        iut.edges.push_back(edge);
    }
    std::erase_if(model.processes,
                  [](const auto& process) { return process.party == reference::Party::iut; });
    model.processes.insert(model.processes.begin(), iut);
    for (reference::Process& process : model.processes) process.priority = 0;
    return model;
}

BOOST_AUTO_TEST_SUITE(games)

BOOST_AUTO_TEST_CASE(a_product_accepts_exactly_what_both_parts_do) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(150); ++seed) {
        Random random{seed, "products"};
        const Twin twin{reference::random_model(random, {.coupling = seed % 3 == 0}), 1ms};
        const DrawnPurpose drawn{twin.specification.alphabet, random};
        const Purpose purpose = drawn.compile(twin.specification);
        Product product{twin.specification, &purpose};
        for (int round = 0; round < 4; ++round) {
            reference::Trace trace = random_run(twin.closed, random);
            if (round % 2 == 1) mutate(trace, twin.model(), random);
            if (trace.events.empty()) continue;
            trace.end = trace.events.back().at;
            const auto explanation = explain(twin.closed, trace);
            if (!explanation) break;
            const bool is_wanted = drawn.accepts(twin, trace);
            BOOST_TEST_REQUIRE(
                product_accepts(product, twin, trace) == (explanation->complete && is_wanted),
                twin.report(seed, trace));
            spread.count(fmt::format("model {}, purpose {}", explanation->complete, is_wanted));
        }
    }
    spread.require({{"model true, purpose true", 60},
                    {"model true, purpose false", 60},
                    {"model false, purpose true", 20}});
}

BOOST_AUTO_TEST_CASE(the_solver_agrees_with_the_game_on_regions) {
    Spread spread;
    for (std::uint64_t seed = 0; seed < seeds(300); ++seed) {
        Random random{seed, "games"};
        const Quiz quiz{seed % 6 == 0 ? reference::random_model(random, {.free_environment = true})
                                      : small_game(random),
                        random, 16};
        // An urgent input is a deadline of the tester's, which the regions would take for the
        // IUT's.
        if (std::ranges::any_of(quiz.model.channels,
                                [](auto& c) { return c.urgent && c.role == Role::input; }))
            continue;
        const auto specification = std::make_shared<Specification>(quiz.specification);
        for (std::size_t i = 0; i < quiz.questions.size(); ++i) {
            const Question& goal = quiz.questions[i];
            if (goal.comparison || goal.deadlock || goal.holds(quiz.regions, {})) continue;
            RegionGame reference{quiz.regions, goal};
            if (reference.is_too_large()) break;
            const Game game{specification, {.goal = quiz.queries[i].goal}};
            BOOST_TEST_CONTEXT("seed " << seed << ": " << goal.text << "\n"
                                       << xta_text(quiz.model)) {
                BOOST_TEST_REQUIRE(game.is_solved);
                BOOST_TEST_REQUIRE(game.starts_winning == reference.is_winning());
                BOOST_TEST_REQUIRE((game.standing != Game::Standing::unreachable) ==
                                   reference.is_reachable);
            }
            spread.count(game.starts_winning      ? "winning"
                         : reference.is_reachable ? "cooperative"
                                                  : "unreachable");
        }
    }
    spread.require({{"winning", 20}, {"cooperative", 40}, {"unreachable", 50}});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace horolog
