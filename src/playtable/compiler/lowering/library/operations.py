"""The prelude's raw operations, and the library's primitives."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from playtable.compiler import digests, memory_map, primitives
from playtable.compiler.inference.hints import SCALARS
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import TRUE, Arguments, boolean, integer
from playtable.compiler.lowering.library import copies
from playtable.compiler.lowering.values import (
    attributes,
    comparisons,
    construction,
    containers,
    conversions,
    enums,
    fixed_order,
    hashing,
    iteration,
    ordering,
    text,
    tuples,
)
from playtable.compiler.lowering.values import digests as lowered_digests
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.live import NO_ITEMS
from playtable.compiler.prelude.raw import Operation
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    FLOATS,
    INT,
    NONE,
    STR,
    WIDE,
    Array,
    Instance,
    Optional,
    Tuple,
    Type,
    plain,
    present,
)

_LONGEST_FIXED = 8
_LONGEST_PACKED = 4


def lower_operation(cx: Builder, operation: Operation, arguments: Arguments) -> Value:
    values = [cx.evaluate(operand) for operand in arguments.positional]
    if operation.parameters is None:
        return _BY_NAME[operation.__name__](cx, *values)
    wanted = [SCALARS[cls] for cls in operation.parameters]
    return _machine(operation.__name__, SCALARS[operation.result or type(None)], *wanted)(cx, *values)


def _machine(name: str, result: Type, *wanted: Type) -> Callable[..., Value]:
    def lower(cx: Builder, *values: Value) -> Value:
        return cx.raw(
            name, result, *(conversions.as_number(cx, *pair) for pair in zip(values, wanted, strict=True))
        )

    return lower


def _fixed(cx: Builder, function: Value, length: Value) -> Value:
    def item(index: Value) -> Value:
        return cx.call(function, Arguments([index]))

    if isinstance(length, Const) and length.value <= _LONGEST_FIXED:
        return tuples.pack(cx, [item(integer(index)) for index in range(length.value)])
    items = containers.build(
        cx, List, lambda add: iteration.count_to(cx, length, lambda index: add(item(index))), None
    )
    return tuples.frozen(cx, items)


def _bit(cx: Builder, index: Value) -> Value:
    index = _bit_index(cx, index)
    site = cx.limit(OverflowError, "this bit lies beyond the widest bit set that existed when compiling")
    cx.emit(Op.CHECK, NONE, cx.raw("bits.holds", BOOL, index), site=site)
    return cx.raw("bits.one", BITS, index)


def _bit_index(cx: Builder, index: Value) -> Value:
    index = conversions.coerce(cx, index, INT)
    cx.require(cx.raw("sge", BOOL, index, integer(0)), ValueError, "negative shift count")
    return index


def _require_within(cx: Builder, items: Value, start: Value, count: Value) -> None:
    beyond = cx.raw("add", INT, tuples.length(cx, items), integer(1))
    for number in (start, count, cx.raw("add", INT, start, count)):
        cx.require(cx.raw("ult", BOOL, number, beyond), IndexError, "index out of range")


def _spread(cx: Builder, items: Value, start: Value, *sets: Value) -> Value:
    start = conversions.coerce(cx, start, INT)
    _require_within(cx, items, start, integer(16))
    return cx.raw("bits.spread", NONE, items, start, *(conversions.coerce(cx, bits, BITS) for bits in sets))


def _clear(cx: Builder, items: Value, *bounds: Value) -> Value:
    start, count = (conversions.coerce(cx, bound, INT) for bound in bounds)
    _require_within(cx, items, start, count)
    size = integer(4 if items.type is FLOATS else 1)
    return cx.raw("clear", NONE, items, cx.raw("mul", INT, start, size), cx.raw("mul", INT, count, size))


def _runs(cx: Builder, first: Value, at: Value, second: Value, start: Value, count: Value) -> list[Value]:
    """Check two runs of floats for a vector operation, and return its operands."""
    first, second = (conversions.coerce(cx, items, FLOATS) for items in (first, second))
    at, start, count = (conversions.coerce(cx, number, INT) for number in (at, start, count))
    is_whole = cx.raw("eq", BOOL, cx.raw("and", INT, count, integer(primitives.LANES - 1)), integer(0))
    cx.require(is_whole, ValueError, f"the count must be a multiple of {primitives.LANES}")
    _require_within(cx, first, at, count)
    _require_within(cx, second, start, count)
    return [first, at, second, start, count]


def _add_scaled(cx: Builder, *values: Value) -> Value:
    return cx.raw("add_scaled", NONE, *_runs(cx, *values[:-1]), conversions.coerce(cx, values[-1], FLOAT))


def _on_lanes(name: str, result: Type) -> Callable[..., Value]:
    """Return the lowering of an operation on one vector of a caller's floats."""

    def lower(cx: Builder, items: Value, *numbers: Value) -> Value:
        items = conversions.coerce(cx, items, FLOATS)
        at, *rest = (conversions.coerce(cx, number, INT) for number in numbers)
        _require_within(cx, items, at, integer(primitives.LANES))
        return cx.raw(name, result, items, at, *rest)

    return lower


def _no_items(cx: Builder, kind: Const) -> Value:
    return Const(NO_ITEMS, kind.value)


def _blank_like(cx: Builder, model: Value) -> Value:
    return construction.construct(cx, model.type, Arguments(), None)


def _note(cx: Builder, notes: Value, count: Value, limit: Const, number: Value) -> Value:
    index = cx.raw("and", INT, count, integer(memory_map.MOST_NOTES - 1))
    name = "note2" if limit.value < 2**15 else "note4"
    cx.raw(name, NONE, integer(memory_map.NOTES), index, conversions.coerce(cx, number, INT))
    return cx.raw("add", INT, count, integer(1))


