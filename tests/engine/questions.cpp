#include "tests/engine/questions.hpp"

#include <fmt/format.h>

#include <array>

#include "models/uppaal/queries.hpp"
#include "tests/engine/twin.hpp"

namespace horolog {
namespace {

using reference::none;
using reference::Relation;

std::string name_of(const reference::Model& model, int process) {
    const bool is_iut = model.processes[process].party == reference::Party::iut;
    return (is_iut ? "Iut" : "Env") + std::to_string(process);
}

Question draw(const reference::Model& model, Random& random, bool only_closed) {
    const auto below = [&](std::size_t count) { return static_cast<int>(random.below(count)); };
    Question drawn{.process = below(model.processes.size())};
    drawn.location = below(model.processes[drawn.process].locations.size());
    drawn.text = fmt::format("{}.L{}", name_of(model, drawn.process), drawn.location);
    if (random.one_in(2)) {
        const auto [variable, value, equal] =
            drawn.condition.emplace(reference::Condition{below(3), below(3), random.one_in(2)});
        drawn.text += fmt::format(" && v{} {} {}", variable, equal ? "==" : "!=", value);
    }
    if (!random.one_in(3)) {
        constexpr std::array relations{"<", "<=", "==", ">=", ">"};
        const int relation = only_closed ? 1 + below(3) : below(5);
        reference::Comparison& c = drawn.comparison.emplace(
            reference::Comparison{1 + below(4), none, static_cast<Relation>(relation), below(6)});
        if (random.one_in(20)) c.other = 1 + c.clock % 4;
        drawn.negates_comparison = !only_closed && random.one_in(3);
        drawn.text += fmt::format(" && {}(x{}{} {} {})", drawn.negates_comparison ? "!" : "",
                                  c.clock, c.other == none ? "" : fmt::format(" - x{}", c.other),
                                  relations[relation], c.constant);
    }
    if (!only_closed && random.one_in(3)) {
        drawn.deadlock = !random.one_in(3);
        drawn.text += *drawn.deadlock ? " && deadlock" : " && !deadlock";
    }
    return drawn;
}

std::vector<Question> draw_all(reference::Model& model, Random& random, int count,
                               bool only_closed) {
    model.grains = 1;
    std::vector<Question> all(count);
    for (Question& question : all) question = draw(model, random, only_closed);
    return all;
}

/// A location that is never entered makes the regions fine enough.
reference::Model with_bounds(reference::Model model, const std::vector<Question>& questions) {
    reference::Location& unreached = model.processes[0].locations.emplace_back();
    for (const Question& question : questions) {
        if (question.comparison) unreached.invariant.push_back(*question.comparison);
    }
    return model;
}

Network compile(const reference::Model& model, const std::vector<Question>& questions,
                std::vector<Query>& queries) {
    std::vector<QuerySource> sources;
    sources.reserve(questions.size());
    for (const Question& question : questions) {
        sources.push_back({QuerySource::Kind::goal, "question", question.text});
    }
    QueriedNetwork read = read_with_queries(xta_text(model), "random.xta", {}, sources);
    queries = std::move(read.queries);
    return std::move(read.network);
}

}  // namespace

bool Question::holds(const reference::Regions& regions, const reference::Region& region) const {
    if (region.locations[process] != location) return false;
    if (condition &&
        (region.variables[condition->variable] == condition->value) != condition->equal)
        return false;
    if (comparison && regions.holds(region, {*comparison}) == negates_comparison) return false;
    return !deadlock || is_deadlocked(regions, region) == *deadlock;
}

const reference::Visit* Question::first(const reference::Regions& regions,
                                        const reference::Survey& survey) const {
    const reference::Visit* best = nullptr;
    for (const reference::Visit& visit : survey.visits) {
        if (best != nullptr && (visit.cost > best->cost || best->region.is_at_whole_time())) break;
        if (holds(regions, visit.region)) best = &visit;
    }
    return best;
}

Quiz::Quiz(reference::Model drawn, Random& random, int count, bool only_closed)
    : model{std::move(drawn)},
      questions{draw_all(model, random, count, only_closed)},
      regions{with_bounds(model, questions)},
      specification{compile(model, questions, queries), interface_of(model),
                    std::chrono::milliseconds{1}} {}

std::string Quiz::process_name(int process) const { return name_of(model, process); }

}  // namespace horolog
