"""Enum members, which are their place in the enum, and flags, which are their value."""

from __future__ import annotations

import enum
import functools
import inspect
import operator
import types
from collections.abc import Iterable

from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import Bound, integer, symbol
from playtable.compiler.lowering.values import constants, conversions, tuples, unions
from playtable.compiler.prelude import dicts
from playtable.compiler.types import BOOL, INT, Enumeration, Type, is_flag, plain
from playtable.errors import suggest


def _class_of(member: Value) -> type[enum.Enum]:
    assert isinstance(member.type, Enumeration)
    return member.type.cls


def ordinal(cx: Builder, member: Value) -> Value:
    if isinstance(member, Const):
        return integer(list(_class_of(member)).index(member.value))
    if is_flag(member.type):
        cx.refuse(
            f"A {member.type} may be several flags at once, so it has only a `value` in compiled code.",
            "Test it with `in`, or use a plain `Enum`.",
        )
    return cx.emit(Op.NUMBER, INT, member)


def _first_value(cls: type[enum.Enum]) -> int | None:
    """The first member's value, if the values count up from it."""
    values = [member.value for member in cls]
    counts_up = all(type(value) is int and value == values[0] + place for place, value in enumerate(values))
    return values[0] if counts_up else None


def value_of(cx: Builder, member: Value) -> Value:
    if is_flag(member.type) and not isinstance(member, Const):
        return cx.emit(Op.NUMBER, INT, member)
    first = _first_value(_class_of(member))
    if first is None or isinstance(member, Const):
        return _from_table(cx, member, "value")
    return cx.raw("add", INT, ordinal(cx, member), integer(first))


def own_method(of: Enumeration, name: str) -> object:
    """A function or property that the author gave the enum, or None."""
    member = inspect.getattr_static(of.cls, name, None)
    function = member.fget if isinstance(member, property | types.DynamicClassAttribute) else member
    function = getattr(function, "__func__", function)
    return member if isinstance(function, types.FunctionType) and function.__module__ != "enum" else None


def attribute(cx: Builder, member: Value, name: str) -> Value:
    cls = _class_of(member)
    found = own_method(Enumeration(cls), name)
    if isinstance(found, property | types.DynamicClassAttribute):
        return cx.call_function(found.fget, member)
    if isinstance(found, types.FunctionType):
        return Bound(member, name, symbol(found))
    if found is not None or name == "__class__":
        return constants.constant(cx, cls if found is None else getattr(cls, name))
    if plain(member.type) is not member.type and callable(getattr(cls, name, None)):
        return Bound(value_of(cx, member), name)
    return value_of(cx, member) if name in ("value", "_value_") else _from_table(cx, member, name)


def _from_table(cx: Builder, member: Value, name: str) -> Value:
    cls = _class_of(member)
    members = [member.value] if isinstance(member, Const) else list(cls)
    if not all(hasattr(each, name) for each in members):
        cx.refuse(f"`{cls.__name__}` members have no `{name}`.", suggest(name, dir(members[0])))
    table = constants.constant(cx, tuple(getattr(each, name) for each in members), f"`{cls.__name__}.{name}`")
    return tuples.part(cx, table, 0) if len(members) == 1 else tuples.item_at(cx, table, ordinal(cx, member))


def all_members(cx: Builder, cls: Iterable[enum.Enum]) -> Value:
    return constants.constant(cx, tuple(cls))


def by_value(cx: Builder, cls: type[enum.Enum], value: Value) -> Value:
    if unions.is_union(value):
        return unions.split(cx, value, lambda own: by_value(cx, cls, own))
    if value.type is Enumeration(cls):
        return value
    if own_method(Enumeration(cls), "_missing_"):
        cx.refuse(f"`{cls.__name__}` defines `_missing_`.", "Look the value up in a dict, with a default.")
    if is_flag(Enumeration(cls)):
        number = conversions.coerce(cx, value, INT)
        is_valid = cx.raw("eq", BOOL, cx.raw("and", INT, number, integer(_all_flags(cls))), number)
        cx.assume(is_valid, ValueError, f"that is not a valid {cls.__name__}")
        return flag_from(cx, Enumeration(cls), number)
    by_values = {member.value: member for member in cls}
    if constants.is_simple(value) and isinstance(value, Const) and value.value in by_values:
        return constants.constant(cx, by_values[value.value])
    first = _first_value(cls)
    if first is None or not conversions.fits(cx, value, INT):
        return cx.call_function(dicts.member_with, constants.constant(cx, by_values), value)
    place = cx.raw("add", INT, conversions.coerce(cx, value, INT), integer(-first))
    cx.require(
        cx.raw("ult", BOOL, place, integer(len(cls))), ValueError, f"that is not a valid {cls.__name__}"
    )
    return cx.emit(Op.RAW, Enumeration(cls), place, detail="trunc")


def _all_flags(cls: type[enum.Enum]) -> int:
    return functools.reduce(operator.or_, (int(each.value) for each in cls.__members__.values()), 0)


def flag_from(cx: Builder, of: Type, number: Value) -> Value:
    return cx.raw("trunc", of, number)


def other_flags(cx: Builder, flags: Value) -> Value:
    every = integer(_all_flags(_class_of(flags)))
    return flag_from(cx, flags.type, cx.raw("xor", INT, value_of(cx, flags), every))


def has_flags(cx: Builder, flags: Value, wanted: Value) -> Value:
    number = value_of(cx, conversions.coerce(cx, wanted, flags.type))
    return cx.raw("eq", BOOL, cx.raw("and", INT, value_of(cx, flags), number), number)
