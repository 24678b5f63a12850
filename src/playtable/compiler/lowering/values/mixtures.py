"""The steps on a value that may be a list or a tuple, which depend on which it is."""

from __future__ import annotations

import ast

from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import Arguments, boolean
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    construction,
    containers,
    conversions,
    iteration,
    merging,
    operators,
)
from playtable.compiler.prelude.lists import List
from playtable.compiler.prelude.mixtures import ListOrTuple
from playtable.compiler.types import Instance


def is_mixture(value: Value) -> bool:
    return iteration.is_a(value.type, ListOrTuple)


def convert(cx: Builder, value: Value, target: Instance) -> Value:
    """A list keeps its identity inside the result, so that a change through either name shows in both."""
    listed = Instance(List, target.arguments)
    is_tuple = not iteration.is_a(value.type, List)
    items = containers.copy_as(cx, value, listed) if is_tuple else conversions.coerce(cx, value, listed)
    return construction.construct(cx, target, Arguments([items, boolean(is_tuple)]), None)


def receiver_for(cx: Builder, value: Value, name: str) -> Value:
    """The list inside a mixture, if the method is one that only lists have."""
    if not is_mixture(value) or hasattr(ListOrTuple, name) or not hasattr(List, name):
        return value
    return cx.call_method(value, "as_list" if name in vars(list) and "_" not in name else "as_changeable")


def is_instance(cx: Builder, value: Value, classes: tuple[type, ...]) -> Value:
    if_tuple, if_list = issubclass(tuple, classes), issubclass(list, classes)
    if if_tuple == if_list:
        return boolean(if_tuple)
    is_tuple = attributes.get(cx, value, "is_tuple")
    return is_tuple if if_tuple else conditions.negated(cx, is_tuple)


def in_place(cx: Builder, op: ast.operator, left: Value, right: Value) -> Value:
    def change_list() -> Value:
        operators.in_place(cx, op, cx.call_method(left, "as_list"), right)
        return left

    right = containers.listed(cx, right)
    is_tuple = attributes.get(cx, left, "is_tuple")
    return merging.either(cx, is_tuple, lambda: operators.binary(cx, op, left, right), change_list)


def refuse_identity(cx: Builder, *values: Value) -> None:
    if any(map(is_mixture, values)):
        cx.refuse(
            "This may be a list or a tuple, so `is` and `type` cannot be compiled.",
            "Use `==` or `isinstance`.",
        )
