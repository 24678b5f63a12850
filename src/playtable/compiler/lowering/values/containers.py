"""Building lists, sets, dicts and tuples from items or from other iterables."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from playtable.compiler.inference.hints import parameters_of
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder, DeadEnd, Label, Position
from playtable.compiler.lowering.core.static_values import SPREAD_NAMES, Arguments, Spread, Stream, integer
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    construction,
    conversions,
    iteration,
    merging,
    records,
    subscripts,
    tuples,
)
from playtable.compiler.prelude import dicts
from playtable.compiler.prelude.lists import Deque, List
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.prelude.sets import FrozenSet, Set
from playtable.compiler.types import BOOL, FLOAT, INT, NONE, STR, Array, Instance, Type, optional, present

Add: TypeAlias = Callable[..., None]
"""Takes an item, or a key and a value."""

_COPIED = (List, Set)


def expected_arguments(cls: type, expected: Type | None) -> Sequence[Type | None]:
    wanted = None if expected is None else present(expected)
    if isinstance(wanted, Instance) and wanted.cls is cls:
        return wanted.arguments
    return [None] * len(parameters_of(cls))


def build(
    cx: Builder, cls: type, produce: Callable[[Add], None], expected: Type | None, *, is_display: bool = False
) -> Value:
    """A new container of what `produce` adds. Its type is settled once all the items have been seen.

    If it `is_display`, each `add` runs exactly once.
    """
    site, start = cx.here(), Position(cx)
    opening = cx.leave_gap()
    entries: list[tuple[tuple[Position, Label], list[Value]]] = []

    def add(*values: Value) -> None:
        stored = [conversions.at_run_time(cx, value) for value in values]
        entries.append((cx.leave_gap(), stored))

    with cx.path():
        produce(add)
    end = Position(cx)
    arguments = []
    for place, wanted in enumerate(expected_arguments(cls, expected)):
        column = [values[place] for _, values in entries]
        found = merging.common_type(cx, column, wanted, "This container") if column else wanted
        if found is None or (found is NONE and wanted is not NONE):
            found = cx.facts.hole((site, place)) if found is None else optional(cx.facts.hole((site, place)))
        arguments.append(found)
    opening[0].resume()
    container = construction.construct(cx, Instance(cls, tuple(arguments)), Arguments(), None)
    is_small = is_display and issubclass(cls, dicts.Dict) and _is_small_table(entries)
    if is_small or (cls is List and entries):
        cx.call_method(container, "open_small")
    cx.terminate(Op.JUMP, to=[opening[1]])
    adder = "append" if issubclass(cls, List) else "include" if issubclass(cls, FrozenSet) else "__setitem__"
    for place, ((position, after), values) in enumerate(entries):
        with cx.path():
            position.resume()
            if is_small:
                cx.call_method(container, "put_small", *values, integer(place))
            else:
                cx.call_method(container, adder, *values)
            cx.jump(after)
    end.resume()
    start.restore_frame()
    if cx.block is None:
        raise DeadEnd
    return container


def _is_small_table(entries: Sequence[tuple[object, list[Value]]]) -> bool:
    """Whether there are a few entries, each under a constant that no other has."""
    keys = {key.value for _, (key, _) in entries if isinstance(key, Const) and constants.is_comparable(key)}
    return 0 < len(keys) == len(entries) <= dicts.SMALL


def add_all(cx: Builder, cls: type, source: Value, add: Add) -> None:
    if issubclass(cls, dicts.Dict):
        pairs = cx.call_function(dicts.pairs_of, source)
        iteration.iterate(cx, pairs, lambda pair: add(*subscripts.unpacked(cx, pair, 2)))
    else:
        iteration.iterate(cx, source, add, unordered=issubclass(cls, FrozenSet))


def from_iterable(cx: Builder, cls: type, source: Value | None, expected: Type | None) -> Value:
    if source is not None and source.type is Instance(cls, _arguments_of(source.type)) and cls in _COPIED:
        return cx.call_method(source, "copy")
    return build(cx, cls, lambda add: None if source is None else add_all(cx, cls, source, add), expected)


def dict_of(cx: Builder, source: Value | None, named: Mapping[str, Value], expected: Type | None) -> Value:
    if SPREAD_NAMES in named:
        cx.refuse("A dict cannot be made from `**` in a call, in compiled code.", "Write `{**one, **other}`.")
    if source is not None and records.is_record(source):
        made = cx.call_method(source, "copy")
        records.call(cx, made, "update", Arguments([], dict(named)))
        return made
    if source is None and records.suits(named, expected):
        return records.make(cx, named)

    def produce(add: Add) -> None:
        if source is not None:
            add_all(cx, dicts.Dict, source, add)
        for name, value in named.items():
            add(Const(name, STR), value)

    return build(cx, dicts.Dict, produce, expected, is_display=source is None)


def _arguments_of(of: Type) -> tuple[Type, ...]:
    return of.arguments if isinstance(of, Instance) else ()


def copy_as(cx: Builder, container: Value, target: Instance) -> Value:
    """A container that nothing else refers to, with its items converted."""

    def produce(add: Add) -> None:
        def converted(*values: Value) -> None:
            add(*(conversions.coerce(cx, *pair) for pair in zip(values, target.arguments, strict=False)))

        add_all(cx, target.cls, container, converted)

    copied = build(cx, target.cls, produce, target)
    if target.cls is Deque:
        cx.call_method(copied, "limit_to", attributes.get(cx, container, "maxlen"))
    elif target.cls is dicts.DefaultDict:
        cx.call_function(dicts.with_factory, copied, attributes.get(cx, container, "factory"))
    return copied


def searchable(value: Value) -> Value:
    """A view of a dict's keys as the dict, and anything else as it is."""
    return value.keys_of or value if isinstance(value, Stream) else value


def require_alike(cx: Builder, left: Value, right: Value) -> None:
    """Fail as CPython does on an operator between a built-in container and a built-in of another kind."""
    first, second = _families_of(left), _families_of(right)
    if first and second and first.isdisjoint(second):
        cx.fail(cx.site(TypeError, f"unsupported operand types: '{left.type}' and '{right.type}'"))


def _families_of(value: Value) -> set[type]:
    """The classes whose operators may take a value. It is empty if the author's or a view's may."""
    of = value.type
    if records.is_record(value):
        return {dicts.Dict}
    if iteration.is_a(of, ListOrTuple):
        return {List, tuple}
    if isinstance(of, Instance):
        return set([cls for cls in (Deque, List, FrozenSet, dicts.Dict) if issubclass(of.cls, cls)][:1])
    if isinstance(of, Array) or getattr(of, "cls", None) is tuple:
        return {tuple}
    return {object} if of in (INT, FLOAT, BOOL, STR) else set()


def as_set_if_view(cx: Builder, value: Value) -> Value:
    return from_iterable(cx, Set, value, None) if isinstance(value, Stream) and value.is_set else value


def list_expected_for(expected: Type | None) -> Type | None:
    """What to expect of the list from which a tuple is made."""
    wanted = None if expected is None else present(expected)
    return Instance(List, (wanted.item,)) if isinstance(wanted, Array) else None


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


def listed(cx: Builder, value: Value) -> Value:
    """A value that is used up at once, with a generator run into a list."""
    return (
        from_iterable(cx, List, value, None)
        if isinstance(value, Stream)
        else conversions.at_run_time(cx, value)
    )
