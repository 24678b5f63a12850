"""Building containers: displays, comprehensions, and copies of other iterables."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from playtable.compiler.inference.hints import parameters_of
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering import (
    attributes,
    calls,
    conditions,
    construction,
    conversions,
    expressions,
    iteration,
    merging,
    targets,
    tuples,
    variables,
)
from playtable.compiler.lowering.builder import Builder, DeadEnd, Frame, Label, Position
from playtable.compiler.lowering.routines import names_bound_by
from playtable.compiler.lowering.values import Arguments, Body, Spread, Stream, integer
from playtable.compiler.prelude import dicts
from playtable.compiler.prelude.lists import Deque, List
from playtable.compiler.prelude.sets import FrozenSet, Set
from playtable.compiler.types import INT, NONE, STR, Array, Instance, Type, optional, present

Add: TypeAlias = Callable[..., None]
"""Takes an item, or a key and a value."""


def _expected_arguments(cls: type, expected: Type | None) -> Sequence[Type | None]:
    wanted = None if expected is None else present(expected)
    if isinstance(wanted, Instance) and wanted.cls is cls:
        return wanted.arguments
    return [None] * len(parameters_of(cls))


def build(cx: Builder, cls: type, produce: Callable[[Add], None], expected: Type | None) -> Value:
    """A new container of what `produce` adds. Its type is settled once all the items have been seen."""
    site, start = cx.here(), Position(cx)
    opening = cx.leave_gap()
    entries: list[tuple[tuple[Position, Label], list[Value]]] = []

    def add(*values: Value) -> None:
        stored = [conversions.storable(cx, value) for value in values]
        entries.append((cx.leave_gap(), stored))

    with cx.path():
        produce(add)
    end = Position(cx)
    arguments = []
    for place, wanted in enumerate(_expected_arguments(cls, expected)):
        column = [values[place] for _, values in entries]
        found = merging.common_type(cx, column, wanted, "This container") if column else wanted
        if found is None or (found is NONE and wanted is not NONE):
            found = cx.facts.hole((site, place)) if found is None else optional(cx.facts.hole((site, place)))
        arguments.append(found)
    opening[0].resume()
    container = construction.construct(cx, Instance(cls, tuple(arguments)), Arguments(), None)
    cx.terminate(Op.JUMP, to=[opening[1]])
    adder = "append" if issubclass(cls, List) else "include" if issubclass(cls, FrozenSet) else "__setitem__"
    for (position, after), values in entries:
        with cx.path():
            position.resume()
            calls.call_method(cx, container, adder, *values)
            cx.jump(after)
    end.resume()
    start.restore_frame()
    if cx.block is None:
        raise DeadEnd
    return container


def _add_all(cx: Builder, cls: type, source: Value, add: Add) -> None:
    if issubclass(cls, dicts.Dict):
        pairs = calls.call_function(cx, dicts.pairs_of, source)
        iteration.iterate(cx, pairs, lambda pair: add(*targets.unpacked(cx, pair, 2)))
    else:
        iteration.iterate(cx, source, add, unordered=issubclass(cls, FrozenSet))


def from_iterable(cx: Builder, cls: type, source: Value | None, expected: Type | None) -> Value:
    if source is not None and source.type is Instance(cls, _arguments_of(source.type)) and cls is List:
        return calls.call_method(cx, source, "copy")
    return build(cx, cls, lambda add: None if source is None else _add_all(cx, cls, source, add), expected)


def dict_of(cx: Builder, source: Value | None, named: Mapping[str, Value], expected: Type | None) -> Value:
    def produce(add: Add) -> None:
        if source is not None:
            _add_all(cx, dicts.Dict, source, add)
        for name, value in named.items():
            add(Const(name, STR), value)

    return build(cx, dicts.Dict, produce, expected)


def _arguments_of(of: Type) -> tuple[Type, ...]:
    return of.arguments if isinstance(of, Instance) else ()


def copy_as(cx: Builder, container: Value, target: Instance) -> Value:
    """A container that nothing else refers to, with its items converted."""

    def produce(add: Add) -> None:
        def converted(*values: Value) -> None:
            add(*(conversions.coerce(cx, *pair) for pair in zip(values, target.arguments, strict=False)))

        _add_all(cx, target.cls, container, converted)

    copied = build(cx, target.cls, produce, target)
    if target.cls is Deque:
        calls.call_method(cx, copied, "limit_to", attributes.get(cx, container, "maxlen"))
    elif target.cls is dicts.DefaultDict:
        calls.call_function(cx, dicts.with_factory, copied, attributes.get(cx, container, "factory"))
    return copied


def as_set_if_view(cx: Builder, value: Value) -> Value:
    return from_iterable(cx, Set, value, None) if isinstance(value, Stream) and value.is_set else value


def lower_items(cx: Builder, cls: type, items: Sequence[ast.expr], expected: Type | None) -> Value:
    (wanted,) = _expected_arguments(cls, expected)

    def produce(add: Add) -> None:
        for item in items:
            if isinstance(item, ast.Starred):
                _add_all(cx, cls, expressions.lower(cx, item.value), add)
            else:
                add(expressions.lower(cx, item, wanted))

    return build(cx, cls, produce, expected)


def list_expected_for(expected: Type | None) -> Type | None:
    """What to expect of the list from which a tuple is made."""
    wanted = None if expected is None else present(expected)
    return Instance(List, (wanted.item,)) if isinstance(wanted, Array) else None


def lower_spreading(cx: Builder, items: Sequence[ast.expr], expected: Type | None) -> list[Value]:
    """The items of a tuple or a call, with each `*` opened out if its length is known."""
    wanted = None if expected is None else present(expected)
    values: list[Value] = []
    for place, item in enumerate(items):
        if not isinstance(item, ast.Starred):
            values.append(expressions.lower(cx, item, tuples.expected_item(wanted, place, len(items))))
            continue
        source = iteration.as_iterable(cx, expressions.lower(cx, item.value))
        if (known := tuples.items_of(cx, source)) is not None:
            values += known
        else:
            values.append(
                Spread(source if isinstance(source.type, Array) else from_iterable(cx, List, source, None))
            )
    return values


def _extended(cx: Builder, values: Sequence[Value], expected: Type | None) -> Value | None:
    """`(*route, cell)`, made without a list, if the items are all of one type."""
    first, *more = values
    of = first.items.type if isinstance(first, Spread) else None
    if not isinstance(first, Spread) or not isinstance(of, Array) or of.raw or expected not in (None, of):
        return None
    if any(value.type is not of.item for value in more):
        return None
    count = tuples.length(cx, first.items)
    array = tuples.new_array(cx, of, cx.raw("add", INT, count, integer(len(more))))
    iteration.count_to(
        cx, count, lambda index: _put(cx, array, index, tuples.item_at(cx, first.items, index))
    )
    for place, value in enumerate(more):
        _put(cx, array, cx.raw("add", INT, count, integer(place)), value)
    return array


def _put(cx: Builder, array: Value, index: Value, item: Value) -> None:
    cx.emit(Op.SET_ITEM, NONE, array, index, item)


def tuple_of(cx: Builder, values: Sequence[Value], expected: Type | None) -> Value:
    if not any(isinstance(value, Spread) for value in values):
        return tuples.pack(cx, values)
    if (joined := _extended(cx, values, expected)) is not None:
        return joined

    def produce(add: Add) -> None:
        for value in values:
            if isinstance(value, Spread):
                iteration.iterate(cx, value.items, add)
            else:
                add(value)

    return tuples.frozen(cx, build(cx, List, produce, list_expected_for(expected)))


def lower_dict(cx: Builder, node: ast.Dict, expected: Type | None) -> Value:
    wanted_key, wanted_value = _expected_arguments(dicts.Dict, expected)

    def produce(add: Add) -> None:
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                _add_all(cx, dicts.Dict, expressions.lower(cx, value), add)
            else:
                add(expressions.lower(cx, key, wanted_key), expressions.lower(cx, value, wanted_value))

    return build(cx, dicts.Dict, produce, expected)


def _comprehension(
    cx: Builder, clauses: Sequence[ast.comprehension], element: Callable[[], Value]
) -> Callable[[Body, bool], None]:
    """As in Python, the first iterable is evaluated at once and the rest when the loops run."""
    home = cx.frame
    path = (home.path, home.node)
    first = expressions.lower(cx, clauses[0].iter)
    names = Counter(name for clause in clauses for name in names_bound_by(clause.target))

    def run(body: Body, unordered: bool) -> None:
        frame = Frame(home.routine, names, path, home, home, home.reader, home.owner, True, clauses[0].iter)

        def loop(depth: int, source: Value) -> None:
            def inside(item: Value) -> None:
                following = Label()
                with cx.path():
                    targets.assign(cx, clauses[depth].target, item)
                    for test in clauses[depth].ifs:
                        passed = Label()
                        conditions.branch_on(cx, test, passed, following)
                        cx.enter(passed)
                    if depth + 1 < len(clauses):
                        loop(depth + 1, expressions.lower(cx, clauses[depth + 1].iter))
                    else:
                        body(element())
                    cx.jump(following)
                cx.enter(following)

            iteration.iterate(cx, source, inside, unordered=unordered)

        outside = Position(cx)
        variables.declare(cx, frame, {})
        loop(0, first)
        variables.forget(cx, frame)
        outside.restore_frame()

    return run


def lower_generator(cx: Builder, node: ast.GeneratorExp) -> Value:
    return Stream(_comprehension(cx, node.generators, lambda: expressions.lower(cx, node.elt)), cx.loop_depth)


def lower_comprehension(cx: Builder, node: ast.ListComp | ast.SetComp, expected: Type | None) -> Value:
    cls = List if isinstance(node, ast.ListComp) else Set
    (wanted,) = _expected_arguments(cls, expected)
    run = _comprehension(cx, node.generators, lambda: expressions.lower(cx, node.elt, wanted))
    return build(cx, cls, lambda add: run(add, cls is Set), expected)


def lower_dict_comprehension(cx: Builder, node: ast.DictComp, expected: Type | None) -> Value:
    key, value = _expected_arguments(dicts.Dict, expected)

    def entry() -> Value:
        return tuples.pack(
            cx, [expressions.lower(cx, node.key, key), expressions.lower(cx, node.value, value)]
        )

    run = _comprehension(cx, node.generators, entry)
    return build(
        cx, dicts.Dict, lambda add: run(lambda pair: add(*targets.unpacked(cx, pair, 2)), False), expected
    )
