"""Hashes for the keys of dicts and sets."""

from __future__ import annotations

import functools
from collections.abc import Callable

from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import TRUE, Static, integer
from playtable.compiler.lowering.values import (
    comparisons,
    conditions,
    conversions,
    members,
    merging,
    text,
    tuples,
    unions,
    wide_ints,
)
from playtable.compiler.lowering.values.members import Kind, Member
from playtable.compiler.prelude import building, is_prelude, numbers, sequences
from playtable.compiler.primitives import wrap
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    plain,
    present,
)


def hash_of(cx: Builder, value: Value) -> Value:
    """Values that are equal have the same hash, whatever their types. It is not Python's."""
    of = value.type
    if isinstance(of, Optional):
        inner = of.inner
        return merging.either(
            cx,
            conditions.is_none(cx, value),
            lambda: integer(0),
            lambda: hash_of(cx, conversions.reinterpret(cx, value, inner)),
        )
    if unions.is_union(value):
        return unions.branches(cx, value, lambda own: hash_of(cx, own))
    if of is STR and cx.classes.builds_strings and not isinstance(value, Const):
        return cx.call_function(building.hash_of, value)
    if of is TEXT:
        text.refuse_inspection(cx)
    if plain(of) is not of or of is BOOL:
        return hash_of(cx, conversions.as_operand(cx, value, INT if of is BOOL else plain(of)))
    if of is INT or of is NONE:
        return value if of is INT else integer(0)
    if of is WIDE:
        return wide_ints.hash_of(cx, value)
    if of is FLOAT:
        return cx.call_function(numbers.hash_float, value)
    if of is BITS:
        return cx.raw("bits.hash", INT, value)
    if isinstance(of, Array):
        return cx.call_function(sequences.hash_all, value)
    if isinstance(of, Tuple) or isinstance(value, Static):
        return _hash_items(cx, tuples.items_of(cx, conversions.at_run_time(cx, value)) or [])
    if isinstance(of, Instance):
        return members.outlined(cx, "hash", f"{of}.hash", [value], _hash_object, INT)
    return cx.emit(
        Op.NUMBER, INT, conversions.reinterpret(cx, value, Choice(None)) if isinstance(of, Symbol) else value
    )


def hash_times(cx: Builder, value: Value, factor: Const) -> Value:
    if not isinstance(value.type, Tuple) or not value.type.items:
        return cx.raw("mul", INT, hash_of(cx, value), factor)
    items = tuples.items_of(cx, value) or []
    terms = [
        hash_times(cx, item, integer(wrap(factor.value * sequences.MIX ** (len(items) - place))))
        for place, item in enumerate(items, 1)
    ]
    return functools.reduce(lambda first, second: cx.raw("add", INT, first, second), terms)


def _hash_items(cx: Builder, items: list[Value]) -> Value:
    so_far: Value = integer(0)
    for item in items:
        so_far = cx.call_function(sequences.mix_hash, so_far, hash_of(cx, item))
    return so_far


def _hash_object(cx: Builder, given: list[Value]) -> Value:
    def by_member(member: Member, own: Value) -> Value:
        assert isinstance(own.type, Instance)
        if member.kind is Kind.GENERATED and members.are_all_unlike(cx, own.type):
            return cx.emit(Op.NUMBER, INT, own)
        if member.kind is Kind.GENERATED:
            return _hash_items(cx, [get() for get in comparisons.compared_fields(cx, own, own.type.cls)])
        if member.kind is Kind.METHOD:
            return cx.call_function(member.thing, own)
        if member.kind is Kind.MISSING and not is_prelude(own.type.cls):
            return cx.emit(Op.NUMBER, INT, own)
        cx.fail(cx.site(TypeError, f"unhashable type: '{own.type}'"))

    return members.dispatch(cx, given[0], members.groups_for(cx, given[0].type, "__hash__"), by_member)


def hash_alike(cx: Builder, first: Value, second: Value) -> Value:
    """Whether two keys that are equal also have one hash, which the author's own methods need not give."""
    if any(
        _may_have(cx, key.type, lambda exact: comparisons.has_own_equality(cx, exact))
        for key in (first, second)
    ):
        return cx.raw("eq", BOOL, hash_of(cx, first), hash_of(cx, second))
    return TRUE


def _may_have(cx: Builder, of: Type, test: Callable[[Instance], bool]) -> bool:
    of = present(of)
    if isinstance(of, Instance):
        return any(map(test, cx.classes.exact_types(of)))
    return any(_may_have(cx, part, test) for part in inner_types(of))
