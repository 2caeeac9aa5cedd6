#include "engine/games/game.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "engine/games/exact_way.hpp"

namespace horolog {
namespace {

using Place = Arena::Place;
using Transition = Arena::Transition;

/// With stopwatches the fixed point need not exist, so there must be limits.
constexpr std::size_t most_zones_of_a_place = 300;
constexpr std::size_t most_work = 3'000'000;

void unite_all(Zones& zones, const Zones& more) {
    for (const Zone& zone : more) unite(zones, zone);
}

Zones common(const Zones& some, const Zones& others) {
    Zones both;
    for (const Zone& one : some) {
        for (Zone other : others) {
            if (other.intersect(one)) unite(both, std::move(other));
        }
    }
    return both;
}

/// The valuations from which waiting gets to the zone without touching a bad one on the way.
Zones safely_before(const Zone& good, const Zones& bad, const Place& place) {
    const auto past = [&](Zone zone) {
        if (!place.is_urgent) zone.rewind(place.stopped);
        return zone;
    };
    const Zone earlier = past(good);
    Zones safe = common({earlier}, {place.invariant});
    for (const Zone& hazard : bad) {
        if (Zone overlap = hazard; !overlap.intersect(earlier)) continue;
        const Zone threatened = past(hazard);
        Zones clear = without({earlier}, {threatened});
        for (const Zone& ahead : without(common({good}, {threatened}), {hazard}))
            clear.push_back(past(ahead));
        safe = common(safe, clear);
    }
    return safe;
}

class Attractor {
public:
    /// Grows one of the two sets of each plan.
    Attractor(Game& game, Zones Game::Plan::*set)
        : game_{game},
          set_{set},
          is_cooperative_{set == &Game::Plan::hopeful},
          is_waiting_(game.plans.size()) {}

    /// False if it has met a limit.
    bool grow() {
        for (std::size_t number = 0; number < game_.plans.size(); ++number) {
            if (!(game_.plans[number].*set_).empty()) wake_before(number);
        }
        for (; !waiting_.empty() && work_ < most_work; waiting_.pop_front()) {
            const int number = waiting_.front();
            is_waiting_[number] = false;
            if (update(game_.arena.places[number], game_.plans[number])) wake_before(number);
        }
        return waiting_.empty() && !is_cut_;
    }

private:
    void wake_before(std::size_t number) {
        for (const int earlier : game_.arena.places[number].predecessors) {
            if (!is_waiting_[earlier]) waiting_.push_back(earlier);
            is_waiting_[earlier] = true;
        }
    }

    Zones leading_in(const Transition& transition) {
        Zones sources;
        ++work_;
        if (transition.target == Arena::nowhere) return sources;
        for (Zone zone : game_.plans[transition.target].*set_) {
            ++work_;
            if (step_back(transition.resets, transition.source, zone))
                unite(sources, std::move(zone));
        }
        return sources;
    }

    bool update(const Place& place, Game::Plan& plan) {
        Zones& set = plan.*set_;
        is_cut_ |= set.size() > most_zones_of_a_place;
        if (set.size() > most_zones_of_a_place) return false;

        // Where an input can go two ways, the opponent picks.
        struct Offer {
            Zones good;
            Zones risky;
        };
        std::map<std::pair<SymbolId, std::vector<std::int32_t>>, Offer> offers;
        Zones good = is_cooperative_ ? Zones{} : place.forced;
        Zones bad;
        for (const Transition& transition : place.transitions) {
            const Zones in = leading_in(transition);
            if (is_cooperative_ && in.empty()) continue;
            Offer* const offer = transition.is_input
                                     ? &offers[{transition.action.symbol, transition.action.values}]
                                     : nullptr;
            if (offer != nullptr || is_cooperative_)
                unite_all(offer != nullptr ? offer->good : good, in);
            if (!is_cooperative_)
                unite_all(offer != nullptr ? offer->risky : bad, without({transition.source}, in));
        }
        good = without(std::move(good), bad);

        Zones ruled = set;
        for (const auto& [input, offer] : offers) {
            Zones fresh;
            unite_all(fresh, without(without(without(offer.good, offer.risky), bad), ruled));
            for (const Zone& zone : fresh)
                plan.rules.push_back({zone, {input.first, input.second}});
            unite_all(ruled, fresh);
        }
        unite_all(good, ruled);

        bool has_grown = false;
        for (const Zone& zone : good) {
            work_ += (1 + bad.size()) * (1 + set.size());
            for (Zone& part : safely_before(zone, bad, place)) {
                if (without({part}, set).empty()) continue;
                unite(set, std::move(part));
                has_grown = true;
            }
        }
        return has_grown;
    }

    Game& game_;
    Zones Game::Plan::*set_;
    bool is_cooperative_;
    std::deque<int> waiting_;
    std::vector<bool> is_waiting_;
    std::size_t work_ = 0;
    bool is_cut_ = false;
};

bool holds_start(const Zones& zones) {
    return std::ranges::any_of(zones, [](const Zone& zone) {
        return zone.view().includes(Zone{zone.view().dimension()});
    });
}

}  // namespace

Zones Game::Plan::times_of(const Transition& input) const {
    Zones times;
    for (Rule rule : rules) {
        if (rule.input == input.action && rule.zone.intersect(input.source))
            unite(times, rule.zone);
    }
    return times;
}

Game::Game(std::shared_ptr<const Specification> model, Aim wanted)
    : specification{std::move(model)},
      aim{std::move(wanted)},
      arena{*specification, aim},
      plans(arena.places.size()) {
    for (std::size_t number = 0; number < plans.size(); ++number) {
        const Place& place = arena.places[number];
        if (place.fate == Fate::accepted) plans[number].winning = {place.invariant};
    }
    const bool has_all_winning = Attractor{*this, &Plan::winning}.grow() && arena.is_whole;
    for (Plan& plan : plans) plan.hopeful = plan.winning;
    is_solved = Attractor{*this, &Plan::hopeful}.grow() && arena.is_whole;
    starts_winning = holds_start(plans.front().winning);

    if ((is_solved && !holds_start(plans.front().hopeful)) ||
        (arena.has_stopwatches && !has_exact_way(*this, Inputs::all).value_or(true))) {
        standing = Standing::unreachable;
    } else if (starts_winning && !arena.has_stopwatches && !arena.hides_choices) {
        standing = Standing::winning;
    } else if (!starts_winning && has_all_winning && !arena.has_stopwatches) {
        standing = Standing::cooperative;
    }
}

std::string Game::summary() const {
    switch (standing) {
        case Standing::winning:
            return fmt::format("a winning strategy reaches {} on every conforming IUT", aim_name());
        case Standing::cooperative:
            return fmt::format("no strategy can force {}, so the test counts on the IUT's help",
                               aim_name());
        case Standing::unreachable: return fmt::format("no run of the model meets {}", aim_name());
        case Standing::undecided: break;
    }
    return fmt::format("the test heads for {}, but cannot promise to get there: {}", aim_name(),
                       arena.has_stopwatches ? "games with stopwatches are only approximated"
                       : starts_winning      ? "the model hides choices from the tester"
                                             : "the game is over the limits");
}

std::string_view to_text(Game::Standing standing) {
    constexpr std::array names{"winning", "cooperative", "undecided", "unreachable"};
    return names.at(static_cast<std::size_t>(standing));
}

}  // namespace horolog
