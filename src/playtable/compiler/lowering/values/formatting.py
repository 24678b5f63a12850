"""Values as strings: f-strings, `str`, `format` and `%`. What cannot be built exactly is left as text."""

from __future__ import annotations

import ast
import functools
import itertools
import re
import string
from collections.abc import Sequence
from typing import Any, Final

from playtable.compiler.inference.classes import LOOKALIKES, MEMBERS_HELD_AS
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import Arguments, Operand, Static, boolean, integer
from playtable.compiler.lowering.values import (
    conditions,
    constants,
    containers,
    conversions,
    enums,
    iteration,
    members,
    merging,
    strings,
    text,
    tuples,
    unions,
)
from playtable.compiler.lowering.values.members import Kind
from playtable.compiler.prelude import building, is_prelude
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    WIDE,
    Array,
    Enumeration,
    Instance,
    Optional,
    Tuple,
    is_flag,
)

_SPEC: Final = re.compile(r"(?:(.)?([<>^=]))?([-+ ])?(0)?(\d*)(?:\.(\d+))?([sdbxf])?", re.DOTALL)
_PERCENT: Final = re.compile(r"%(?:%|(0?\d*d|[sr]|\.\df))")
_SHOWING: Final = ("__format__", "__str__", "__repr__")
_BASES: Final = {"b": 2, "x": 16}


def _word(word: str) -> Const:
    return Const(word, STR)


def f_string(cx: Builder, node: ast.JoinedStr) -> Value:
    if not strings.builds(cx):
        return text.made_from(cx, node)
    parts: list[Value] = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = cx.evaluate(part.value)
            spec = _word("") if part.format_spec is None else cx.evaluate(part.format_spec)
            parts.append(_field(cx, value, "" if part.conversion < 0 else chr(part.conversion), spec))
        else:
            parts.append(cx.evaluate(part))
    return strings.concatenated(cx, parts)


def call(cx: Builder, function: Any, operands: Sequence[Operand]) -> Value:
    """`str`, `repr`, `format`, `chr` or `bin`."""
    if not strings.builds(cx) or len(operands) > 1 + (function is format):
        return text.made_from(cx, *operands)
    value, spec = [*map(cx.evaluate, operands), _word(""), _word("")][:2]
    if function is chr:
        return constants.folded(cx, chr, value) or cx.call_function(building.letter_for, value)
    if function is bin:
        sign = cx.call_function(building.sign_of, value, _word(""))
        return strings.concatenated(
            cx, [sign, _word("0b"), cx.call_function(building.digits_of, value, integer(2))]
        )
    return _field(cx, value, {str: "s", repr: "r"}.get(function, ""), spec)


def with_percent(cx: Builder, template: Value, operand: Operand) -> Value:
    if not strings.builds(cx) or not isinstance(template, Const) or template.type is not STR:
        return text.made_from(cx, template, operand)
    given = cx.evaluate(operand)
    values = tuples.items_of(cx, given) if isinstance(given.type, Tuple) else [given]
    pieces = _PERCENT.split(template.value)
    is_unsure = (
        isinstance(given.type, Array) or unions.is_union(given) or any("%" in it for it in pieces[::2])
    )
    if is_unsure or values is None or len(values) != len(list(filter(None, pieces[1::2]))):
        return text.made_from(cx, template, given)
    parts: list[Value] = [_word(pieces[0])]
    for spec, after in zip(pieces[1::2], pieces[2::2], strict=True):
        conversion, spec = (spec, "") if spec in ("s", "r") else ("", spec)
        parts += [
            _word("%") if spec is None else _field(cx, values.pop(0), conversion, _word(spec)),
            _word(after),
        ]
    return strings.concatenated(cx, parts)


def with_format(cx: Builder, template: Value, arguments: Arguments) -> Value:
    """`str.format`, where strings are built."""
    given = {str(place): cx.evaluate(operand) for place, operand in enumerate(arguments.positional)}
    given |= {name: cx.evaluate(operand) for name, operand in arguments.keywords.items()}
    if not isinstance(template, Const):
        return text.made_from(cx, template, *given.values())
    parts: list[Value] = []
    places = map(str, itertools.count())
    for before, name, spec, conversion in string.Formatter().parse(template.value):
        parts.append(_word(before))
        if name is not None:
            if (value := given.get(name or next(places))) is None:
                return text.made_from(cx, template, *given.values())
            parts.append(_field(cx, value, conversion or "", _word(spec or "")))
    return strings.concatenated(cx, parts)


def _field(cx: Builder, value: Value, conversion: str, spec: Value) -> Value:
    if not isinstance(spec, Const) or spec.type is not STR or isinstance(value, Static) or conversion == "a":
        return text.made_from(cx, value, spec)
    if conversion:
        value = _written(cx, value, "", str if conversion == "s" else repr)
    return _written(cx, value, spec.value, format) if spec.value or not conversion else value


