// Makes random labels and functions, each as text and as a closure that does what the text means.
// The closures share no code with the compiler or the interpreter, and note all that they touch.
#pragma once

#include <horolog/random.hpp>

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace horolog::reference {

/// What UPPAAL calls an invalid evaluation.
struct Invalid {};

struct Variable {
    std::int64_t value = 0;
    /// -1 for a variable of a function.
    int slot = -1;
};

struct Term {
    std::string text;
    std::function<std::int64_t()> run;
    /// The row of its outermost operator in the manual's table, where 1 binds tightest.
    int level = 1;
};

struct Place {
    std::string text;
    std::function<Variable&()> find;
};

struct Touched {
    std::set<int> reads;
    std::set<int> writes;
    /// Clock and value.
    std::vector<std::pair<int, std::int64_t>> resets;
    std::vector<std::pair<int, std::int64_t>> upper_bounds;
};

class RandomLabels {
public:
    /// Of every variable.
    static constexpr int low = -9;
    static constexpr int high = 9;

    explicit RandomLabels(std::uint64_t seed);

    const std::string& declarations() const { return declarations_; }
    Term guard();
    Term update();

    /// In the order of their declarations.
    std::vector<Variable> slots;
    Touched touched;

private:
    struct Function {
        std::string name;
        std::function<std::int64_t(std::int64_t, Variable&)> call;
    };
    /// Thrown by `return`.
    struct Returned {
        std::int64_t value;
    };

    Term expression(int depth);
    Term arithmetic(int depth);
    Term quantifier(int depth);
    Term assignment(int depth);
    Term call(int depth);
    /// Usually, but not always, brought within the range.
    Term within(int first, int last, int depth);
    Place place(int depth);
    Term statement(int depth);
    Term loop(int depth);
    Term reset(int depth);
    void add_function();

    /// Brings a new name into scope, which can be read and perhaps assigned.
    Place add_local(std::vector<Place>& scope);
    std::int64_t read(const Variable& variable);
    std::int64_t write(Variable& variable, std::int64_t value);

    Random random_;
    std::string declarations_;
    std::deque<Variable> locals_;
    std::vector<Place> assignable_;
    std::vector<Place> read_only_;
    std::vector<Function> functions_;
    bool effects_allowed_ = true;
};

}  // namespace horolog::reference
