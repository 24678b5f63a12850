"""The left side of an assignment, and subscripts on either side."""

from __future__ import annotations

import ast
import enum
import operator

from playtable.compiler.inference.hints import parameters_of
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering import (
    attributes,
    calls,
    constants,
    conversions,
    displays,
    expressions,
    iteration,
    narrowing,
    operators,
    text,
    tuples,
    variables,
)
from playtable.compiler.lowering.builder import Builder
from playtable.compiler.lowering.routines import source_of
from playtable.compiler.lowering.values import NOTHING, SOME_TEXT, Bundle, integer, symbol
from playtable.compiler.prelude import STAND_INS, is_prelude, ranges, sequences, strings
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import (
    BOOL,
    BUFFERS,
    NONE,
    STR,
    TEXT,
    Array,
    Instance,
    Symbol,
    Tuple,
    Type,
    plain,
    present,
)


def _container(cx: Builder, node: ast.Subscript) -> Value:
    value = expressions.lower(cx, node.value)
    return conversions.unwrap(cx, value, TypeError, "'NoneType' object is not subscriptable")


def _bounds(cx: Builder, node: ast.Slice) -> list[Value]:
    return [
        NOTHING if part is None else expressions.lower(cx, part)
        for part in (node.lower, node.upper, node.step)
    ]


def lower_subscript(cx: Builder, node: ast.Subscript, expected: Type | None) -> Value:
    container = _container(cx, node)
    thing = container.type.thing if isinstance(container.type, Symbol) else None
    if isinstance(thing, enum.EnumType):
        container = constants.constant(cx, dict(thing.__members__))
    elif isinstance(thing, type) and (parameters_of(thing) or thing in STAND_INS):
        return symbol(cx.frame.reader.type_of(source_of(node)) or thing)
    if isinstance(node.slice, ast.Slice):
        return _sliced(cx, container, _bounds(cx, node.slice))
    if isinstance(expected, Array) and isinstance(container, Const):
        # Laid out as it is wanted, a row of a table need not be converted each time that it is read.
        table = Array(expected, False)
        if cx.world.survey.conforms(container.value, table):
            container = conversions.coerce(cx, container, table)
    return get_item(cx, container, expressions.lower(cx, node.slice))


def get_item(cx: Builder, container: Value, index: Value) -> Value:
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
        return calls.call_function(cx, strings.letter_at, container, index)
    if of is TEXT:
        return SOME_TEXT
    return calls.call_method(cx, container, "__getitem__", index)


def _place_in_buffer(cx: Builder, buffer: Value, index: Value) -> Value:
    return calls.call_function(cx, ranges.position, index, tuples.length(cx, buffer))


def _sliced(cx: Builder, container: Value, bounds: list[Value]) -> Value:
    of = container.type
    if of in (STR, TEXT):
        found = constants.folded(cx, lambda whole, *parts: whole[slice(*parts)], container, *bounds)
        return found or text.derived(cx, container, "slice", bounds) or SOME_TEXT
    known = [bound.value for bound in bounds if isinstance(bound, Const)]
    if len(known) == len(bounds) and known[2] != 0 and (items := tuples.items_of(cx, container)) is not None:
        return tuples.pack(cx, operator.getitem(items, slice(*known)))
    if isinstance(of, Tuple | Array):
        return calls.call_function(cx, sequences.slice_tuple, container, *bounds)
    return _slice_method(cx, container, "sliced", *bounds)


def _slice_method(cx: Builder, container: Value, name: str, *values: Value) -> Value:
    if not isinstance(container.type, Instance) or not is_prelude(container.type.cls):
        cx.refuse(f"A {container.type} is sliced here.", "Slice only lists, tuples and ranges.")
    return calls.call_method(cx, container, name, *values)


def _set_item(cx: Builder, container: Value, index: Value, value: Value) -> None:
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
        cx.refuse("A tuple's items cannot be assigned.", "Use a list.")
    else:
        calls.call_method(cx, container, "__setitem__", index, value)


