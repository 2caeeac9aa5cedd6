#include "tests/models/expressions/random_labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

namespace horolog::reference {
namespace {

using Int = std::int64_t;

Int between(Int low, Int value, Int high) {
    if (value < low || value > high) throw Invalid{};
    return value;
}

Int in_32_bits(Int value) { return between(INT32_MIN, value, INT32_MAX); }
Int divisor(Int value) { return value != 0 ? value : throw Invalid{}; }
Int count(Int value) { return between(0, value, INT32_MAX); }

/// For an operator that is easiest to state in real numbers.
Int rounded(double value) { return static_cast<Int>(std::floor(std::clamp(value, -1e12, 1e12))); }

struct Operator {
    const char* text;
    int level;
    Int (*apply)(Int, Int);
};

/// Those that can be joined to `=` come first.
constexpr int compound_operators = 10;
constexpr auto operators = std::to_array<Operator>({
    {"*", 4, [](Int a, Int b) { return a * b; }},
    {"/", 4, [](Int a, Int b) { return a / divisor(b); }},
    {"%", 4, [](Int a, Int b) { return a % divisor(b); }},
    {"+", 5, [](Int a, Int b) { return a + b; }},
    {"-", 5, [](Int a, Int b) { return a - b; }},
    {"<<", 6, [](Int a, Int b) { return rounded(std::ldexp(a, count(b))); }},
    {">>", 6, [](Int a, Int b) { return rounded(std::ldexp(a, -std::min<Int>(count(b), 99))); }},
    {"&", 10, [](Int a, Int b) { return a & b; }},
    {"^", 11, [](Int a, Int b) { return a ^ b; }},
    {"|", 12, [](Int a, Int b) { return a | b; }},
    {"**", 3, [](Int a, Int b) { return rounded(std::round(std::pow(a, count(b)))); }},
    {"<?", 7, [](Int a, Int b) { return a < b ? a : b; }},
    {">?", 7, [](Int a, Int b) { return a > b ? a : b; }},
    {"<", 8, [](Int a, Int b) -> Int { return a < b; }},
    {"<=", 8, [](Int a, Int b) -> Int { return a <= b; }},
    {">", 8, [](Int a, Int b) -> Int { return a > b; }},
    {">=", 8, [](Int a, Int b) -> Int { return a >= b; }},
    {"==", 9, [](Int a, Int b) -> Int { return a == b; }},
    {"!=", 9, [](Int a, Int b) -> Int { return a != b; }},
    {"xor", 14, [](Int a, Int b) -> Int { return (a != 0) != (b != 0); }},
});

/// Brackets only where the manual's table needs them, so that grouping is tested too.
std::string operand(const Term& term, int loosest) {
    return term.level <= loosest ? term.text : "(" + term.text + ")";
}

Term infix(const Term& left, const char* text, int level, const Term& right,
           std::function<Int()> run) {
    return {operand(left, level) + " " + text + " " + operand(right, level - 1), std::move(run),
            level};
}

Term number(Int value) {
    return {std::to_string(value), [value] { return value; }, 2};
}

}  // namespace

RandomLabels::RandomLabels(std::uint64_t seed)
    : slots(17),
      random_{seed, "labels"},
      declarations_{
          "typedef int[-9,9] T; T a, b, v[3], g[int[1,2]][3]; struct { T f; T w[2]; } s[2];\n"
          "const int table[3] = {2, -1, 7}; clock x[3];\n"} {
    for (int i = 0; i < std::ssize(slots); ++i) slots[i].slot = i;
    for (int i = 0; i < 2; ++i) add_function();
}

Int RandomLabels::read(const Variable& variable) {
    if (variable.slot >= 0) touched.reads.insert(variable.slot);
    return variable.value;
}

Int RandomLabels::write(Variable& variable, Int value) {
    if (variable.slot >= 0) touched.writes.insert(variable.slot);
    return variable.value = between(low, value, high);
}

Place RandomLabels::add_local(std::vector<Place>& scope) {
    Variable* local = &locals_.emplace_back();
    return scope.emplace_back(
        Place{fmt::format("k{}", locals_.size()), [local]() -> Variable& { return *local; }});
}

Term RandomLabels::within(int first, int last, int depth) {
    if (random_.one_in(3)) return number(random_.between(first, last));
    Term term = expression(depth);
    if (random_.one_in(20)) return term;
    const Int size = last - first + 1;
    if (random_.one_in(2)) {
        return {fmt::format("abs({}) % {} + {}", term.text, size, first),
                [=] { return in_32_bits(std::abs(term.run())) % size + first; }, 5};
    }
    return {fmt::format("{} >? {} <? {}", operand(term, 7), first, last),
            [=] { return std::clamp<Int>(term.run(), first, last); }, 7};
}

Place RandomLabels::place(int depth) {
    if (!assignable_.empty() && random_.one_in(2)) {
        return assignable_[random_.below(assignable_.size())];
    }
    const auto at = [this](std::string text, const std::function<Int()>& slot) {
        return Place{std::move(text), [this, slot]() -> Variable& { return slots[slot()]; }};
    };
    if (depth <= 0 || random_.one_in(3)) {
        const Int slot = random_.between(0, 1);
        return at(slot == 0 ? "a" : "b", [slot] { return slot; });
    }
    const auto index = [&](int first, int last) {
        const Term term = within(first, last, depth - 1);
        return Term{term.text, [=] { return between(first, term.run(), last) - first; }};
    };
    const auto shape = random_.below(4);
    const Term i = shape == 0 ? index(0, 2) : shape == 1 ? index(1, 2) : index(0, 1);
    if (shape == 0) return at("v[" + i.text + "]", [=] { return 2 + i.run(); });
    if (shape == 2) return at("s[" + i.text + "].f", [=] { return 11 + 3 * i.run(); });
    const Term j = index(0, shape == 1 ? 2 : 1);
    return at(fmt::format(fmt::runtime(shape == 1 ? "g[{}][{}]" : "s[{}].w[{}]"), i.text, j.text),
              [=] {
                  const Int row = (shape == 1 ? 5 : 12) + 3 * i.run();
                  return row + j.run();
              });
}

Term RandomLabels::arithmetic(int depth) {
    const Term a = expression(depth);
    const Term b = expression(depth);
    switch (random_.below(10)) {
        case 0:
            return infix(a, random_.one_in(2) ? "&&" : "and", 13, b,
                         [=] { return a.run() && b.run(); });
        case 1:
            return infix(a, random_.one_in(2) ? "||" : "or", 14, b,
                         [=] { return a.run() || b.run(); });
        case 2: return infix(a, "imply", 14, b, [=] { return !a.run() || b.run(); });
        case 3: {
            const Term c = expression(depth);
            return {operand(a, 14) + " ? " + b.text + " : " + operand(c, 15),
                    [=] { return a.run() != 0 ? b.run() : c.run(); }, 15};
        }
        default: break;
    }
    const Operator op = operators[random_.below(operators.size())];
    return infix(a, op.text, op.level, b, [=] {
        const Int left = a.run();
        return in_32_bits(op.apply(left, b.run()));
    });
}

Term RandomLabels::quantifier(int depth) {
    const auto kind = random_.below(3);
    const Int first = random_.between(-1, 1);
    // Long ranges are compiled to loops, and short ones unrolled.
    const Int last = random_.one_in(5) ? 35 : random_.between(0, 2);
    const Place name = add_local(read_only_);
    const Term body = expression(depth);
    read_only_.pop_back();
    const auto run = [=]() -> Int {
        Int total = 0;
        for (Int i = first; i <= last; ++i) {
            name.find().value = i;
            const Int value = body.run();
            if (kind == 0 && value == 0) return 0;
            if (kind == 1 && value != 0) return 1;
            if (kind == 2) total = in_32_bits(total + value);
        }
        return kind == 0 ? 1 : total;
    };
    return {fmt::format("{} ({} : int[{},{}]) {}", std::array{"forall", "exists", "sum"}[kind],
                        name.text, first, last, body.text),
            run, 17};
}

Term RandomLabels::assignment(int depth) {
    const Place target = place(depth);
    if (random_.one_in(6)) {
        return {target.text + "++", [this, target] {
                    Variable& variable = target.find();
                    return write(variable, read(variable) + 1) - 1;
                }};
    }
    const bool plain = !random_.one_in(4);
    const Operator op = operators[random_.below(compound_operators)];
    const Term source = plain ? within(low, high, depth) : within(1, 2, depth);
    const auto run = [=, this] {
        Variable& variable = target.find();
        const Int value = source.run();
        return write(variable, plain ? value : op.apply(read(variable), value));
    };
    return {fmt::format("{} {}= {}", target.text, plain ? "" : op.text, operand(source, 16)), run,
            16};
}

Term RandomLabels::call(int depth) {
    const Function function = functions_[random_.below(functions_.size())];
    const Term by_value = within(low, high, depth);
    const Place by_reference = place(depth);
    return {fmt::format("{}({}, {})", function.name, by_value.text, by_reference.text), [=] {
                const Int value = between(low, by_value.run(), high);
                return function.call(value, by_reference.find());
            }};
}

Term RandomLabels::expression(int depth) {
    const auto kind = random_.below(depth <= 0 ? 4 : 15);
    if (kind == 0) return number(random_.one_in(30) ? 2'000'000'000 : random_.between(-2, 6));
    if (kind < 4) {
        const Place source = !read_only_.empty() && random_.one_in(2)
                                 ? read_only_[random_.below(read_only_.size())]
                                 : place(depth);
        return {source.text, [this, source] { return read(source.find()); }};
    }
    if (kind == 4) {
        const Term a = expression(depth - 1);
        if (random_.one_in(2)) return {"!" + operand(a, 2), [=] { return !a.run(); }, 2};
        return {"- " + operand(a, 2), [=] { return in_32_bits(-a.run()); }, 2};
    }
    if (kind == 5) {
        const Term i = within(0, 2, depth - 1);
        return {"table[" + i.text + "]", [=] {
                    return std::array{2, -1, 7}[between(0, i.run(), 2)];
                }};
    }
    if (kind == 6) return quantifier(depth - 1);
    if (kind == 7 && effects_allowed_) return assignment(depth - 1);
    if (kind < 10 && effects_allowed_ && !functions_.empty()) return call(depth - 1);
    return arithmetic(depth - 1);
}

Term RandomLabels::reset(int depth) {
    const Term clock = within(0, 2, depth);
    const Term given = within(0, 5, depth);
    return {fmt::format("x[{}] = {}", clock.text, operand(given, 16)), [=, this] {
                const Int id = 1 + between(0, clock.run(), 2);
                return touched.resets.emplace_back(id, count(given.run())).second;
            }};
}

Term RandomLabels::loop(int depth) {
    const Term rounds = within(0, 3, 0);
    const Place counter = add_local(read_only_);
    const Term body = statement(depth);
    read_only_.pop_back();
    if (random_.one_in(2)) {
        return {fmt::format("for ({} : int[0,1]) {}", counter.text, body.text), [=] {
                    for (Int& i = counter.find().value = 0; i <= 1; ++i) body.run();
                    return 0;
                }};
    }
    return {fmt::format("{{ T {0}; for ({0} = 0; {0} < ({1}); {0}++) {2} }}", counter.text,
                        rounds.text, body.text),
            [=] {
                for (Int& i = counter.find().value = 0; i < rounds.run(); between(0, ++i, high))
                    body.run();
                return 0;
            }};
}

Term RandomLabels::statement(int depth) {
    const auto kind = random_.below(depth <= 0 ? 4 : 10);
    if (kind < 3) {
        const Term effect = kind == 0 ? reset(1) : assignment(1);
        return {effect.text + ";", effect.run};
    }
    if (kind == 3) {
        const Term result = within(low, high, 1);
        return {"return " + result.text + ";", [=]() -> Int { throw Returned{result.run()}; }};
    }
    if (kind == 4) return loop(depth - 1);
    if (kind < 7) {
        const Term test = expression(1);
        const Term then = statement(depth - 1);
        const Term otherwise = statement(depth - 1);
        return {fmt::format("if ({}) {{ {} }} else {}", test.text, then.text, otherwise.text),
                [=] { return test.run() != 0 ? then.run() : otherwise.run(); }};
    }
    const Term start = within(low, high, 1);
    const Place local = add_local(assignable_);
    const Term first = statement(depth - 1);
    const Term second = statement(depth - 1);
    assignable_.pop_back();
    return {fmt::format("{{ T {} = {}; {} {} }}", local.text, start.text, first.text, second.text),
            [=, this] {
                write(local.find(), start.run());
                first.run();
                return second.run();
            }};
}

void RandomLabels::add_function() {
    const std::string name = fmt::format("f{}", functions_.size());
    const Place parameter = add_local(assignable_);
    const auto referred = std::make_shared<Variable*>();
    assignable_.push_back({"r", [referred]() -> Variable& { return **referred; }});
    const Term body = statement(2);
    const Term result = within(low, high, 1);
    assignable_.clear();
    declarations_ += fmt::format("T {}(T {}, T &r) {{ {} return {}; }}\n", name, parameter.text,
                                 body.text, result.text);
    functions_.push_back({name, [=](Int value, Variable& reference) {
                              parameter.find().value = value;
                              *referred = &reference;
                              try {
                                  body.run();
                              } catch (const Returned& returned) {
                                  return between(low, returned.value, high);
                              }
                              return between(low, result.run(), high);
                          }});
}

Term RandomLabels::guard() {
    effects_allowed_ = false;
    const Term test = expression(3);
    const Term clock = within(0, 2, 1);
    const Term bound = expression(2);
    effects_allowed_ = true;
    return {fmt::format("({}) && x[{}] <= ({})", test.text, clock.text, bound.text), [=, this] {
                if (test.run() == 0) return 0;
                const Int id = 1 + between(0, clock.run(), 2);
                touched.upper_bounds.emplace_back(id, bound.run());
                return 1;
            }};
}

Term RandomLabels::update() {
    const Term first = random_.one_in(3) ? reset(2) : call(1);
    const Term second = assignment(3);
    return {first.text + ", " + second.text, [=] {
                first.run();
                return second.run();
            }};
}

}  // namespace horolog::reference
