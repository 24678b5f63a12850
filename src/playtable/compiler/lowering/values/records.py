"""The operations on a dict that serves as a record, which choose a field by their key."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Final

from playtable.compiler import records
from playtable.compiler.inference.relations import join, join_all
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import (
    FALSE,
    NOTHING,
    SPREAD_NAMES,
    TRUE,
    Arguments,
    integer,
)
from playtable.compiler.lowering.values import (
    attributes,
    comparisons,
    conditions,
    construction,
    conversions,
    iteration,
    members,
    merging,
    subscripts,
    unions,
)
from playtable.compiler.records import MOST_KEYS, Record, class_for, field_for, key_of
from playtable.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    STR,
    Instance,
    Type,
    Union,
    is_number,
    members_of,
    present,
)

ANY_RECORD: Final = Instance(Record, ())
_GAINS = "a record may gain a key"
_LOSES = "a record may lose a key"
_HAS_OTHERS = "a record may have a key that has no field"


def is_record(value: Value) -> bool:
    return iteration.is_a(value.type, Record)


def suits(values: Mapping[str, Value], expected: Type | None) -> bool:
    """Whether a dict that is made with these keys and values is to be a record."""
    wanted = [] if expected is None else [kind for kind in members_of(expected) if isinstance(kind, Instance)]
    if not values or len(values) > MOST_KEYS:
        return False
    if wanted:
        return any(issubclass(kind.cls, Record) for kind in wanted)
    kinds = {present(value.type) for value in values.values()}
    joined = join_all(value.type for value in values.values())
    return joined is None or isinstance(present(joined), Union) or len(kinds & {BOOL, INT, FLOAT}) > 1


def make(cx: Builder, values: Mapping[str, Value]) -> Value:
    fields = {field_for(key): value for key, value in values.items()}
    return construction.with_attributes(cx, class_for(values), fields)


def spread(
    cx: Builder, source: Value, names: Sequence[str], default_for: Callable[[str], Value | None]
) -> dict[str, Value]:
    """The arguments that `**source` gives to parameters of these names. It may have no other keys."""
    values = {}
    count: Value = integer(0)
    for name in names:
        key = Const(name, STR)
        is_given = comparisons.contains(cx, source, key)

        def absent(name: str = name) -> Value:
            return default_for(name) or cx.fail(cx.site(TypeError, f"missing argument '{name}'"))

        values[name] = merging.either(
            cx, is_given, functools.partial(subscripts.get_item, cx, source, key), absent
        )
        count = cx.raw("add", INT, count, conversions.as_operand(cx, is_given, INT))
    is_all = comparisons.equal(cx, count, cx.call_function(len, source))
    cx.assume(is_all, TypeError, "`**` gives a keyword that no parameter is left for")
    return values


def call(cx: Builder, record: Value, name: str, arguments: Arguments) -> Value:
    given = [
        cx.evaluate(operand, ANY_RECORD if name == "update" else None) for operand in arguments.positional
    ]
    if name == "update":
        named = {key: cx.evaluate(operand) for key, operand in arguments.keywords.items()}
        for source in given:
            _update(cx, record, source)
        if SPREAD_NAMES in named:
            cx.refuse("`update` cannot take `**` in compiled code.", "Pass the dict itself.")
        for key, value in named.items():
            call(cx, record, "__setitem__", Arguments([Const(key, STR), value]))
        return NOTHING
    given = [conversions.at_run_time(cx, value) for value in given]
    if given and given[0].type is not STR:
        first, *rest = given
        if unions.is_union(first):
            return unions.split(cx, first, lambda own: call(cx, record, name, Arguments([own, *rest])))
        given[0] = conversions.as_operand(cx, first, STR, "The key of a dict whose other keys are strings")
    # A key that is written out is part of the function, if the operation is made into one.
    fixed = [key for key in given[:1] if isinstance(key, Const)]

    def lower(cx: Builder, operands: list[Value]) -> Value:
        return _by_class(cx, operands[0], lambda own: _METHODS[name](cx, own, *fixed, *operands[1:]))

    operands = [record, *given[len(fixed) :]]
    assert isinstance(record.type, Instance)
    if fixed and len(cx.classes.exact_types(record.type)) <= members.MOST_INLINE_BRANCHES:
        return lower(cx, operands)
    if name == "copy":
        return lower(cx, operands)
    return members.outlined(
        cx, ("record", name, *(key.value for key in fixed)), f"dict.{name}", operands, lower
    )


def _by_class(cx: Builder, record: Value, use: Callable[[Value], Value]) -> Value:
    assert isinstance(record.type, Instance)
    if isinstance(record, Const):
        return use(Const(record.value, cx.worklist.live_types.exact_type(record.value, record.type)))
    groups = members.grouped(cx, record.type, lambda exact: exact)
    return members.switch(cx, record, groups, lambda exact: use(conversions.reinterpret(cx, record, exact)))


def _class_of(record: Value) -> Any:
    assert isinstance(record.type, Instance)
    return record.type.cls


def _keys_with_fields(cx: Builder, record: Value) -> list[str]:
    cls = _class_of(record)
    stored = [key_of(field) for field in cx.facts.members(("stored on", cls))]
    return list(dict.fromkeys([*cls.names, *(key for key in stored if key is not None)]))


def _by_key(
    cx: Builder, record: Value, key: Value, in_field: Callable[[str], Value], otherwise: Callable[[], Value]
) -> Value:
    known = _keys_with_fields(cx, record)
    if isinstance(key, Const):
        return in_field(field_for(key.value)) if key.value in known else otherwise()

    def from_key(place: int) -> Value:
        if place == len(known):
            return otherwise()
        is_it = comparisons.equal(cx, key, Const(known[place], STR))
        return merging.either(
            cx, is_it, lambda: in_field(field_for(known[place])), lambda: from_key(place + 1)
        )

    return from_key(0)


def _contains(cx: Builder, record: Value, key: Value) -> Value:
    if isinstance(key, Const):
        if key.value in _class_of(record).names and not cx.facts.get((_LOSES, record.type)):
            return TRUE
        if key.value not in _keys_with_fields(cx, record) and not cx.facts.get((_HAS_OTHERS, record.type)):
            return FALSE
    return comparisons.contains(cx, attributes.get(cx, record, "names"), key)


def _read(cx: Builder, record: Value, key: Value) -> Value:
    """The value of a key that the record has."""
    return _by_key(
        cx, record, key, functools.partial(attributes.get, cx, record), lambda: _read_other(cx, record, key)
    )


def _read_other(cx: Builder, record: Value, key: Value) -> Value:
    if not cx.facts.get((_HAS_OTHERS, record.type)):
        cx.unreachable()
    others = conversions.assume_present(cx, attributes.get(cx, record, "others"), "the key is missing")
    return subscripts.get_item(cx, others, key)


def _get_item(cx: Builder, record: Value, key: Value) -> Value:
    cx.require(_contains(cx, record, key), KeyError, repr(key.value) if isinstance(key, Const) else "")
    return _read(cx, record, key)


def _get(cx: Builder, record: Value, key: Value, default: Value = NOTHING) -> Value:
    return merging.either(cx, _contains(cx, record, key), lambda: _read(cx, record, key), lambda: default)


def _set_item(cx: Builder, record: Value, key: Value, value: Value) -> Value:
    if isinstance(key, Const):
        cx.classes.note_stored(_class_of(record), field_for(key.value))

    def add_name() -> Value:
        cx.facts.set((_GAINS, record.type), True)
        return cx.call_function(records.add_name, record, key)

    def in_others() -> Value:
        cx.facts.set((_HAS_OTHERS, record.type), True)
        return cx.call_function(records.store_other, record, key, value)

    merging.either(cx, conditions.negated(cx, _contains(cx, record, key)), add_name, lambda: NOTHING)
    return _by_key(cx, record, key, functools.partial(_set_field, cx, record, value), in_others)


def _replace_item(cx: Builder, record: Value, key: Value, value: Value) -> Value:
    """Assign a key that has just been read, which spares the program records that gain keys."""
    if (
        isinstance(key, Const)
        or cx.facts.get((_LOSES, record.type))
        or cx.facts.get((_HAS_OTHERS, record.type))
    ):
        return _set_item(cx, record, key, value)

    def replace(field: str, value: Value = value) -> Value:
        """Arithmetic keeps a value's kind, so the other kinds are those of other keys."""
        if unions.is_union(value):
            return unions.branches(cx, value, functools.partial(replace, field))
        kinds = members_of(attributes.get(cx, record, field).type)
        if not any(
            kind is value.type
            or (kind is not BOOL and join(kind, value.type))
            or (kind in (INT, FLOAT) and is_number(value.type))
            for kind in kinds
        ):
            cx.fail(cx.limit(TypeError, f"compiled code has no room for a {value.type} under this key"))
        return _set_field(cx, record, value, field)

    return _by_key(cx, record, key, replace, cx.unreachable)


