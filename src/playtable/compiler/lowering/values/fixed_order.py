"""Sets of strings and enum members, which the loader makes the author's code take in sorted order."""

from __future__ import annotations

from playtable.compiler.inference.classes import HAS_STRING_ENUMS
from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.values import iteration
from playtable.compiler.prelude import sets
from playtable.compiler.source import ORDER_HELPERS
from playtable.compiler.types import BOOL, INT, STR, Enumeration, Instance, Tuple, is_flag, is_number

TAKERS = (list, tuple, iter, enumerate, zip, map, filter)
"""The builtins whose arguments are put in order, beside the sources of loops and comprehensions."""


def in_order(cx: Builder, value: Value) -> Value:
    """A set as the sorted list that CPython is given in its place, if it is. Anything else as it is."""
    routine, of = cx.frame.routine, value.type
    if routine is None or ORDER_HELPERS not in routine.module or not iteration.is_a(of, sets.FrozenSet):
        return value
    assert isinstance(of, Instance)
    (item,) = of.arguments
    if isinstance(item, Enumeration) and not is_flag(item) and not is_number(item):
        return cx.call_function(sets.members_in_order, value)
    parts = item.items if isinstance(item, Tuple) and item.cls is tuple else (item,)
    # A member of a `StrEnum` is held as a string, but sorts by its place.
    if STR in parts and set(parts) <= {STR, INT, BOOL} and not cx.facts.get(HAS_STRING_ENUMS):
        return cx.call_function(sorted, value)
    return value
