"""The methods of numbers, strings and tuples."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from playtable.compiler.ir import Value
from playtable.compiler.lowering import (
    attributes,
    calls,
    constants,
    construction,
    text,
)
from playtable.compiler.lowering.builder import Builder
from playtable.compiler.lowering.values import (
    Arguments,
    symbol,
)
from playtable.compiler.prelude import numbers, sequences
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

_METHODS: dict[str, tuple[Callable[[Type], bool], Any]] = {
    "bit_count": (is_number, numbers.bit_count),
    "bit_length": (is_number, numbers.bit_length),
    "is_integer": (is_number, numbers.is_integer),
    "count": (lambda of: isinstance(of, Tuple | Array), sequences.count),
    "index": (lambda of: isinstance(of, Tuple | Array), sequences.index),
    "startswith": (lambda of: plain(of) is STR, sequences.startswith),
    "endswith": (lambda of: plain(of) is STR, sequences.endswith),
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
    applies, function = _METHODS.get(name, (None, None))
    if applies is None or not applies(of):
        attributes.refuse_missing(cx, of, name, [each for each, (test, _) in _METHODS.items() if test(of)])
    return calls.call(cx, symbol(function), arguments.after(receiver))