def _set_field(cx: Builder, record: Value, value: Value, field: str) -> Value:
    attributes.assign(cx, record, field, value)
    return NOTHING


def _set_default(cx: Builder, record: Value, key: Value, default: Value = NOTHING) -> Value:
    merging.either(
        cx, _contains(cx, record, key), lambda: NOTHING, lambda: _set_item(cx, record, key, default)
    )
    return _read(cx, record, key)


def _pop(cx: Builder, record: Value, key: Value, default: Value | None = None) -> Value:
    cx.facts.set((_LOSES, record.type), True)

    def take() -> Value:
        value = _get_item(cx, record, key)
        cx.call_function(records.remove_name, record, key)
        return value

    return (
        take() if default is None else merging.either(cx, _contains(cx, record, key), take, lambda: default)
    )


def _delete(cx: Builder, record: Value, key: Value) -> Value:
    _pop(cx, record, key)
    return NOTHING


def _is_reshaped(cx: Builder, record: Value) -> bool:
    return bool(cx.facts.get((_GAINS, record.type)) or cx.facts.get((_LOSES, record.type)))


def _update(cx: Builder, record: Value, source: Value) -> Value:
    if unions.is_union(source):
        return unions.split(cx, source, functools.partial(_update, cx, record))
    if not is_record(source):
        return cx.call_function(records.update_each, record, source)

    def from_class(own: Value) -> Value:
        def copy_entry(key: Value) -> Value:
            return call(cx, record, "__setitem__", Arguments([key, _read(cx, own, key)]))

        def by_name(key: Value) -> None:
            _by_key(
                cx, own, key, lambda field: copy_entry(Const(key_of(field), STR)), lambda: copy_other(key)
            )

        def copy_other(key: Value) -> Value:
            return call(cx, record, "__setitem__", Arguments([key, _read_other(cx, own, key)]))

        if _is_reshaped(cx, own):
            iteration.iterate(cx, attributes.get(cx, own, "names"), by_name)
        else:
            for name in _class_of(own).names:
                copy_entry(Const(name, STR))
        return NOTHING

    return _by_class(cx, source, from_class)


