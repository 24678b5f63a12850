"""The left side of an assignment, and subscripts on either side."""

from __future__ import annotations

import ast
import enum

from playtable.compiler.inference.hints import parameters_of
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import source_of
from playtable.compiler.lowering.core.static_values import NOTHING, symbol
from playtable.compiler.lowering.syntax import expressions
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    conversions,
    fixed_order,
    narrowing,
    operators,
    records,
    subscripts,
    variables,
)
from playtable.compiler.prelude import STAND_INS, is_prelude
from playtable.compiler.types import (
    Array,
    Instance,
    Symbol,
    Tuple,
    Type,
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
        return subscripts.sliced(cx, container, _bounds(cx, node.slice))
    if isinstance(expected, Array) and isinstance(container, Const):
        # Laid out as it is wanted, a row of a table need not be converted each time that it is read.
        table = Array(expected, False)
        if cx.worklist.live_types.conforms(container.value, table):
            container = conversions.coerce(cx, container, table)
    return subscripts.get_item(cx, container, expressions.lower(cx, node.slice))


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


def assign(cx: Builder, target: ast.expr, value: Value, *, in_order: bool = False) -> None:
    """`in_order` is for a loop's target, where a set that is taken apart may be sorted first."""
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
            subscripts.slice_method(cx, container, "assign_slice", *_bounds(cx, target.slice), value)
        else:
            subscripts.set_item(cx, container, expressions.lower(cx, target.slice), value)
    else:
        assert isinstance(target, ast.Tuple | ast.List)
        if in_order and fixed_order.orders_targets(cx):
            value = fixed_order.in_order(cx, value)
        star = next((place for place, part in enumerate(target.elts) if isinstance(part, ast.Starred)), None)
        for part, item in zip(
            target.elts, subscripts.unpacked(cx, value, len(target.elts), star), strict=True
        ):
            assign(
                cx,
                part.value if isinstance(part, ast.Starred) else part,
                item,
                in_order=in_order and star is None and isinstance(value.type, Tuple),
            )
    narrowing.after_assigning(cx, target)
    cx.frame.node = outer


def update(cx: Builder, node: ast.AugAssign) -> None:
    """`target += value`, with the parts of the target evaluated once."""
    target = node.target

    def combined(before: Value) -> Value:
        value = expressions.lower(cx, node.value)
        if isinstance(node.op, ast.Add):
            value = fixed_order.in_order(cx, value, node.value)
        return operators.in_place(cx, node.op, before, value)

    if isinstance(target, ast.Name):
        assign(cx, target, combined(variables.read(cx, target.id)))
    elif isinstance(target, ast.Attribute):
        receiver, name = expressions.lower(cx, target.value), expressions.attribute_name(cx, target)
        attributes.assign(cx, receiver, name, combined(attributes.get(cx, receiver, name)))
    elif isinstance(target.slice, ast.Slice):
        container, bounds = _container(cx, target), _bounds(cx, target.slice)
        subscripts.slice_method(
            cx, container, "assign_slice", *bounds, combined(subscripts.sliced(cx, container, bounds))
        )
    else:
        container = _container(cx, target)
        index = expressions.lower(cx, target.slice)
        value = combined(subscripts.get_item(cx, container, index))
        if records.is_record(container):
            cx.call_method(container, "replace_item", index, value)
        else:
            subscripts.set_item(cx, container, index, value)


def delete(cx: Builder, target: ast.expr) -> None:
    if not isinstance(target, ast.Subscript):
        cx.refuse("`del` takes only an item or a slice in compiled code.", "Assign None instead.")
    container = _container(cx, target)
    if isinstance(target.slice, ast.Slice):
        subscripts.slice_method(cx, container, "delete_slice", *_bounds(cx, target.slice))
    else:
        cx.call_method(container, "__delitem__", expressions.lower(cx, target.slice))