def expected_type(cx: Builder, target: ast.expr) -> Type | None:
    """The type that a target is known to have, where finding that out runs no code."""
    if isinstance(target, ast.Name):
        return variables.expected_type(cx, target.id)
    if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name):
        variable = variables.find(cx.frame, target.value.id)
        if variable is not None and cx.environment[variable].is_fixed:
            return attributes.expected_type(
                cx, variables.read(cx, variable[1]), expressions.attribute_name(cx, target)
            )
    if isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
        outer = expected_type(cx, target.value)
        if (
            outer is not None
            and isinstance(of := present(outer), Instance)
            and is_prelude(of.cls)
            and of.arguments
        ):
            return of.arguments[-1]
    return None


def assign(cx: Builder, target: ast.expr, value: Value) -> None:
    outer, cx.frame.node = cx.frame.node, target
    if isinstance(target, ast.Name):
        variables.assign(cx, target.id, value)
    elif isinstance(target, ast.Attribute):
        attributes.assign(
            cx, expressions.lower(cx, target.value), expressions.attribute_name(cx, target), value
        )
    elif isinstance(target, ast.Subscript):
        container = _container(cx, target)
        if isinstance(target.slice, ast.Slice):
            _slice_method(cx, container, "assign_slice", *_bounds(cx, target.slice), value)
        else:
            _set_item(cx, container, expressions.lower(cx, target.slice), value)
    else:
        assert isinstance(target, ast.Tuple | ast.List)
        star = next((place for place, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
        for part, item in zip(target.elts, unpacked(cx, value, len(target.elts), star), strict=True):
            assign(cx, part.value if isinstance(part, ast.Starred) else part, item)
    narrowing.after_assigning(cx, target)
    cx.frame.node = outer


def unpacked(cx: Builder, value: Value, count: int, star: int | None = None) -> list[Value]:
    """Exactly `count` values. The one at `star`, if any, is a list of those left over."""
    value = iteration.as_iterable(cx, value)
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
        rest = displays.from_iterable(cx, List, tuples.pack(cx, items[star:end]), None)
        return [*items[:star], rest, *items[end:]]
    sequence = iteration.indexable(cx, iteration.in_any_order(cx, value) if count == needed == 1 else value)
    length = calls.call_function(cx, len, sequence)
    cx.require(cx.raw("eq" if star is None else "sge", BOOL, length, integer(needed)), ValueError, message)
    if star is None:
        return [get_item(cx, sequence, integer(place)) for place in range(count)]
    middle = _sliced(
        cx, sequence, [integer(star), integer(star - needed) if star < needed else NOTHING, NOTHING]
    )
    return [
        *(get_item(cx, sequence, integer(place)) for place in range(star)),
        displays.from_iterable(cx, List, middle, None),
        *(get_item(cx, sequence, integer(place)) for place in range(star - needed, 0)),
    ]


def update(cx: Builder, node: ast.AugAssign) -> None:
    """`target += value`, with the parts of the target evaluated once."""
    target = node.target

    def combined(before: Value) -> Value:
        return operators.in_place(cx, node.op, before, expressions.lower(cx, node.value))

    if isinstance(target, ast.Name):
        assign(cx, target, combined(variables.read(cx, target.id)))
    elif isinstance(target, ast.Attribute):
        receiver, name = expressions.lower(cx, target.value), expressions.attribute_name(cx, target)
        attributes.assign(cx, receiver, name, combined(attributes.get(cx, receiver, name)))
    elif isinstance(target.slice, ast.Slice):
        container, bounds = _container(cx, target), _bounds(cx, target.slice)
        _slice_method(cx, container, "assign_slice", *bounds, combined(_sliced(cx, container, bounds)))
    else:
        container = _container(cx, target)
        index = expressions.lower(cx, target.slice)
        _set_item(cx, container, index, combined(get_item(cx, container, index)))


def delete(cx: Builder, target: ast.expr) -> None:
    if not isinstance(target, ast.Subscript):
        cx.refuse("`del` takes only an item or a slice in compiled code.", "Assign None instead.")
    container = _container(cx, target)
    if isinstance(target.slice, ast.Slice):
        _slice_method(cx, container, "delete_slice", *_bounds(cx, target.slice))
    else:
        calls.call_method(cx, container, "__delitem__", expressions.lower(cx, target.slice))
