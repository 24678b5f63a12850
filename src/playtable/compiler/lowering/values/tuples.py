"""Tuples, which are held by value if their length is known and in an array otherwise."""

from __future__ import annotations

from collections.abc import Sequence

from playtable.compiler.inference.classes import LOOKALIKES
from playtable.compiler.inference.live_types import parts_of_tuple
from playtable.compiler.inference.relations import depth_of
from playtable.compiler.ir import Const, Op, Temp, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import Bundle, Static, integer
from playtable.compiler.lowering.values import attributes, constants, conversions, iteration, merging
from playtable.compiler.prelude import ranges
from playtable.compiler.types import BOOL, INT, NONE, TEXT, Array, Instance, Tuple, Type

_DEEPEST = 9


def pack(cx: Builder, items: Sequence[Value], cls: type = tuple) -> Value:
    if any(isinstance(item, Static) for item in items):
        return Bundle(list(items))
    of = Tuple(tuple(item.type for item in items), cls)
    if depth_of(of) > _DEEPEST:
        cx.refuse(
            "These tuples are nested too deeply, perhaps without end.", "Use a dataclass for the links."
        )
    known = [item.value for item in items if isinstance(item, Const) and item.type is not TEXT]
    if cls is tuple and len(known) == len(items):
        return Const(tuple(known), of)
    packed = cx.emit(Op.PACK, of, *items)
    assert isinstance(packed, Temp)
    packed.parts = dict(enumerate(items))
    return packed


def known_length(value: Value) -> int | None:
    if isinstance(value, Bundle):
        return len(value.items)
    if isinstance(value.type, Tuple):
        return len(value.type.items)
    return len(value.value) if isinstance(value, Const) and isinstance(value.value, tuple) else None


def part(cx: Builder, value: Value, index: int) -> Value:
    """An item of a tuple whose length is known."""
    of = value.type
    if isinstance(value, Bundle):
        return value.items[index]
    if isinstance(value, Const):
        item = parts_of_tuple(value.value)[index]
        expected = of.items[index] if isinstance(of, Tuple) else of.item if isinstance(of, Array) else None
        found = constants.constant(cx, item, expected=expected)
        return found if expected is None or item is None else conversions.coerce(cx, found, expected)
    assert isinstance(value, Temp) and isinstance(of, Tuple)
    return value.parts[index] if value.parts else cx.emit(Op.PART, of.items[index], value, detail=index)


def items_of(cx: Builder, value: Value) -> list[Value] | None:
    count = known_length(value)
    return None if count is None else [part(cx, value, index) for index in range(count)]


def length(cx: Builder, array: Value) -> Value:
    count = known_length(array)
    return cx.emit(Op.LENGTH, INT, array) if count is None else integer(count)


def item_at(cx: Builder, value: Value, index: Value) -> Value:
    """An item at an index that is known to be in range."""
    if isinstance(value.type, Array):
        return cx.emit(Op.ITEM, value.type.item, value, index)
    items = [conversions.at_run_time(cx, item) for item in items_of(cx, value) or ()]
    if not items:
        cx.unreachable()
    common = merging.common_type(cx, items, None, "A tuple that is indexed by a variable")
    if isinstance(value, Const):
        return item_at(cx, conversions.coerce(cx, value, Array(common, False)), index)
    chosen = conversions.coerce(cx, items[0], common)
    for place, item in enumerate(items[1:], 1):
        is_here = cx.raw("eq", BOOL, index, integer(place))
        chosen = cx.emit(Op.SELECT, common, is_here, conversions.coerce(cx, item, common), chosen)
    return chosen


def subscript(cx: Builder, value: Value, index: Value) -> Value:
    count = known_length(value)
    index = conversions.unwrap(cx, index, TypeError, "None is not an index")
    index = conversions.as_operand(cx, index, INT, "The index")
    if count is not None and isinstance(index, Const):
        cx.require(Const(-count <= index.value < count, BOOL), IndexError, "tuple index out of range")
        return part(cx, value, index.value % count)
    return item_at(cx, value, cx.call_function(ranges.position, index, length(cx, value)))


def new_array(cx: Builder, of: Array, count: Value, *, is_filled: bool = False) -> Value:
    """If it `is_filled`, as every tuple is, all its items are about to be written."""
    site = cx.limit(MemoryError, "the rules have used up their memory")
    return cx.emit(Op.NEW_ARRAY, of, count, detail="filled" if is_filled or not of.raw else None, site=site)


def convert(cx: Builder, value: Value, target: Tuple | Array) -> Value:
    items = items_of(cx, value)
    if getattr(value.type, "cls", tuple) is not getattr(target, "cls", tuple):
        cx.facts.set((LOOKALIKES, tuple), True)
    if isinstance(target, Tuple):
        if items is None:
            items = unpack_array(cx, value, len(target.items))
        converted = [conversions.coerce(cx, *pair) for pair in zip(items, target.items, strict=True)]
        return pack(cx, converted, target.cls)
    array = new_array(cx, target, length(cx, value))

    def copy_item(index: Value, item: Value) -> None:
        cx.emit(Op.SET_ITEM, NONE, array, index, conversions.coerce(cx, item, target.item))

    if items is None:
        iteration.count_to(cx, length(cx, value), lambda index: copy_item(index, item_at(cx, value, index)))
    for index, item in enumerate(items or ()):
        copy_item(integer(index), item)
    return array


def unpack_array(cx: Builder, array: Value, count: int) -> list[Value]:
    is_right = cx.raw("eq", BOOL, length(cx, array), integer(count))
    cx.assume(is_right, ValueError, f"there must be exactly {count} values to unpack")
    return [item_at(cx, array, integer(index)) for index in range(count)]


def frozen(cx: Builder, items: Value) -> Value:
    """A list's items as a tuple."""
    assert isinstance(items.type, Instance)
    size, slots = attributes.get(cx, items, "size"), attributes.get(cx, items, "slots")
    array = new_array(cx, Array(items.type.arguments[0], False), size)
    cx.emit(Op.MOVE_ITEMS, NONE, array, integer(0), slots, integer(0), size, detail="into newest")
    return array


def expected_item(expected: Type | None, index: int, count: int) -> Type | None:
    if isinstance(expected, Tuple) and len(expected.items) == count:
        return expected.items[index]
    return expected.item if isinstance(expected, Array) else None
