"""Constant dicts that serve as records, such as `{"cost": 2, "gives": ["wood"]}`, laid out as objects."""

from __future__ import annotations

import dataclasses
import functools
from typing import Any

from playtable.compiler.inference.live_types import LiveTypes, Untypable
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import FALSE, NOTHING, TRUE
from playtable.compiler.lowering.values import attributes
from playtable.compiler.types import STR, Instance

_PREFIX = "key_"


class Record:
    """A class for each list of keys extends this. Only look-ups by a fixed key are compiled."""


@functools.cache
def _class_for(keys: tuple[str, ...]) -> Any:
    cls = dataclasses.make_dataclass("Record", [_PREFIX + key for key in keys], bases=(Record,), frozen=True)
    cls.__module__ = __name__
    return cls


def laid_out(live_types: LiveTypes, value: Any, known: dict[int, tuple[object, object]]) -> Any:
    """A constant with a record for each dict that has no one type. `known` keeps what is shared shared."""
    if type(value) not in (dict, list, tuple) or has_type(live_types, value):
        return value
    if id(value) not in known:
        known[id(value)] = value, value
        if type(value) is dict:
            made: Any = {key: laid_out(live_types, item, known) for key, item in value.items()}
            if not has_type(live_types, made) and all(
                type(key) is str and key.isidentifier() for key in made
            ):
                made = _class_for(tuple(sorted(made)))(*(made[key] for key in sorted(made)))
        else:
            made = type(value)(laid_out(live_types, item, known) for item in value)
        known[id(value)] = value, made
    return known[id(value)][1]


def has_type(live_types: LiveTypes, value: object) -> bool:
    try:
        live_types.infer([value], ("constant", id(value)))
    except Untypable:
        return False
    return True


def is_record(value: Value) -> bool:
    return isinstance(value.type, Instance) and issubclass(value.type.cls, Record)


def call(cx: Builder, record: Value, name: str, given: list[Value]) -> Value:
    key = given[0] if given else NOTHING
    if (
        name not in ("__getitem__", "__contains__", "get")
        or not isinstance(key, Const)
        or key.type is not STR
    ):
        cx.refuse(
            "This dict has values of several kinds, so it can only be read, by a key that is written out.",
            "Make it a dataclass, or keep a dict for each kind of value.",
        )
    field = _PREFIX + key.value
    if name == "__contains__":
        return attributes.attribute_or(cx, record, field, lambda _: TRUE, FALSE)
    if name == "get":
        return attributes.attribute_or(cx, record, field, lambda found: found, (*given, NOTHING)[1])
    cx.require(call(cx, record, "__contains__", given), KeyError, repr(key.value))
    return attributes.get(cx, record, field)
