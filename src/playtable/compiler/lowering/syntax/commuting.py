"""Recognising the loops whose steps give the same result in any order, and so may run over a set."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import names_bound_by, source_of
from playtable.compiler.lowering.syntax import expressions
from playtable.compiler.lowering.values import iteration, variables
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.sets import Set
from playtable.compiler.types import BOOL, INT, Instance, Type

_LOOKING = ("abs", "all", "any", "isinstance", "len", "max", "min", "sum")


def is_order_free(cx: Builder, loop: ast.For) -> bool:
    """Whether each step only tests, and then counts, fills a set, sets its own item or returns a constant.

    What a step changes must be read by no other, and the loop's variable must be read by nothing after it.
    """
    assert cx.frame.routine is not None
    tests: list[ast.expr] = []
    steps = list(_steps(loop.body, tests))
    own = set(names_bound_by(loop.target))
    if loop.orelse or _is_read_outside(own, loop, cx.frame.routine.node):
        return False
    changed: list[str] = []
    if not (
        steps and all(_returns_constant(step) and source_of(step) == source_of(steps[0]) for step in steps)
    ):
        for step in steps:
            target, operands = _change(cx, step, loop.target, own)
            if target is None:
                return False
            changed.append(source_of(target))
            tests += operands
    own_items = {f"{target}[{source_of(loop.target)}]" for target in changed}
    return len(set(changed)) == len(changed) and all(_only_looks(cx, it, changed, own_items) for it in tests)


def _steps(body: Sequence[ast.stmt], tests: list[ast.expr]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If):
            tests.append(statement.test)
            yield from _steps([*statement.body, *statement.orelse], tests)
        elif not isinstance(statement, ast.Pass | ast.Continue):
            yield statement


def _returns_constant(step: ast.stmt) -> bool:
    return isinstance(step, ast.Return) and not any(isinstance(node, ast.Name) for node in ast.walk(step))


def _is_read_outside(names: set[str], loop: ast.For, node: ast.AST) -> bool:
    if isinstance(node, ast.Name):
        return node.id in names and isinstance(node.ctx, ast.Load)
    if node is loop or (isinstance(node, ast.For) and names <= set(names_bound_by(node.target))):
        return False
    return any(_is_read_outside(names, loop, child) for child in ast.iter_child_nodes(node))


def _change(
    cx: Builder, step: ast.stmt, item: ast.expr, own: set[str]
) -> tuple[ast.expr | None, list[ast.expr]]:
    """What a step changes and what it reads, if it is of a kind that commutes."""
    match step:
        case ast.Expr(ast.Call(ast.Attribute(target, "add" | "discard"), [value], [])):
            if (of := _type_of(cx, target, own)) and iteration.is_a(of, Set):
                return target, [value]
        case ast.Assign([ast.Subscript(target, key)], value) | ast.AugAssign(
            ast.Subscript(target, key), _, value
        ):
            of = _type_of(cx, target, own)
            # A new key of a dict would take its place from the order.
            is_update = isinstance(step, ast.AugAssign) and isinstance(of, Instance) and of.cls is Dict
            is_board = isinstance(of, Instance) and hasattr(of.cls, "_has_fixed_order")
            if (
                of
                and source_of(key) == source_of(item)
                and (is_update or is_board or iteration.is_a(of, List))
            ):
                return target, [value]
        case ast.AugAssign(target, ast.Add() | ast.Sub(), value) if _type_of(cx, target, own) in (INT, BOOL):
            return target, [value]
        case ast.Assign([ast.Name() as target], ast.Constant()):
            return target, []
    return None, []


def _type_of(cx: Builder, node: ast.expr, own: set[str]) -> Type | None:
    """The type of a name or a chain of attributes that is the same in every step."""
    root = node
    while isinstance(root, ast.Attribute):
        root = root.value
    return expressions.lower(cx, node).type if isinstance(root, ast.Name) and root.id not in own else None


def _only_looks(cx: Builder, node: ast.AST, changed: list[str], own_items: set[str]) -> bool:
    if isinstance(node, ast.Name | ast.Attribute | ast.Subscript):
        if source_of(node) in own_items:
            return True
        if source_of(node) in changed:
            return False
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", "")
        if name not in _LOOKING or variables.find(cx.frame, name):
            return False
    return not isinstance(node, ast.NamedExpr | ast.Yield | ast.YieldFrom) and all(
        _only_looks(cx, child, changed, own_items) for child in ast.iter_child_nodes(node)
    )