def with_parts(
    cx: Builder, record: Value, part: Callable[[Value], Value], begun: Callable[[Value], object]
) -> Value:
    """A copy of a record, with `part` of each value. `begun` is given the copy before it is filled."""

    def of_class(own: Value) -> Value:
        assert isinstance(own.type, Instance)
        cx.classes.note_made(own.type)
        made = construction.new(cx, own.type, {})
        begun(made)

        def copy_field(name: str, copied: Callable[[Value], Value] = part) -> Value:
            attributes.assign(cx, made, name, copied(attributes.get(cx, own, name)))
            return NOTHING

        for key in _keys_with_fields(cx, own):
            has_it = _contains(cx, own, Const(key, STR))
            merging.either(cx, has_it, functools.partial(copy_field, field_for(key)), lambda: NOTHING)
        if _is_reshaped(cx, own):
            copy_field("names", lambda names: names)
        if cx.facts.get((_HAS_OTHERS, own.type)):
            copy_field("others", lambda others: part(cx.call_function(copy.copy, others)))
        return made

    return _by_class(cx, record, of_class)


_METHODS: dict[str, Callable[..., Value]] = {
    "__contains__": _contains,
    "__getitem__": _get_item,
    "__setitem__": _set_item,
    "replace_item": _replace_item,
    "__delitem__": _delete,
    "get": _get,
    "setdefault": _set_default,
    "pop": _pop,
    "copy": lambda cx, record: with_parts(cx, record, lambda value: value, lambda made: None),
}
METHODS: Final = (*_METHODS, "update")
"""The methods that are lowered here. The rest are those of `Record`."""