def _written(cx: Builder, value: Value, spec: str, how: Any) -> Value:
    """`how` is `str`, `repr` or `format`, which alone may have a `spec`."""
    of = value.type
    if unions.is_union(value):
        return unions.branches(cx, value, lambda own: _written(cx, own, spec, how))
    if isinstance(of, Optional):
        return merging.either(
            cx,
            conditions.is_none(cx, value),
            lambda: _written(cx, Const(None, NONE), spec, how),
            lambda: _written(cx, conversions.reinterpret(cx, value, of.inner), spec, how),
        )
    write = functools.partial(_format, spec=spec) if how is format else how
    if cx.facts.get((LOOKALIKES, INT if of is WIDE else of)) and (how is not format or of is STR or not spec):
        cx.worklist.mode.could_keep_apart = True
        return text.made_from(cx, value)
    if how is repr and cx.facts.get((MEMBERS_HELD_AS, of)):
        return text.made_from(cx, value)
    if of is NONE and spec:
        cx.fail(cx.site(TypeError, "unsupported format string passed to NoneType.__format__"))
    if of in (INT, BOOL, STR, NONE) and (found := constants.folded(cx, write, value)):
        return found
    if (
        isinstance(of, Enumeration)
        and not is_flag(of)
        and not any(enums.own_method(of, it) for it in _SHOWING)
    ):
        table = constants.constant(cx, tuple(map(write, of.cls)))
        return tuples.item_at(cx, table, enums.ordinal(cx, value))
    if of is BOOL and not spec and not cx.facts.members(conditions.STANDS_FOR):
        return merging.either(cx, value, lambda: _word("True"), lambda: _word("False"))
    if of in (INT, WIDE, FLOAT, STR):
        return _scalar(cx, value, spec, how is repr) or text.made_from(cx, value)
    return (None if spec else _whole(cx, value, how is repr)) or text.made_from(cx, value)


def _format(value: object, spec: str) -> str:
    return format(value, spec)


def _scalar(cx: Builder, value: Value, spec: str, is_repr: bool) -> Value | None:
    if (parsed := _SPEC.fullmatch(spec)) is None:
        return None
    fill, align, sign, zero, width, decimals, kind = parsed.groups("")
    padding = integer(int(width or 0)), _word(fill or zero or " ")
    if value.type is STR:
        if kind not in ("", "s") or sign or decimals or align == "=":
            return None
        value = cx.call_function(building.quoted, value) if is_repr else value
        return cx.call_function(building.padded, value, *padding, _word(align or "<")) if width else value
    if kind == "f":
        digits = cx.call_function(building.decimals_of, value, integer(int(decimals or 6)))
    elif value.type is FLOAT or decimals or kind == "s":
        return None
    else:
        digits = cx.call_function(building.digits_of, value, integer(_BASES.get(kind, 10)))
    mark = cx.call_function(building.sign_of, value, _word(sign.strip("-")))
    return cx.call_function(building.signed, mark, digits, *padding, _word(align or ("=" if zero else ">")))


def _whole(cx: Builder, value: Value, is_repr: bool) -> Value | None:
    """A tuple or a list of plain values, or an object that says how it reads."""
    of = value.type
    is_tuple = isinstance(of, Array) or (isinstance(of, Tuple) and of.cls is tuple)
    if (is_tuple and not cx.facts.get((LOOKALIKES, tuple))) or (isinstance(of, Instance) and of.cls is List):
        known = tuples.items_of(cx, value) if isinstance(of, Tuple) else None

        def produce(add: containers.Add) -> None:
            for item in known or ():
                add(_written(cx, item, "", repr))
            if known is None:
                iteration.iterate(cx, value, lambda item: add(_written(cx, item, "", repr)))

        items = containers.build(cx, List, produce, Instance(List, (STR,)))
        return (
            cx.call_function(building.bracketed, items, boolean(is_tuple))
            if items.type is Instance(List, (STR,))
            else None
        )
    names = ["__repr__"] if is_repr else ["__str__", "__repr__"]
    if isinstance(of, Enumeration) and not enums.own_method(of, "__format__"):
        return cx.call_method(value, names[0]) if enums.own_method(of, names[0]) else None
    if isinstance(of, Instance) and not is_prelude(of.cls) and not members.has_member(cx, of, "__format__"):
        for name in names:
            kinds = {member.kind for member in members.groups_for(cx, of, name)}
            if kinds != {Kind.MISSING}:
                return cx.call_method(value, name) if kinds == {Kind.METHOD} else None
    return None
