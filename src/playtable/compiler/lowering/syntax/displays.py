"""Displays and comprehensions."""

from __future__ import annotations

import ast
import dataclasses
import functools
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder, Frame, Label, Position
from playtable.compiler.lowering.core.routines import names_bound_by
from playtable.compiler.lowering.core.static_values import Body, Operand, Spread, Stream
from playtable.compiler.lowering.syntax import branching, expressions, targets
from playtable.compiler.lowering.values import (
    containers,
    fixed_order,
    generators,
    iteration,
    records,
    subscripts,
    tuples,
    variables,
)
from playtable.compiler.lowering.values.containers import Add
from playtable.compiler.prelude import dicts
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.sets import Set
from playtable.compiler.types import INT, STR, Array, Enumeration, Type, present

T = TypeVar("T")

_LONGEST_IN_REGISTERS = 4
_LITERAL = (ast.Constant, ast.Tuple, ast.UnaryOp, ast.USub, ast.Load)


def lower_items(cx: Builder, cls: type, items: Sequence[ast.expr], expected: Type | None) -> Value:
    (wanted,) = containers.expected_arguments(cls, expected)

    def produce(add: Add) -> None:
        for item in items:
            if isinstance(item, ast.Starred):
                source = expressions.lower(cx, item.value)
                containers.add_all(
                    cx, cls, source if cls is Set else fixed_order.in_order(cx, source, item.value), add
                )
            else:
                add(expressions.lower(cx, item, wanted))

    return containers.build(cx, cls, produce, expected)


def _as_tuple(node: ast.List | ast.Set) -> ast.expr:
    """A display that nothing keeps, as a tuple, which needs no memory. A long one must be a constant."""
    is_literal = all(isinstance(part, _LITERAL) for item in node.elts for part in ast.walk(item))
    is_short = len(node.elts) <= _LONGEST_IN_REGISTERS and not any(
        isinstance(it, ast.Starred) for it in node.elts
    )
    return _tuple_of(node) if node.elts and (is_literal or is_short) else node


@functools.lru_cache(maxsize=8192)
def _tuple_of(node: ast.List | ast.Set) -> ast.expr:
    """Always the same node, since lowering keeps notes by node."""
    return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)


def lower_looped(cx: Builder, node: ast.expr) -> Value:
    """Lower what a loop goes through."""
    return expressions.lower(cx, _as_tuple(node) if isinstance(node, ast.List) else node)


def lower_compared(cx: Builder, left: Value, op: ast.cmpop, node: ast.expr) -> Value:
    """Lower the right side of a comparison."""
    of = present(left.type)
    if not isinstance(op, ast.In | ast.NotIn):
        return expressions.lower(cx, node)
    is_plain = isinstance(node, ast.Set) and not any(isinstance(item, ast.Starred) for item in node.elts)
    if not (isinstance(node, ast.Set) and is_plain and (of in (INT, STR) or isinstance(of, Enumeration))):
        return lower_looped(cx, node)
    items = [expressions.lower(cx, item) for item in node.elts]

    def produce(add: Add) -> None:
        for item in items:
            add(item)

    # An item of another type may have no hash, or one of its own.
    is_alike = all(item.type is of for item in items)
    return tuples.pack(cx, items) if is_alike else containers.build(cx, Set, produce, None)


def lower_spreading(cx: Builder, items: Sequence[ast.expr], expected: Type | None) -> list[Value]:
    """The items of a tuple or a call, with each `*` opened out if its length is known."""
    wanted = None if expected is None else present(expected)
    values: list[Value] = []
    for place, item in enumerate(items):
        if not isinstance(item, ast.Starred):
            values.append(expressions.lower(cx, item, tuples.expected_item(wanted, place, len(items))))
            continue
        source = iteration.as_iterable(
            cx, fixed_order.in_order(cx, expressions.lower(cx, item.value), item.value)
        )
        if (known := tuples.items_of(cx, source)) is not None:
            values += known
        else:
            values.append(
                Spread(
                    source
                    if isinstance(source.type, Array)
                    else containers.from_iterable(cx, List, source, None)
                )
            )
    return values


