"""`copy.copy` and `copy.deepcopy`."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import NoReturn

from playtable.compiler.inference.classes import MISSING, class_default
from playtable.compiler.inference.declarations import declarations_of, surely_initialised
from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Field, Op, Value
from playtable.compiler.live import is_foreign
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import NOTHING, Arguments
from playtable.compiler.lowering.values import (
    attributes,
    comparisons,
    conditions,
    construction,
    conversions,
    members,
    merging,
    mixtures,
    records,
    subscripts,
    tuples,
    unions,
)
from playtable.compiler.lowering.values.members import Kind
from playtable.compiler.prelude import copying, is_prelude
from playtable.compiler.prelude.dicts import Dict, copy_with_parts
from playtable.compiler.prelude.lists import List
from playtable.compiler.program_key import is_library
from playtable.compiler.types import (
    INT,
    NONE,
    Array,
    Instance,
    Optional,
    Tuple,
    Type,
    present,
)


def shallow_copy(cx: Builder, value: Value, /) -> Value:
    of = value.type
    if isinstance(of, Optional):
        return merging.either(
            cx,
            conditions.is_none(cx, value),
            lambda: NOTHING,
            lambda: shallow_copy(cx, conversions.reinterpret(cx, value, of.inner)),
        )
    if unions.is_union(value):
        return unions.branches(cx, value, lambda own: shallow_copy(cx, own))
    if records.is_record(value):
        return cx.call_method(value, "copy")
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


def deep_copy(cx: Builder, value: Value, memo: Value | None = None) -> Value:
    """`memo` has the address of each copy that has been made, by that of its original."""
    of = value.type

    def is_flat(of: Type) -> bool:
        is_container = isinstance(of, Instance) and is_prelude(of.cls)
        return is_container and all(members.is_unchangeable(cx, part) for part in inner_types(of))

    if members.is_unchangeable(cx, of):
        return value
    if memo is None:
        # Up to two deep, the parts that are shared can be found without a memo.
        if is_flat(present(of)):
            return shallow_copy(cx, value)
        if isinstance(of, Instance) and of.cls in (List, Dict):
            *keys, item = of.arguments
            if is_flat(item) and all(members.is_unchangeable(cx, key) for key in keys):
                return cx.call_function(copy_with_parts, value)
        memo = construction.construct(cx, Instance(Dict, (INT, INT)), Arguments(), None)
    return members.outlined(
        cx, "deepcopy", f"{of}.deepcopy", [value, memo], lambda cx, given: _deep(cx, *given), of
    )


def _deep(cx: Builder, value: Value, memo: Value) -> Value:
    of = value.type

    def part(held: Value) -> Value:
        return deep_copy(cx, held, memo)

    if unions.is_union(value):
        return unions.branches(cx, value, part, of)
    if isinstance(of, Optional):
        present_part = lambda: part(conversions.reinterpret(cx, value, of.inner))  # noqa: E731
        return merging.either(cx, conditions.is_none(cx, value), lambda: NOTHING, present_part)
    if isinstance(of, Tuple):
        return tuples.pack(cx, [part(item) for item in tuples.items_of(cx, value) or ()], of.cls)
    if isinstance(of, Array):
        return cx.call_function(copying.of_tuple, value, memo)
    assert isinstance(of, Instance)
    address = cx.raw("address", INT, value)

    def remember(made: Value) -> None:
        cx.call_method(memo, "__setitem__", address, cx.raw("address", INT, made))

    def afresh() -> Value:
        if records.is_record(value):
            return records.with_parts(cx, value, part, remember)
        if not is_prelude(of.cls):
            groups = members.grouped(cx, of, lambda exact: exact)
            return members.switch(
                cx, value, groups, lambda exact: _deep_object(cx, value, exact, part, remember)
            )
        if mixtures.is_mixture(value) or not (
            issubclass(of.cls, List) or members.is_unchangeable(cx, of.arguments[0])
        ):
            _refuse_deep(cx, of)
        made = shallow_copy(cx, value)
        remember(made)
        if issubclass(of.cls, List) or (issubclass(of.cls, Dict) and len(of.arguments) > 1):
            cx.call_function(copying.deepen, made, memo)
        return made

    return merging.either(
        cx,
        comparisons.contains(cx, memo, address),
        lambda: cx.raw("trunc", of, subscripts.get_item(cx, memo, address)),
        afresh,
        of,
    )


def _deep_object(
    cx: Builder,
    value: Value,
    exact: Instance,
    part: Callable[[Value], Value],
    remember: Callable[[Value], None],
) -> Value:
    cls = exact.cls
    is_special = any(hasattr(cls, name) for name in ("__deepcopy__", "__copy__", "__setstate__"))
    if is_special or any(is_library(base) for base in cls.__mro__ if not is_foreign(base)):
        _refuse_deep(cx, exact)
    values = _fields_to_copy(cx, conversions.reinterpret(cx, value, exact), exact)
    made = construction.new(cx, exact, values)
    remember(made)
    for field, held in values.items():
        own = conversions.reinterpret(cx, made, field.owner)
        cx.emit(Op.SET, NONE, own, attributes.for_field(cx, field, part(held)), detail=field)
    return made


def _refuse_deep(cx: Builder, of: Type) -> NoReturn:
    cx.refuse(
        f"`deepcopy` cannot copy a {of} in compiled code.",
        "Copy only the lists, dicts and objects of your own that you change.",
    )


def _copy_object(cx: Builder, original: Value, exact: Instance) -> Value:
    if hasattr(exact.cls, "__copy__"):
        return cx.call_method(original, "__copy__")
    return construction.new(cx, exact, _fields_to_copy(cx, original, exact))


def _fields_to_copy(cx: Builder, original: Value, exact: Instance) -> dict[Field, Value]:
    cls = exact.cls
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
    return values
