"""Expressions, by kind of node."""

from __future__ import annotations

import ast

from playtable.compiler.inference.declarations import mangled
from playtable.compiler.inference.relations import join_all
from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.core.static_values import (
    FALSE,
    NOTHING,
    TRUE,
    Closure,
    Operand,
    symbol,
)
from playtable.compiler.lowering.library.handlers import handles
from playtable.compiler.lowering.syntax import branching, calls, displays, targets
from playtable.compiler.lowering.values import (
    attributes,
    comparisons,
    conditions,
    constants,
    containers,
    conversions,
    fixed_order,
    formatting,
    iteration,
    merging,
    narrowing,
    operators,
    text,
    variables,
)
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.sets import Set
from playtable.compiler.source import Definition
from playtable.compiler.types import (
    BOOL,
    NONE,
    Type,
    present,
)

_CALLING = (ast.Call, ast.Yield, ast.YieldFrom)


def lower(cx: Builder, node: ast.expr, expected: Type | None = None) -> Value:
    """`expected` is a hint, which gives new containers their item type."""
    frame = cx.frame
    outer, frame.node = frame.node, node
    value = narrowing.narrowed(cx, node, _lower(cx, node, expected))
    if cx.has_narrowed and isinstance(node, _CALLING) and frame.is_authors:
        narrowing.after_call(cx)
    frame.node = outer
    return value


def _lower(cx: Builder, node: ast.expr, expected: Type | None) -> Value:
    match node:
        case ast.Name():
            if node.id == "NotImplemented":
                return comparisons.not_implemented(cx)
            return variables.read(cx, node.id)
        case ast.Attribute():
            return attributes.get(cx, lower(cx, node.value), attribute_name(cx, node))
        case ast.Call():
            return calls.lower_call(cx, node, expected)
        case ast.Constant():
            return constants.constant(cx, node.value)
        case ast.Subscript():
            return targets.lower_subscript(cx, node, expected)
        case ast.BinOp():
            return _binary(cx, node, expected)
        case ast.Compare() if len(node.ops) == 1:
            left, (op,), (right,) = lower(cx, node.left), node.ops, node.comparators
            return comparisons.compare(cx, op, left, displays.lower_compared(cx, left, op, right))
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return truth_of(cx, node)
        case ast.UnaryOp():
            return operators.unary(cx, node.op, lower(cx, node.operand))
        case ast.BoolOp():
            return _short_circuit(cx, node, expected)
        case ast.IfExp():
            labels = Label(), Label()
            branching.branch_on(cx, node.test, *labels)
            branches = [lambda: lower(cx, node.body, expected), lambda: lower(cx, node.orelse, expected)]
            return merging.from_branches(cx, labels, branches, expected)
        case ast.NamedExpr():
            targets.assign(cx, node.target, lower(cx, node.value, targets.expected_type(cx, node.target)))
            return variables.read(cx, node.target.id)
        case ast.Tuple():
            return containers.tuple_of(cx, displays.lower_spreading(cx, node.elts, expected), expected)
        case ast.List() | ast.Set():
            return displays.lower_items(cx, List if isinstance(node, ast.List) else Set, node.elts, expected)
        case ast.Dict():
            return displays.lower_dict(cx, node, expected)
        case ast.ListComp() | ast.SetComp():
            return displays.lower_comprehension(cx, node, expected)
        case ast.DictComp():
            return displays.lower_dict_comprehension(cx, node, expected)
        case ast.GeneratorExp():
            return displays.lower_generator(cx, node)
        case ast.Lambda():
            return local_function(cx, node)
        case ast.JoinedStr():
            return formatting.f_string(cx, node)
        case ast.Yield() | ast.YieldFrom():
            return _yield(cx, node)
    cx.refuse(f"`{ast.unparse(node)}` cannot be compiled.", "Write it in a plainer form.")


def attribute_name(cx: Builder, node: ast.Attribute) -> str:
    return mangled(node.attr, cx.frame.owner)


def _binary(cx: Builder, node: ast.BinOp, expected: Type | None) -> Value:
    is_container = isinstance(node.left, ast.List | ast.ListComp)
    left = lower(cx, node.left, expected if is_container else None)
    if isinstance(node.op, ast.Mod) and text.is_string(left.type):
        return formatting.with_percent(cx, left, node.right)
    return operators.binary(cx, node.op, left, lower(cx, node.right))


def truth_of(cx: Builder, node: ast.expr) -> Value:
    labels = Label(), Label()
    branching.branch_on(cx, node, *labels)
    return merging.from_branches(cx, labels, [lambda: TRUE, lambda: FALSE])


def _short_circuit(cx: Builder, node: ast.BoolOp, expected: Type | None) -> Value:
    merge = merging.Merge(cx, expected)
    is_or = isinstance(node.op, ast.Or)
    with cx.path():
        for operand in node.values[:-1]:
            decided, more = Label(), Label()
            value = branching.branch_on(
                cx, operand, *((decided, more) if is_or else (more, decided)), keep=True
            )
            with cx.path():
                cx.enter(decided)
                merge.add(_deciding_value(cx, value, is_or))
            cx.enter(more)
        merge.add(lower(cx, node.values[-1], expected))
    found = [value.type for _, value in merge.ends]
    if BOOL in found and join_all(found) is None:
        for of in found:
            if of is not BOOL and of is not NONE:
                cx.facts.add(conditions.STANDS_FOR, present(of))
        merge.map(lambda value: conditions.truth(cx, value))
    return merge.finish()


def _deciding_value(cx: Builder, value: Value | None, was_true: bool) -> Value:
    """An operand of `and` or `or`, given what its truth turned out to be."""
    if value is None or value.type is BOOL:
        return TRUE if was_true else FALSE
    if was_true:
        return conversions.reinterpret(cx, value, present(value.type))
    return NOTHING if conditions.is_always_true(cx, present(value.type)) else value


def local_function(cx: Builder, node: Definition) -> Value:
    assert cx.frame.routine is not None
    routine = cx.worklist.inner_routine(cx.frame.routine, node)
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    written = [*zip(positional[len(positional) - len(given.defaults) :], given.defaults, strict=True)]
    written += [
        (each, default) for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default
    ]
    defaults = {parameter.arg: lower(cx, default) for parameter, default in written}
    if defaults or any(variables.find(cx.frame, name) for name in routine.scope.free):
        return Closure(routine, cx.frame, defaults)
    return symbol(routine)


def _yield(cx: Builder, node: ast.Yield | ast.YieldFrom) -> Value:
    body = cx.frame.on_yield
    assert body is not None
    value = NOTHING if node.value is None else lower(cx, node.value)
    if isinstance(node, ast.Yield):
        body(value)
    else:
        iteration.iterate(cx, fixed_order.in_order(cx, value, node.value), body)
    return NOTHING


@handles(bool, syntax=True)
def _bool(cx: Builder, operand: Operand = FALSE) -> Value:
    return conditions.truth(cx, operand) if isinstance(operand, Value) else truth_of(cx, operand)
