"""Sets, which the loader makes the author's code take in sorted order. Its `order_key` is the reference."""

from __future__ import annotations

import ast
import dataclasses
import functools
import linecache
from typing import Final

from playtable.compiler.code import last_word
from playtable.compiler.inference.classes import HAS_STRING_ENUMS, MEMBERS_HELD_AS
from playtable.compiler.ir import Value
from playtable.compiler.live import is_frozen
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import NOTHING, Arguments, Operand, integer, symbol
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    conversions,
    enums,
    iteration,
    members,
    merging,
    ordering,
    tuples,
    unions,
)
from playtable.compiler.prelude import sets
from playtable.compiler.program_key import is_library
from playtable.compiler.set_order import ORDER_HELPERS, OrderedPlaces, may_be_set
from playtable.compiler.types import (
    BOOL,
    FLOAT,
    INT,
    STR,
    WIDE,
    Array,
    Enumeration,
    Instance,
    Optional,
    Tuple,
    Type,
    Union,
    is_empty,
    is_flag,
    is_number,
    members_of,
    present,
)

SORTS_NUMBERS: Final = "a set of numbers is taken in order"
"""The fact that the program does what the games of older records did not."""
_HIDING_ORDER: Final = ("sum", "min", "max", "sorted", "pick", "choose", "may_choose", "choose_several")
"""These mostly need no order, and are given none unless the program is otherwise refused."""


def _places(cx: Builder) -> OrderedPlaces | None:
    routine = cx.frame.routine
    if routine is None or ORDER_HELPERS not in routine.module or routine.__name__ == "__hash__":
        return None
    return OrderedPlaces.of("".join(linecache.getlines(routine.file, routine.module)))


def in_order(cx: Builder, value: Value, node: ast.expr | None = None) -> Value:
    """A set as the sorted list that CPython is given in its place, if it is. Anything else as it is."""
    if node is not None and not may_be_set(node):
        return value
    if unions.is_union(value) and any(
        iteration.is_a(kind, sets.FrozenSet) for kind in members_of(value.type)
    ):
        return unions.branches(cx, value, functools.partial(in_order, cx))
    if not _can_sort(cx, value):
        return value
    value = conversions.unwrap(cx, value, TypeError, "'NoneType' object is not iterable")
    assert isinstance(value.type, Instance)
    if _is_own_key(value.type.arguments[0]):
        return cx.call_function(sorted, value)
    return cx.call_function(sets.members_in_order, value)


def orders_targets(cx: Builder) -> bool:
    """Whether a set that a loop's target takes apart is sorted."""
    return (places := _places(cx)) is not None and places.nests_sets


def order_arguments(cx: Builder, node: ast.Call, receiver: Value | None, arguments: Arguments) -> None:
    """Sort the sets among a call's arguments, if the loader does."""
    name = last_word(node.func)
    is_hidden = (name in _HIDING_ORDER and not any(each.arg == "key" for each in node.keywords)) or (
        receiver is not None and iteration.is_a(receiver.type, sets.FrozenSet)
    )
    if not cx.frame.is_authors or (is_hidden and not cx.worklist.mode.sorts_sets):
        return
    if (places := _places(cx)) is None or not places.orders_arguments(node):
        return
    given: list[Operand] = arguments.positional
    last = max(
        (at for at, each in enumerate(given) if isinstance(each, ast.expr) and may_be_set(each)), default=-1
    )
    for at, each in enumerate(given[: last + 1]):
        if isinstance(each, ast.expr):
            given[at] = in_order(cx, cx.evaluate(each), each)


def popped(cx: Builder, value: Value) -> Value | None:
    """`pop` from a set, which takes the first in order."""
    if not iteration.is_a(value.type, sets.Set) or not _can_sort(cx, value):
        return None
    return cx.call(symbol(sets.pop_first), Arguments([value]))


