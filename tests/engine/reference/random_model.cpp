#include <algorithm>
#include <climits>

#include "tests/engine/reference/model.hpp"

namespace horolog::reference {
namespace {

Process free_environment(const std::vector<Channel>& channels, Party party) {
    Process process{.party = party, .locations = {Location{}}};
    for (int id = 0; id < std::ssize(channels); ++id) {
        const Channel& channel = channels[id];
        if (channel.role == Role::hidden) continue;
        const bool sends = channel.role == Role::input;
        const bool gives_value = sends && channel.carries != none;
        for (int element = 0; element < channel.width; ++element) {
            for (int value = 0; value < (gives_value ? value_count : 1); ++value) {
                Edge edge{.channel = id, .sends = sends, .element = element};
                if (gives_value) edge.assignments.push_back({channel.carries, none, value});
                process.edges.push_back(edge);
            }
        }
    }
    return process;
}

/// Each model uses only some constructs: with all at once, nearly every run would be stuck early.
class Generator {
public:
    Generator(Random& random, Features features) : random_{random}, features_{features} {}

    Model generate() {
        model_.grains = 1 + below(2);
        add_channel("a", Role::input, none);
        add_channel("b", Role::input, argument);
        add_channel("o", Role::output, none);
        add_channel("p", Role::output, result);
        // A broadcast may have no receiver to give it a value.
        if (receiver_fills_in_) model_.channels.back().broadcast = false;
        add_channel("h", Role::hidden, none);
        add_channel("e", Role::hidden, none);

        for (int count = 1 + below(3); count > 0; --count) add_process(Party::iut);
        if (features_.free_environment) {
            model_.processes.push_back(free_environment(model_.channels, Party::environment));
        } else {
            for (int count = one_in(4) ? 2 : 1; count > 0; --count) add_process(Party::environment);
        }
        std::rotate(model_.processes.begin(),
                    model_.processes.begin() + below(std::ssize(model_.processes)),
                    model_.processes.end());
        int priority = 0;
        for (Process& process : model_.processes) {
            process.priority = priority;
            if (process_priorities_) priority += below(2);
        }
        return model_;
    }

private:
    int below(std::int64_t count) { return static_cast<int>(random_.below(count)); }
    bool one_in(int count) { return random_.one_in(count); }

    void add_channel(const char* name, Role role, int carries) {
        const bool may_be_urgent = role == Role::output ? features_.coupling : urgency_;
        model_.channels.push_back({name, role, one_in(6) ? 2 : 1, carries, one_in(3),
                                   may_be_urgent && one_in(3), channel_priorities_ ? below(3) : 1});
    }

    bool owns_iut_data() {
        return (party_ == Party::iut) != (features_.sharing && !receiver_fills_in_ && one_in(12));
    }
    int clock() { return owns_iut_data() ? 1 + below(iut_clocks_) : clock_count - 1; }
    int variable() { return owns_iut_data() ? below(2) : 2; }

    Comparison comparison(Relation relation) {
        Comparison drawn{.clock = clock(), .relation = relation, .constant = below(5)};
        if (const int other = clock(); diagonals_ && other != drawn.clock && one_in(2)) {
            drawn.other = other;
            drawn.constant -= 2;
        }
        if (one_in(6)) drawn.variable = variable();
        return drawn;
    }

    Location location(bool initial) {
        Location drawn;
        drawn.committed = committed_ && !initial && one_in(3);
        drawn.urgent = !drawn.committed && urgency_ && !initial && one_in(5);
        if (one_in(party_ == Party::iut ? 2 : 4)) {
            Comparison bound = comparison(one_in(3) ? Relation::less : Relation::at_most);
            bound.constant = 1 + below(4);
            drawn.invariant.push_back(bound);
        }
        if (features_.stopwatches && one_in(2)) drawn.stopped_clock = clock();
        return drawn;
    }

