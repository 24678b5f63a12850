"""The methods of numbers, strings and tuples."""

from __future__ import annotations

from typing import Any

from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import NOTHING, Arguments, symbol
from playtable.compiler.lowering.values import (
    attributes,
    constants,
    construction,
    formatting,
    text,
    wide_ints,
)
from playtable.compiler.lowering.values import strings as built_strings
from playtable.compiler.prelude import numbers, sequences, strings
from playtable.compiler.types import (
    BITS,
    INT,
    STR,
    TEXT,
    WIDE,
    Array,
    Tuple,
    Type,
    is_number,
    plain,
)
from playtable.errors import suggest

_OF_NUMBERS = {name: getattr(numbers, name) for name in ("bit_count", "bit_length", "is_integer")}
_OF_TUPLES = {name: getattr(sequences, name) for name in ("count", "index")}
_OF_STRINGS = {
    name: getattr(strings, name)
    for name in (
        "count",
        "endswith",
        "find",
        "index",
        "rfind",
        "startswith",
        "isalnum",
        "isalpha",
        "isdigit",
        "islower",
        "isspace",
        "isupper",
    )
}
_DERIVING = (
    *("capitalize", "casefold", "lower", "swapcase", "title", "upper"),
    *("lstrip", "rstrip", "strip", "removeprefix", "removesuffix"),
)
"""Doing these over and over gives only finitely many strings."""
_MAKING_TEXT = (*_DERIVING, "center", "ljust", "rjust", "zfill", "format", "join", "replace")


def call(cx: Builder, receiver: Value, name: str, arguments: Arguments) -> Value:
    """A method of a number, a string or a tuple."""
    of = receiver.type
    if of is BITS and name == "bit_count":
        return cx.raw("bits.count", INT, receiver)
    if of is WIDE and name in ("bit_count", "bit_length"):
        return wide_ints.method(cx, receiver, name)
    if isinstance(of, Tuple) and name == "_replace":
        return construction.replace(cx, receiver, arguments.keywords)
    if plain(of) is STR and built_strings.builds(cx):
        if name == "format":
            return formatting.with_format(cx, receiver, arguments)
        if name in (*built_strings.CASES, *built_strings.METHODS):
            return built_strings.call_method(cx, receiver, name, arguments)
    if text.is_string(of) and name in _MAKING_TEXT:
        cx.worklist.mode.could_derive |= name in _DERIVING
        if not arguments.positional and (found := constants.folded(cx, getattr(str, name), receiver)):
            return found
        operands = [*arguments.positional, *arguments.keywords.values()]
        # What is left after stripping or replacing says less than the string did.
        mentioned = [] if "strip" in name or name.startswith("re") else [receiver]
        if name in _DERIVING and cx.worklist.mode.derives_strings:
            values = [cx.evaluate(operand) for operand in operands]
            return text.derived(cx, receiver, name, values) or text.made_from(cx, *mentioned, *values)
        return text.made_from(cx, *mentioned, *operands)
    if of is TEXT or (plain(of) is STR and name in built_strings.METHODS and name != "split"):
        text.refuse_inspection(cx)
    if plain(of) is STR and name == "split":
        return _split(cx, receiver, arguments)
    methods = _methods_of(of)
    if name not in methods:
        if plain(of) is STR and hasattr(str, name):
            cx.refuse(
                f"A str has no `{name}` in compiled code.", suggest(name, [*methods, *built_strings.METHODS])
            )
        attributes.refuse_missing(cx, of, name, methods)
    return cx.call(symbol(methods[name]), arguments.after(receiver))


def _split(cx: Builder, string: Value, arguments: Arguments) -> Value:
    given = [cx.evaluate(operand) for operand in arguments.positional]
    at = given[0] if given else NOTHING
    if len(given) > 1 or arguments.keywords or not isinstance(at, Const) or at.value == "":
        text.refuse_inspection(cx)
    separator = at.value
    first = text.derivation(cx, ("first", separator), lambda whole: "".join(whole.split(separator, 1)[:1]))
    rest = text.derivation(cx, ("rest", separator), lambda whole: "".join(whole.split(separator, 1)[1:]))
    return cx.call_function(strings.split, string, at, first, rest)


def _methods_of(of: Type) -> dict[str, Any]:
    if isinstance(of, Tuple | Array):
        return _OF_TUPLES
    return _OF_NUMBERS if is_number(of) else _OF_STRINGS if plain(of) is STR else {}
