// The textbook semantics of a model, one region at a time. A region is held as one of its points,
// in eighths of a grain: the fractions that are not zero are 1/8, 2/8, ... in their order.
//
// Regions are exact for strict and closed bounds alike. With stopwatches they are exact as long as
// steps are taken only at whole grains.
#pragma once

#include <optional>
#include <utility>

#include "tests/engine/reference/model.hpp"

namespace horolog::reference {

/// It has no padding, so it is compared and hashed as bytes.
struct Region {
    std::int16_t clocks[clock_count] = {};
    std::int8_t locations[most_processes] = {};
    std::int8_t variables[variable_count] = {};
    /// How many of a trace's inputs and outputs lie behind it.
    std::int8_t inputs = 0;
    std::int8_t outputs = 0;

    /// The last whole grain.
    int time() const { return clocks[0] / 8; }
    bool is_at_whole_time() const { return clocks[0] % 8 == 0; }
    /// Twice the time, and odd between two whole grains.
    int half_time() const { return 2 * time() + (is_at_whole_time() ? 0 : 1); }
};

struct Label {
    Role role = Role::hidden;
    int channel = none;
    int element = 0;
    int value = none;

    bool operator==(const Label&) const = default;
};

struct Transition {
    Label label;
    /// Process and edge, the sender first.
    std::vector<std::pair<int, const Edge*>> moves;
    Region target;
    /// Only a committed location of the outside lets it go first.
    bool needs_committed_outside = false;
};

class Regions {
public:
    explicit Regions(Model model);

    const Model& model() const { return model_; }

    /// The next region in time, if time may pass.
    std::optional<Region> delay(const Region& from) const;
    std::vector<Transition> transitions(const Region& from) const;
    bool is_committed(const Region& region) const;
    bool holds(const Region& region, const std::vector<Comparison>& comparisons) const;

private:
    /// Every choice of edges whose guards hold and whose channels match, with no target yet.
    std::vector<Transition> synchronisations(const Region& from, bool only_urgent) const;
    void add_receivers(const Region& from, const Transition& sent,
                       std::vector<Transition>& all) const;
    bool complete(const Region& from, Transition& transition) const;
    bool blocks(const Transition& high, const Transition& low) const;
    bool is_enabled(const Region& region, int process, const Edge& edge) const;
    bool meets_invariants(const Region& region) const;
    const Location& location(const Region& region, int process) const;
    int element(const Region& region, const Edge& edge) const;
    void normalise(Region& region) const;

    Model model_;
    int processes_;
    /// In eighths. No comparison tells larger values apart.
    int ceilings_[clock_count] = {};
};

}  // namespace horolog::reference
