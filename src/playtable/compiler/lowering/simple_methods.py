"""The methods of numbers, strings and tuples."""

from __future__ import annotations

from typing import Any

from playtable.compiler.ir import Value
from playtable.compiler.lowering import attributes, calls, constants, construction, text
from playtable.compiler.lowering.builder import Builder
from playtable.compiler.lowering.values import Arguments, symbol
from playtable.compiler.prelude import numbers, sequences, strings
from playtable.compiler.types import (
    BITS,
    INT,
    STR,
    TEXT,
    Array,
    Tuple,
    Type,
    is_number,
    plain,
)

_OF_NUMBERS = {name: getattr(numbers, name) for name in ("bit_count", "bit_length", "is_integer")}
_OF_TUPLES = {name: getattr(sequences, name) for name in ("count", "index")}
_OF_STRINGS = {
    name: getattr(strings, name) for name in ("count", "endswith", "find", "index", "isdigit", "startswith")
}
_MAKING_TEXT = (
    *("capitalize", "casefold", "lower", "swapcase", "title", "upper"),
    *("center", "ljust", "rjust", "zfill", "lstrip", "rstrip", "strip"),
    *("format", "join", "removeprefix", "removesuffix", "replace"),
)


def call(cx: Builder, receiver: Value, name: str, arguments: Arguments) -> Value:
    """A method of a number, a string or a tuple."""
    of = receiver.type
    if of is BITS and name == "bit_count":
        return cx.raw("bits.count", INT, receiver)
    if isinstance(of, Tuple) and name == "_replace":
        return construction.replace(cx, receiver, arguments.keywords)
    if text.is_string(of) and name in _MAKING_TEXT:
        if not arguments.positional and (found := constants.folded(cx, getattr(str, name), receiver)):
            return found
        return text.made_from(cx, *arguments.positional, *arguments.keywords.values())
    if of is TEXT:
        text.refuse_inspection(cx)
    methods = _methods_of(of)
    if name not in methods:
        attributes.refuse_missing(cx, of, name, methods)
    return calls.call(cx, symbol(methods[name]), arguments.after(receiver))


def _methods_of(of: Type) -> dict[str, Any]:
    if isinstance(of, Tuple | Array):
        return _OF_TUPLES
    return _OF_NUMBERS if is_number(of) else _OF_STRINGS if plain(of) is STR else {}
