"""Jumping by a test, and narrowing the variables that it tells about."""

from __future__ import annotations

import ast

from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.bindings import Variable
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.syntax import displays, expressions
from playtable.compiler.lowering.values import comparisons, conditions, narrowing, variables
from playtable.compiler.types import (
    NONE,
    Optional,
    Type,
    is_empty,
    present,
)


def branch_on(
    cx: Builder, node: ast.expr, if_true: Label, if_false: Label, *, keep: bool = False
) -> Value | None:
    """Jump by a test, narrowing variables on the way. With `keep`, return its value unless that is a bool."""
    frame = cx.frame
    outer, frame.node = frame.node, node
    value = None
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        branch_on(cx, node.operand, if_false, if_true)
    elif isinstance(node, ast.BoolOp) and not keep:
        with cx.path():
            for operand in node.values[:-1]:
                more = Label()
                branch_on(
                    cx, operand, *((if_true, more) if isinstance(node.op, ast.Or) else (more, if_false))
                )
                cx.enter(more)
            branch_on(cx, node.values[-1], if_true, if_false)
    elif isinstance(node, ast.Compare):
        _branch_on_comparison(cx, node, if_true, if_false)
    elif isinstance(node, ast.Call) and _is_isinstance(cx, node):
        subject = expressions.lower(cx, node.args[0])
        holds, *narrowed = conditions.is_instance(
            cx, subject, conditions.classes_in(cx, expressions.lower(cx, node.args[1]))
        )
        branch_narrowing(cx, holds, subject_variable(cx, node.args[0]), narrowed, (if_true, if_false))
    else:
        value = expressions.lower(cx, node)
        narrowed = [present(value.type) if isinstance(value.type, Optional) else None, None]
        _branch_on_presence(cx, conditions.truth(cx, value), node, narrowed, (if_true, if_false))
    frame.node = outer
    return value


def _is_isinstance(cx: Builder, node: ast.Call) -> bool:
    is_named = isinstance(node.func, ast.Name) and node.func.id == "isinstance"
    return is_named and len(node.args) == 2 and variables.find(cx.frame, "isinstance") is None


def subject_variable(cx: Builder, node: ast.expr) -> Variable | None:
    named = node.target if isinstance(node, ast.NamedExpr) else node
    return variables.find(cx.frame, named.id) if isinstance(named, ast.Name) else None


def branch_narrowing(
    cx: Builder,
    holds: Value,
    variable: Variable | None,
    narrowed: list[Type | None],
    labels: tuple[Label, Label],
) -> None:
    environment = cx.environment
    counts = [len(label.incoming) for label in labels]
    cx.branch(holds, *labels)
    for label, count, to in zip(labels, counts, narrowed, strict=True):
        if len(label.incoming) > count and to is not None and not is_empty(to):
            label.incoming[-1] = variables.narrowed(environment, variable, to)


def _branch_on_presence(
    cx: Builder, holds: Value, subject: ast.expr, narrowed: list[Type | None], labels: tuple[Label, Label]
) -> None:
    counts = [len(label.incoming) for label in labels]
    branch_narrowing(cx, holds, subject_variable(cx, subject), narrowed, labels)
    for label, count, to in zip(labels, counts, narrowed, strict=True):
        if len(label.incoming) > count and to not in (None, NONE):
            label.incoming[-1] = narrowing.noting_presence(cx, label.incoming[-1], subject)


def _branch_on_comparison(cx: Builder, node: ast.Compare, if_true: Label, if_false: Label) -> None:
    left = expressions.lower(cx, node.left)
    with cx.path():
        for op, operand in zip(node.ops[:-1], node.comparators, strict=False):
            right, more = expressions.lower(cx, operand), Label()
            cx.branch(conditions.truth(cx, comparisons.compare(cx, op, left, right)), more, if_false)
            cx.enter(more)
            left = right
        op, right = node.ops[-1], displays.lower_compared(cx, left, node.ops[-1], node.comparators[-1])
        narrowed: list[Type | None] = [None, None]
        if len(node.ops) == 1 and right.type is NONE and isinstance(left.type, Optional):
            if isinstance(op, ast.Is | ast.Eq):
                narrowed = [NONE, left.type.inner]
            elif isinstance(op, ast.IsNot | ast.NotEq):
                narrowed = [left.type.inner, NONE]
        holds = conditions.truth(cx, comparisons.compare(cx, op, left, right))
        _branch_on_presence(cx, holds, node.left, narrowed, (if_true, if_false))