def _can_sort(cx: Builder, value: Value) -> bool:
    of = present(value.type)
    if not iteration.is_a(of, sets.FrozenSet) or _places(cx) is None:
        return False
    assert isinstance(of, Instance) and cx.frame.routine is not None
    (item,) = of.arguments
    if not _has_key(cx, item, ()):
        return False
    parts = item.items if isinstance(item, Tuple) else (item,)
    if not any(part is STR or (isinstance(part, Enumeration) and not is_number(part)) for part in parts):
        # Before play such a set keeps Python's order, and a cached function may remember that.
        if any("cache" in ast.unparse(each) for each in getattr(cx.frame.routine.node, "decorator_list", ())):
            return False
        if not is_empty(item):
            cx.facts.set(SORTS_NUMBERS, True)
    return True


def _is_own_key(of: Type) -> bool:
    parts = (
        of.items
        if isinstance(of, Tuple) and of.cls is tuple
        else (of.item,)
        if isinstance(of, Array)
        else None
    )
    return of in (INT, WIDE, FLOAT, BOOL, STR) if parts is None else all(map(_is_own_key, parts))


def _has_key(cx: Builder, of: Type, within: tuple[Type, ...]) -> bool:
    has_key = functools.partial(_has_key, cx, within=(*within, of))
    if of in (INT, WIDE, FLOAT, BOOL, STR) or is_empty(of):
        # An enum member that is held as its value still sorts by its place.
        return not cx.facts.get((MEMBERS_HELD_AS, of)) and not (of is STR and cx.facts.get(HAS_STRING_ENUMS))
    if isinstance(of, Enumeration):
        return not is_flag(of)
    if isinstance(of, Optional):
        return not isinstance(of.inner, Instance) and has_key(of.inner)
    if isinstance(of, Union):
        ranks = [_rank(member) for member in of.members]
        return None not in ranks and len(set(ranks)) == len(ranks) and all(map(has_key, of.members))
    if isinstance(of, Tuple):
        return hasattr(of.cls, "index") and all(map(has_key, of.items))
    if isinstance(of, Array):
        return _is_own_key(of.item) and has_key(of.item)
    if not isinstance(of, Instance) or of in within:
        return False
    if of.cls is sets.FrozenSet:
        return has_key(of.arguments[0])
    if is_library(of.cls):
        return hasattr(of.cls, "index") and members.has_member(cx, of, "__lt__") and ordering.is_total(cx, of)
    is_plain = is_frozen(of.cls) and not hasattr(of.cls, "__post_init__") and "__eq__" in vars(of.cls)
    if not is_plain or cx.classes.exact_types(of) not in ([], [of]):
        return False
    fields = [cx.classes.field(of, each.name) for each in dataclasses.fields(of.cls) if each.init]
    return all(field is not None and has_key(cx.classes.type_of(field)) for field in fields)


def _rank(of: Type) -> int | None:
    """Where a kind of value comes among the others in one set."""
    if isinstance(of, Enumeration):
        return 0
    return 1 if of is STR else 2 if is_number(of) else 4 if isinstance(of, Tuple | Array) else None


def key_of(cx: Builder, value: Value) -> Value:
    """What an item of a set is sorted by."""
    of = value.type
    if _is_own_key(of):
        return value
    if isinstance(of, Enumeration):
        return enums.ordinal(cx, value)
    if isinstance(of, Optional):
        is_none = conditions.is_none(cx, value)
        inner = merging.either(
            cx, is_none, lambda: NOTHING, lambda: key_of(cx, conversions.reinterpret(cx, value, of.inner))
        )
        return tuples.pack(cx, [is_none, inner])
    if isinstance(of, Union):
        kinds = of.members

        def of_kind(own: Value) -> Value:
            keys = [key_of(cx, own) if kind is own.type else NOTHING for kind in kinds]
            return tuples.pack(cx, [integer(_rank(own.type) or 0), *keys])

        return unions.branches(cx, value, of_kind)
    if isinstance(of, Tuple):
        return tuples.pack(cx, [key_of(cx, item) for item in tuples.items_of(cx, value) or ()])
    assert isinstance(of, Instance)
    if of.cls is sets.FrozenSet:
        return cx.call_function(sets.keys_in_order, value)
    if is_library(of.cls):
        return attributes.get(cx, value, "index")
    names = [each.name for each in dataclasses.fields(of.cls) if each.init]
    return tuples.pack(cx, [key_of(cx, attributes.get(cx, value, name)) for name in names])