def lower_dict(cx: Builder, node: ast.Dict, expected: Type | None) -> Value:
    wanted_key, wanted_value = containers.expected_arguments(dicts.Dict, expected)

    entries: list[tuple[Operand | None, Operand]] = list(zip(node.keys, node.values, strict=True))
    named: dict[str, Value] = {}
    while (
        entries
        and isinstance(name := getattr(entries[0][0], "value", None), str)
        and isinstance(entries[0][0], ast.Constant)
    ):
        named[name] = cx.evaluate(entries.pop(0)[1], wanted_value)
    if not entries:
        return containers.dict_of(cx, None, named, expected)
    if entries[0][0] is None:
        source = cx.evaluate(entries[0][1])
        entries[0] = None, source
        if records.is_record(source):
            made = records.make(cx, named) if named else cx.call_method(source, "copy")
            for key, value in entries[not named :]:
                if key is None:
                    cx.call_method(made, "update", cx.evaluate(value))
                else:
                    cx.call_method(made, "__setitem__", cx.evaluate(key), cx.evaluate(value))
            return made

    def produce(add: Add) -> None:
        for key, value in [*((Const(name, STR), value) for name, value in named.items()), *entries]:
            if key is None:
                containers.add_all(cx, dicts.Dict, cx.evaluate(value), add)
            else:
                add(cx.evaluate(key, wanted_key), cx.evaluate(value, wanted_value))

    return containers.build(cx, dicts.Dict, produce, expected, is_display=None not in node.keys)


def _comprehension(cx: Builder, clauses: Sequence[ast.comprehension], element: Callable[[], Value]) -> Stream:
    """As in Python, the first iterable is evaluated at once and the rest when the loops run."""
    home = cx.frame
    path = (home.path, home.node)
    first = lower_looped(cx, clauses[0].iter)
    names = Counter(name for clause in clauses for name in names_bound_by(clause.target))

    def run(body: Body, unordered: bool) -> None:
        frame = Frame(home.routine, names, path, home, home, home.reader, home.owner, True, clauses[0].iter)

        outer_sets = cx.open_sets

        def unordered_part(lower: Callable[[], T]) -> T:
            with generators.in_order_of_set(cx, outer_sets):
                return lower()

        def loop(depth: int, source: Value) -> None:
            def inside(item: Value) -> None:
                following = Label()
                with cx.path():
                    targets.assign(cx, clauses[depth].target, item, in_order=True)
                    for test in clauses[depth].ifs:
                        passed = Label()
                        unordered_part(functools.partial(branching.branch_on, cx, test, passed, following))
                        cx.enter(passed)
                    if depth + 1 < len(clauses):
                        loop(depth + 1, unordered_part(lambda: lower_looped(cx, clauses[depth + 1].iter)))
                    else:
                        body(unordered_part(element))
                    cx.jump(following)
                cx.enter(following)

            if not unordered or cx.worklist.mode.sorts_sets:
                source = fixed_order.in_order(cx, source, clauses[depth].iter)
            iteration.iterate(cx, source, inside, unordered=unordered)

        outside = Position(cx)
        variables.declare(cx, frame, {})
        loop(0, first)
        variables.forget(cx, frame)
        outside.restore_frame()

    is_endless, is_authors = (
        getattr(first, flag, False) for flag in ("may_be_endless", "is_authors_function")
    )
    return Stream(run, cx.loop_depth, may_be_endless=is_endless, is_authors_function=is_authors)


def lower_generator(cx: Builder, node: ast.GeneratorExp) -> Value:
    stream = _comprehension(cx, node.generators, lambda: expressions.lower(cx, node.elt))

    def run(body: Body, unordered: bool) -> None:
        with generators.as_generator_body(cx):
            stream.run(body, unordered)

    return dataclasses.replace(stream, run=run) if cx.frame.is_authors else stream


def lower_comprehension(cx: Builder, node: ast.ListComp | ast.SetComp, expected: Type | None) -> Value:
    cls = List if isinstance(node, ast.ListComp) else Set
    (wanted,) = containers.expected_arguments(cls, expected)
    run = _comprehension(cx, node.generators, lambda: expressions.lower(cx, node.elt, wanted)).run
    return containers.build(cx, cls, lambda add: run(add, cls is Set), expected)


def lower_dict_comprehension(cx: Builder, node: ast.DictComp, expected: Type | None) -> Value:
    key, value = containers.expected_arguments(dicts.Dict, expected)

    def entry() -> Value:
        return tuples.pack(
            cx, [expressions.lower(cx, node.key, key), expressions.lower(cx, node.value, value)]
        )

    run = _comprehension(cx, node.generators, entry).run
    return containers.build(
        cx, dicts.Dict, lambda add: run(lambda pair: add(*subscripts.unpacked(cx, pair, 2)), False), expected
    )
