#include "models/uppaal/compile/iteration.hpp"

#include <algorithm>

#include "models/uppaal/compile/clock_constraint.hpp"
#include "models/uppaal/compile/conversion.hpp"
#include "models/uppaal/compile/expression.hpp"
#include "models/uppaal/compile/resolve_type.hpp"
#include "models/uppaal/compile/storage.hpp"

namespace horolog::uppaal {
namespace {

/// Unrolling makes indices constant, which gives faster code and sharper footprints.
constexpr std::int64_t most_unrolled = 32;

/// Only `forall` keeps clock bounds a conjunction.
NodeId compile_term(const Expr& expr, const Scope& scope, bool& has_clocks) {
    const Operand term = compile(expr.operands[0], scope);
    has_clocks = term.is_constraint();
    if (has_clocks && expr.op == Op::exists) {
        scope.compilation.fail(expr.at, "'exists' cannot range over clock constraints",
                               "use a select, which makes one edge for each value");
    }
    return expr.op == Op::forall ? as_condition(term, scope.compilation)
                                 : as_integer(term, scope.compilation);
}

NodeId unroll(const Expr& expr, const Type& range, const Scope& scope, bool& has_clocks) {
    ProgramBuilder& builder = scope.compilation.builder;
    const Op join = expr.op == Op::forall   ? Op::logical_and
                    : expr.op == Op::exists ? Op::logical_or
                                            : Op::add;
    NodeId whole = builder.constant(expr.op == Op::forall, expr.at);
    for (std::int64_t i = range.low; i <= range.high; ++i) {
        Scope body = scope.inner();
        body.copies *= range.count();
        declare_number({expr.text, expr.at}, range, static_cast<std::int32_t>(i), body);
        whole = builder.binary(join, whole, compile_term(expr, body, has_clocks), expr.at);
    }
    return whole;
}

}  // namespace

Range compile_range(const TypeSyntax& syntax, const Scope& scope) {
    Compilation& compilation = scope.compilation;
    ProgramBuilder& builder = compilation.builder;
    const Type* type = nullptr;
    if (syntax.base == TypeSyntax::Base::integer && !syntax.bounds.empty()) {
        const NodeId low = compile_integer(syntax.bounds[0], scope);
        const NodeId high = compile_integer(syntax.bounds[1], scope);
        const auto first = builder.known(low);
        const auto last = builder.known(high);
        if (!first || !last) return {&compilation.wide_integer, low, high};
        type =
            &compilation.add_type({Type::Kind::integer, *first, *last, {1, 0, 0}, true}, syntax.at);
    } else {
        type = &resolve_range(syntax, scope);
    }
    compilation.budget.require(type->count(), limits::steps, "values in one range", syntax.at);
    const NodeId low = builder.constant(type->low, syntax.at);
    return {type, low, builder.constant(type->high, syntax.at)};
}

Address declare_bound_name(const Name& name, const Type& type, Scope& scope) {
    ProgramBuilder& builder = scope.compilation.builder;
    Cell cell = describe_cell(type, builder.add_name(name.text, name.at), Cell::Use::bound);
    cell.high = std::max(cell.low, cell.high);
    const Address address = builder.add_local(cell, cell.high, name.at);
    scope.declare(name, local_place(type, address, false, name.at, scope.compilation));
    return address;
}

void declare_number(const Name& name, const Type& type, std::int32_t number, Scope& scope) {
    const NodeId node = scope.compilation.builder.constant(number, name.at);
    scope.declare(name, Operand::value(type, node, name.at));
}

Operand compile_quantifier(const Expr& expr, const Scope& scope) {
    Compilation& compilation = scope.compilation;
    const Address mark = compilation.builder.next_local();
    const Range range = compile_range(*expr.type, scope);
    const std::int64_t count = range.type->count();
    bool has_clocks = false;
    NodeId node = no_node;
    if (count > 0 && count * scope.copies <= most_unrolled) {
        node = unroll(expr, *range.type, scope, has_clocks);
    } else {
        Scope body = scope.inner();
        const Address cell = declare_bound_name({expr.text, expr.at}, *range.type, body);
        const NodeId term = compile_term(expr, body, has_clocks);
        node = compilation.builder.add({expr.op, range.low, range.high, term, cell}, expr.at);
    }
    if (has_clocks) return constraint(node, expr.at, compilation);
    return Operand::value(expr.op == Op::sum ? compilation.wide_integer : compilation.boolean,
                          compilation.builder.fold(node, mark), expr.at);
}

}  // namespace horolog::uppaal