def _new_like(cx: Builder, model: Value, length: Value) -> Value:
    assert isinstance(model.type, Array)
    return tuples.new_array(cx, model.type, length, is_filled=True)


def _copy_item(cx: Builder, target: Value, at: Value, source: Value, start: Value) -> Value:
    return cx.emit(Op.SET_ITEM, NONE, target, at, tuples.item_at(cx, source, start))


def _first_candidate(cx: Builder, items: Value, wanted: Value) -> Value:
    if not iteration.is_a(items.type, List) or isinstance(items, Const):
        return integer(0)
    assert isinstance(items.type, Instance)
    (item,) = items.type.arguments
    if wanted.type not in (item, present(item), NONE if isinstance(item, Optional) else item):
        return integer(0)
    return cx.emit(Op.SEARCH, INT, *(attributes.get(cx, items, name) for name in ("slots", "size")), wanted)


def _is_same_type(cx: Builder, first: Value, second: Value) -> Value:
    return boolean(first.type is second.type and isinstance(first.type, Instance | Array))


def _is_of_ints(cx: Builder, items: Value) -> Value:
    assert isinstance(items.type, Instance)
    (item,) = items.type.arguments
    parts = item.items if isinstance(item, Tuple) and item.cls is tuple else (item,)
    return boolean(0 < len(parts) <= _LONGEST_PACKED and all(part in (INT, BOOL) for part in parts))


def _unordered(cx: Builder, items: Value) -> Value:
    return iteration.in_any_order(cx, items)


def _ranked(cx: Builder, items: Value) -> Value:
    return iteration.in_any_order(
        cx, items, lambda of: ordering.is_total(cx, of), "it decides between items that tie"
    )


def _summed(cx: Builder, items: Value) -> Value:
    def is_whole(of: Type) -> bool:
        return plain(present(of)) in (INT, WIDE, BOOL)

    return iteration.in_any_order(cx, items, is_whole, "it could show in a sum of anything but ints")


_BY_NAME: dict[str, Callable[..., Value]] = {
    "move_items": lambda cx, *values: cx.emit(Op.MOVE_ITEMS, NONE, *values),
    "fill_items": lambda cx, *values: cx.emit(Op.MOVE_ITEMS, NONE, *values, detail="into newest"),
    "copy_item": _copy_item,
    "new_like": _new_like,
    "half_at": lambda cx, *values: cx.emit(Op.ITEM, INT, *values, detail="half"),
    "set_half": lambda cx, *values: cx.emit(Op.SET_ITEM, NONE, *values, detail="half"),
    "first_candidate": _first_candidate,
    "is_same_type": _is_same_type,
    "is_of_ints": _is_of_ints,
    "no_items": _no_items,
    "blank_like": _blank_like,
    "characters": text.characters,
    "as_string": lambda cx, *letters: cx.emit(Op.CONVERT, STR, *letters),
    "address_of": lambda cx, *values: cx.raw("address", INT, *values),
    "deep_copy": copies.deep_copy,
    "order_key": fixed_order.key_of,
    "fixed": _fixed,
    "unordered": _unordered,
    "ranked": _ranked,
    "summed": _summed,
    "equal": comparisons.equal_items,
    "hash_times": hashing.hash_times,
    "hash_alike": hashing.hash_alike,
}

PRIMITIVES: dict[Any, Callable[..., Value]] = {
    primitives.is_compiled: lambda cx: TRUE,
    digests.keeps_text: lambda cx: boolean(cx.classes.digests_text),
    digests.combine: lowered_digests.combine,
    digests.atom_digest: lowered_digests.atom_digest,
    digests.has_fields: lowered_digests.has_fields,
    digests.visit_fields: lowered_digests.visit_fields,
    primitives.refuel: _machine("refuel", NONE),
    primitives.burn: _machine("burn", NONE, INT),
    primitives.same: comparisons.same,
    primitives.ordinal: lambda cx, member: enums.ordinal(
        cx, conversions.unwrap(cx, member, TypeError, "None")
    ),
    primitives.in_any_order: _unordered,
    primitives.bit: _bit,
    primitives.has_bit: lambda cx, bits, index: cx.raw(
        "bits.has", BOOL, conversions.coerce(cx, bits, BITS), _bit_index(cx, index)
    ),
    primitives.lowest_bit: _machine("bits.lowest", INT, BITS),
    primitives.without_lowest_bit: _machine("bits.without_lowest", BITS, BITS),
    primitives.nth_bit: _machine("bits.nth", INT, BITS, INT),
    primitives.note: _note,
    primitives.clear: _clear,
    primitives.spread: _spread,
    primitives.add_scaled: _add_scaled,
    primitives.dot: lambda cx, *values: cx.raw("dot", FLOAT, *_runs(cx, *values)),
    primitives.positive_lanes: _on_lanes("positive_lanes", INT),
    primitives.keep_lanes: _on_lanes("keep_lanes", NONE),
    primitives.float_as_word: _machine("bitcast", INT, FLOAT),
    primitives.wrap: lambda cx, value: conversions.coerce(cx, value, INT),
    primitives.wrapping_add: _machine("add", INT, INT, INT),
    primitives.wrapping_multiply: _machine("mul", INT, INT, INT),
    primitives.multiply_high: _machine("multiply_high", INT, INT, INT),
    primitives.shift_right_unsigned: _machine("lshr", INT, INT, INT),
}
