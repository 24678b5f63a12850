"""Reading and assigning items and slices, and unpacking."""

from __future__ import annotations

import operator

from playtable.compiler.inference.facts import Retry
from playtable.compiler.ir import Const, Op, Temp, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import NOTHING, SOME_TEXT, Bundle, integer
from playtable.compiler.lowering.values import (
    constants,
    containers,
    conversions,
    iteration,
    tuples,
    unions,
)
from playtable.compiler.lowering.values import strings as built_strings
from playtable.compiler.prelude import is_prelude, ranges, sequences, strings
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import (
    BOOL,
    BUFFERS,
    NONE,
    STR,
    TEXT,
    Array,
    Enumeration,
    Instance,
    Scalar,
    Tuple,
    plain,
)


def get_item(cx: Builder, container: Value, index: Value) -> Value:
    if unions.is_union(container):
        return unions.split(cx, container, lambda own: get_item(cx, own, index))
    of = container.type
    if isinstance(of, Array) and of.raw:
        return tuples.item_at(cx, container, index)
    if isinstance(of, Tuple | Array) or isinstance(container, Bundle):
        return tuples.subscript(cx, container, index)
    if of in BUFFERS:
        return cx.emit(Op.ITEM, BUFFERS[of], container, _place_in_buffer(cx, container, index))
    if of is STR and isinstance(container, Const):
        return tuples.subscript(cx, iteration.as_iterable(cx, container), index)
    if plain(of) is STR:
        return cx.call_function(strings.letter_at, container, index)
    if of is TEXT:
        return SOME_TEXT
    item = _in_constant_table(cx, container, index) or cx.call_method(container, "__getitem__", index)
    return conversions.as_item_of(cx, container, item)


def _in_constant_table(cx: Builder, table: Value, key: Value) -> Value | None:
    """The entry of a global dict for a constant key, unless it is a container that could be changed."""
    of = table.type
    if not (isinstance(table, Const) and type(table.value) is dict and isinstance(of, Instance)):
        return None
    if of.cls is not Dict or not isinstance(held := of.arguments[1], Scalar | Enumeration | Tuple | Array):
        return None
    if isinstance(key, Const) and constants.is_comparable(key) and key.value in table.value:
        return constants.admitted(cx, constants.typed(table.value[key.value], held))
    if isinstance(key, Temp) and key.number in cx.constant_loops and isinstance(held, Array):
        # With its row known, a loop over that row has a known length and known items.
        cx.notes[cx.constant_loops[key.number]] = True
        raise Retry
    return None


def _place_in_buffer(cx: Builder, buffer: Value, index: Value) -> Value:
    return cx.call_function(ranges.position, index, tuples.length(cx, buffer))


def sliced(cx: Builder, container: Value, bounds: list[Value]) -> Value:
    if unions.is_union(container):
        return unions.split(cx, container, lambda own: sliced(cx, own, bounds))
    of = container.type
    if of in (STR, TEXT):
        found = constants.folded(cx, lambda whole, *parts: whole[slice(*parts)], container, *bounds)
        return found or built_strings.sliced(cx, container, bounds)
    known = [bound.value for bound in bounds if isinstance(bound, Const)]
    if len(known) == len(bounds) and known[2] != 0 and (items := tuples.items_of(cx, container)) is not None:
        return tuples.pack(cx, operator.getitem(items, slice(*known)))
    if isinstance(of, Tuple | Array):
        return cx.call_function(sequences.slice_tuple, container, *bounds)
    return slice_method(cx, container, "sliced", *bounds)


def slice_method(cx: Builder, container: Value, name: str, *values: Value) -> Value:
    if unions.is_union(container):
        return unions.split(cx, container, lambda own: slice_method(cx, own, name, *values))
    if not isinstance(container.type, Instance) or not is_prelude(container.type.cls):
        cx.mismatch(f"A {container.type} is sliced here.", "Slice only lists, tuples and ranges.")
    return cx.call_method(container, name, *values)


def set_item(cx: Builder, container: Value, index: Value, value: Value) -> None:
    of = container.type
    if isinstance(of, Array) and of.raw:
        cx.emit(Op.SET_ITEM, NONE, container, index, conversions.coerce(cx, value, of.item))
    elif of in BUFFERS:
        cx.emit(
            Op.SET_ITEM,
            NONE,
            container,
            _place_in_buffer(cx, container, index),
            conversions.coerce(cx, value, BUFFERS[of]),
        )
    elif isinstance(of, Tuple | Array):
        cx.mismatch("A tuple's items cannot be assigned.", "Use a list.")
    else:
        cx.call_method(container, "__setitem__", index, value)


def unpacked(cx: Builder, value: Value, count: int, star: int | None = None) -> list[Value]:
    """Exactly `count` values. The one at `star`, if any, is a list of those left over."""
    value = iteration.as_iterable(cx, value)
    if unions.is_union(value):
        parts = unions.split(cx, value, lambda own: tuples.pack(cx, unpacked(cx, own, count, star)))
        return tuples.items_of(cx, parts) or []
    needed = count if star is None else count - 1
    message = f"there must be {'exactly' if star is None else 'at least'} {needed} values to unpack"
    items = tuples.items_of(cx, value)
    if items is not None:
        cx.require(
            Const(len(items) == count if star is None else len(items) >= needed, BOOL), ValueError, message
        )
        if star is None:
            return items
        end = len(items) - (needed - star)
        rest = containers.from_iterable(cx, List, tuples.pack(cx, items[star:end]), None)
        return [*items[:star], rest, *items[end:]]
    sequence = iteration.indexable(cx, iteration.in_any_order(cx, value) if count == needed == 1 else value)
    length = cx.call_function(len, sequence)
    cx.require(cx.raw("eq" if star is None else "sge", BOOL, length, integer(needed)), ValueError, message)
    if star is None:
        return [get_item(cx, sequence, integer(place)) for place in range(count)]
    middle = sliced(
        cx, sequence, [integer(star), integer(star - needed) if star < needed else NOTHING, NOTHING]
    )
    return [
        *(get_item(cx, sequence, integer(place)) for place in range(star)),
        containers.from_iterable(cx, List, middle, None),
        *(get_item(cx, sequence, integer(place)) for place in range(star - needed, 0)),
    ]
