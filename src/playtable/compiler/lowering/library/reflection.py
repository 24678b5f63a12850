"""The functions of the standard library that take an attribute's name, or look over a whole object."""

from __future__ import annotations

import dataclasses
import functools
import operator
from typing import Any

from playtable.compiler.inference.classes import MISSING, class_default
from playtable.compiler.inference.declarations import declarations_of, surely_initialised
from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Const, Value
from playtable.compiler.live import is_foreign
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import NOTHING, symbol
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    constants,
    construction,
    conversions,
    members,
    merging,
    mixtures,
    subscripts,
    tuples,
)
from playtable.compiler.lowering.values.members import Kind
from playtable.compiler.prelude import is_prelude
from playtable.compiler.prelude.dicts import Dict, copy_with_parts
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import STR, Instance, Optional, Type, present


def name_in(cx: Builder, name: Value) -> str:
    if not isinstance(name, Const) or name.type is not STR:
        cx.refuse(
            "`getattr`, `setattr` and `hasattr` need a name that is known when compiling.",
            "Keep the values in a dict instead.",
        )
    return str(name.value)


@functools.lru_cache(maxsize=None, typed=True)
def _getter(cls: Any, *keys: object) -> object:
    """Always the same one, since a function value's type is its identity."""
    return cls(*keys)


def make_getter(cx: Builder, cls: type, given: list[Value]) -> Value:
    keys = [key.value for key in given if isinstance(key, Const) and constants.is_comparable(key)]
    if len(keys) < len(given):
        cx.refuse(f"`{cls.__name__}` needs arguments that are known when compiling.", "Use a lambda.")
    return symbol(_getter(cls, *keys))


def call_getter(cx: Builder, getter: Any, value: Value) -> Value:
    """Call an `attrgetter` or an `itemgetter`."""

    def get(key: Any) -> Value:
        if isinstance(getter, operator.attrgetter):
            return functools.reduce(functools.partial(attributes.get, cx), key.split("."), value)
        container = conversions.unwrap(cx, value, TypeError, "'NoneType' object is not subscriptable")
        attributes.note_use_of_method(cx, container, "__getitem__")
        return subscripts.get_item(cx, container, constants.constant(cx, key))

    found = [get(key) for key in getter.__reduce__()[1]]
    return found[0] if len(found) == 1 else tuples.pack(cx, found)


def shallow_copy(cx: Builder, value: Value, /) -> Value:
    of = value.type
    if isinstance(of, Optional):
        return merging.either(
            cx,
            conditions.is_none(cx, value),
            lambda: NOTHING,
            lambda: shallow_copy(cx, conversions.reinterpret(cx, value, of.inner)),
        )
    if not isinstance(of, Instance):
        return value
    if mixtures.is_mixture(value):
        return cx.call_method(value, "sliced", NOTHING, NOTHING, NOTHING)
    if is_prelude(of.cls):
        return cx.call_method(value, "copy") if hasattr(of.cls, "copy") else value
    return members.switch(
        cx,
        value,
        members.grouped(cx, of, lambda exact: exact),
        lambda exact: _copy_object(cx, conversions.reinterpret(cx, value, exact), exact),
    )


def deep_copy(cx: Builder, value: Value) -> Value:
    """Only for containers up to two deep, where the parts that are shared can be found without a memo."""
    of = value.type

    def is_flat(of: Type) -> bool:
        is_container = isinstance(of, Instance) and is_prelude(of.cls)
        return is_container and all(members.is_unchangeable(cx, part) for part in inner_types(of))

    if members.is_unchangeable(cx, of):
        return value
    if is_flat(present(of)):
        return shallow_copy(cx, value)
    if isinstance(of, Instance) and of.cls in (List, Dict):
        *keys, item = of.arguments
        if is_flat(item) and all(members.is_unchangeable(cx, key) for key in keys):
            return cx.call_function(copy_with_parts, value)
    cx.refuse(
        f"`deepcopy` takes only containers up to two deep in compiled code, and this is a {of}.",
        "Use `copy.copy`, on each part too: `[copy.copy(row) for row in rows]`.",
    )


def _copy_object(cx: Builder, original: Value, exact: Instance) -> Value:
    cls = exact.cls
    if hasattr(cls, "__copy__"):
        return cx.call_method(original, "__copy__")
    bases = [base for base in cls.__mro__ if not is_foreign(base)]
    names = {name for base in bases for name in declarations_of(base).assigned}
    names.update(name for base in bases for name in cx.facts.members(("stored on", base)))
    certain = surely_initialised(cls)
    if dataclasses.is_dataclass(cls):
        certain |= {field.name for field in dataclasses.fields(cls)}
    cx.classes.note_made(exact)
    values = {}
    for name in sorted(names):
        member = members.member_of(cx, exact, name)
        if member.kind is Kind.FIELD:
            if name not in certain and class_default(cls, name) is MISSING:
                cx.refuse(
                    f"A {exact} cannot be copied, since it may not have `{name}` yet.",
                    "Assign every attribute at the start of `__init__`.",
                )
            own = conversions.reinterpret(cx, original, member.thing.owner)
            held = attributes.read_member(cx, member, own, name)
            values[member.thing] = attributes.for_field(cx, member.thing, held)
    return construction.new(cx, exact, values)
