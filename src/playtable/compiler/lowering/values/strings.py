"""Making one string from others: by building it, if the program looks at such strings, and else as text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Const, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import SOME_TEXT, Arguments, integer, symbol
from playtable.compiler.lowering.values import constants, containers, conversions, merging, text, tuples
from playtable.compiler.prelude import building
from playtable.compiler.types import BOOL, INT, STR, TEXT, is_number, members_of, plain

FRAGMENTS: Final = "fragments of strings"
"""The fact of which constants strings are built from, and so what the name of an attribute may be."""
CASES: Final = ("capitalize", "casefold", "lower", "swapcase", "title", "upper")
METHODS: Final = (
    *("center", "ljust", "rjust", "zfill", "lstrip", "rstrip", "strip", "removeprefix", "removesuffix"),
    *("replace", "partition", "rpartition", "split", "rsplit", "join"),
)


def builds(cx: Builder) -> bool:
    """Whether a string that is made here is built."""
    return cx.classes.builds_strings and not cx.is_in_text and (cx.frame.is_authors or cx.frame.is_prelude)


def concatenated(cx: Builder, parts: Sequence[Value]) -> Value:
    """Strings end to end, or text if any of them is."""
    parts = [part for part in parts if not (isinstance(part, Const) and part.type is STR and not part.value)]
    if not all(plain(part.type) is STR for part in parts):
        return text.made_from(cx, *parts)
    parts = [conversions.as_operand(cx, part, STR) for part in parts]
    if found := constants.folded(cx, lambda *strings: "".join(strings), *parts):
        return found
    for part in parts:
        if isinstance(part, Const) and part.value.isidentifier() and len(part.value) > 1:
            cx.facts.add(FRAGMENTS, part.value)
    return parts[0] if len(parts) == 1 else cx.call_function(building.concatenated, tuples.pack(cx, parts))


def combined(cx: Builder, operator: str, left: Value, right: Value) -> Value:
    """`+` or `*`, with a string or text on one side at least."""
    string, other = (left, right) if text.is_string(left.type) else (right, left)
    if not (text.is_string if operator == "add" else is_number)(other.type):
        cx.mismatch(
            f"This operator does not apply to a {left.type} and a {right.type}.", "Convert one of them first."
        )
    if not builds(cx) or TEXT in (left.type, right.type):
        return text.made_from(cx, left, right)
    return (
        concatenated(cx, [left, right])
        if operator == "add"
        else cx.call_function(building.repeated, string, other)
    )


def sliced(cx: Builder, string: Value, bounds: Sequence[Value]) -> Value:
    if builds(cx) and string.type is STR:
        return cx.call_function(building.sliced, string, *bounds)
    return text.derived(cx, string, "slice", bounds) or SOME_TEXT


def call_method(cx: Builder, string: Value, name: str, arguments: Arguments) -> Value:
    """One of `CASES` or `METHODS`, where strings are built."""
    string = conversions.as_operand(cx, string, STR)
    if name in CASES:
        which = text.derivation(cx, name, getattr(str, name))
        return merging.either(
            cx,
            cx.raw("slt", BOOL, cx.raw("address", INT, string), integer(0)),
            lambda: cx.raw("derived", STR, string, which),
            lambda: cx.call_function(building.recased, string, Const(name, STR)),
        )
    given = [containers.listed(cx, cx.evaluate(operand)) for operand in arguments.positional]
    if any(TEXT in members_of(part) for value in given for part in (value.type, *inner_types(value.type))):
        return text.made_from(cx, string, *given)
    return cx.call(symbol(getattr(building, name)), Arguments([string, *given], arguments.keywords))