    /// `channel` is none for an edge that does not synchronise.
    Edge edge(const Process& process, int source, int channel, bool plain) {
        Edge drawn{source, below(std::ssize(process.locations)), channel};
        if (channel != none) synchronise(drawn);
        const bool urgent = channel != none && model_.channels[channel].urgent;
        for (int count = plain || urgent ? 0 : below(5) / 2; count > 0; --count) {
            drawn.comparisons.push_back(comparison(static_cast<Relation>(below(5))));
        }
        if (!plain && one_in(4)) drawn.conditions.push_back({variable(), below(3), one_in(2)});
        if (one_in(3)) {
            drawn.assignments.push_back({variable(), one_in(2) ? variable() : none, below(3)});
        }
        if (one_in(3)) drawn.resets.push_back({clock(), one_in(6) ? 1 + below(2) : 0});
        for (const Comparison& bound : process.locations[drawn.target].invariant) {
            if (!one_in(4)) drawn.resets.push_back({bound.clock, 0});
        }
        return drawn;
    }

    void synchronise(Edge& edge) {
        const Channel& channel = model_.channels[edge.channel];
        edge.sends = channel.role == Role::hidden
                         ? one_in(2)
                         : (channel.role == Role::output) == (party_ == Party::iut);
        edge.element = below(channel.width);
        if (channel.width > 1 && one_in(2)) edge.index = variable();
        if (channel.carries == none) return;
        if (receiver_fills_in_ && channel.role == Role::output) {
            if (!edge.sends) edge.assignments.push_back({channel.carries, below(2), 0});
        } else if (edge.sends) {
            edge.assignments.push_back({channel.carries, one_in(2) ? variable() : none, below(3)});
        } else if (one_in(2)) {
            edge.assignments.push_back({variable(), channel.carries, 0});
        }
    }

    void add_process(Party party) {
        party_ = party;
        Process process{.party = party};
        for (int count = 1 + below(3); count > 0; --count) {
            process.locations.push_back(location(process.locations.empty()));
        }
        const int hidden = party == Party::iut ? 4 : 5;
        const int first_received = party == Party::iut ? 0 : 2;
        const bool receptive = !one_in(3);
        for (int source = 0; source < std::ssize(process.locations); ++source) {
            for (int count = 1 + below(3); count > 0; --count) {
                // An observable edge tells the partition which side the process is on.
                const bool observable = process.edges.empty() || !hidden_steps_ || one_in(2);
                const int channel = observable ? below(4) : one_in(2) ? hidden : none;
                process.edges.push_back(edge(process, source, channel, false));
            }
            process.edges.push_back(edge(process, source, 2 - first_received + below(2), false));
            for (int channel = 0; receptive && channel < 2; ++channel) {
                process.edges.push_back(edge(process, source, first_received + channel, true));
            }
        }
        model_.processes.push_back(process);
    }

    Random& random_;
    Features features_;
    bool hidden_steps_ = !one_in(4);
    bool committed_ = one_in(3);
    bool urgency_ = one_in(3);
    bool diagonals_ = one_in(3);
    bool channel_priorities_ = features_.coupling && one_in(2);
    bool process_priorities_ = features_.coupling && one_in(2);
    bool receiver_fills_in_ = features_.sharing && one_in(3);
    int iut_clocks_ = one_in(6) ? 3 : 1 + below(2);
    Party party_ = Party::iut;
    Model model_;
};

}  // namespace

Model random_model(Random& random, Features features) {
    return Generator{random, features}.generate();
}

Model iut_side(const Model& model) {
    Process outside = free_environment(model.channels, Party::outside);
    for (Edge& stand_in : outside.edges) {
        if (stand_in.sends) stand_in.priority = INT_MAX;
        for (const Process& process : model.processes) {
            for (const Edge& edge : process.edges) {
                if (process.party == Party::iut || edge.channel != stand_in.channel) continue;
                if (edge.index == none && edge.element != stand_in.element) continue;
                stand_in.committed |= process.locations[edge.source].committed;
                stand_in.priority = std::max(stand_in.priority, process.priority);
            }
        }
    }
    Model side = model;
    std::erase_if(side.processes, [](const Process& p) { return p.party != Party::iut; });
    side.processes.push_back(outside);
    return side;
}

}  // namespace horolog::reference
