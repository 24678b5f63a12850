"""`<`, `<=`, `>` and `>=`."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import operator
from typing import Any, NoReturn

from playtable.compiler.inference.relations import inner_types
from playtable.compiler.ir import Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.static_values import TRUE, boolean
from playtable.compiler.lowering.values import (
    comparisons,
    conditions,
    constants,
    containers,
    conversions,
    enums,
    iteration,
    members,
    merging,
    text,
    tuples,
    unions,
)
from playtable.compiler.lowering.values.members import Kind, Member
from playtable.compiler.prelude import sequences
from playtable.compiler.prelude.lists import List
from playtable.compiler.types import (
    STR,
    TEXT,
    Array,
    Enumeration,
    Instance,
    Tuple,
    Type,
    is_number,
    plain,
    present,
)


def ordered(cx: Builder, test: str, left: Value, right: Value) -> Value:
    """`test` is "lt", "le", "gt" or "ge"."""
    left, right = (conversions.unwrap(cx, side, TypeError, "None has no order") for side in (left, right))
    if unions.is_union(left):
        return unions.split(cx, left, lambda own: ordered(cx, test, own, right))
    if unions.is_union(right):
        return unions.split(cx, right, lambda own: ordered(cx, test, left, own))
    containers.require_alike(cx, left, right)
    if found := constants.folded(cx, getattr(operator, test), left, right):
        return found
    for one, other, name in ((left, right, test), (right, left, comparisons.REFLECTED[test])):
        if _has_order(cx, one.type, name):
            return _objects_ordered(cx, name, one, other)
    first, second = plain(left.type), plain(right.type)
    if is_number(first) and is_number(second):
        return comparisons.numeric(cx, test, left, right)
    if test in ("gt", "ge"):
        return ordered(cx, comparisons.REFLECTED[test], right, left)
    if TEXT in (first, second):
        text.refuse_inspection(cx)
    if first is STR and second is STR:
        left, right = (text.characters(cx, side) for side in (left, right))
    elif isinstance(first, Tuple) and isinstance(second, Tuple):
        return _tuples_ordered(cx, test, left, right, 0)
    elif not (isinstance(first, Tuple | Array) and isinstance(second, Tuple | Array)):
        _refuse_order(cx, left.type, right.type)
    return cx.call_function(sequences.is_less if test == "lt" else sequences.is_at_most, left, right)


def _refuse_order(cx: Builder, first: Type, second: Type) -> NoReturn:
    cx.mismatch(
        f"A {first} and a {second} have no order.", "Compare by a key, or use `@dataclass(order=True)`."
    )


def _has_order(cx: Builder, of: Type, test: str) -> bool:
    """Methods that `total_ordering` adds do not count: they are worked out from the one that was written."""
    if isinstance(of, Enumeration):
        return enums.own_method(of, f"__{test}__") is not None or (
            test == "le" and enums.own_method(of, "__lt__") is not None
        )
    return members.has_member(cx, of, f"__{test}__")


def _objects_ordered(cx: Builder, test: str, left: Value, right: Value) -> Value:
    def by_function(function: Any, own: Value) -> Value:
        if function is not None and function.__module__ != "functools":
            return conditions.truth(cx, cx.call_function(function, own, right))
        if test == "gt":
            return ordered(cx, "lt", right, own)
        below = ordered(cx, "lt", own, right) if test != "lt" else ordered(cx, "gt", right, own)
        if test == "ge":
            return conditions.negated(cx, below)
        return merging.either(cx, below, lambda: TRUE, lambda: comparisons.equal(cx, own, right))

    def by_member(member: Member, own: Value) -> Value:
        if member.kind is Kind.METHOD:
            if test == "lt" and member.thing.__module__ == "functools":
                cx.refuse("`total_ordering` must be based on `__lt__` in compiled code.", "Define `__lt__`.")
            return by_function(member.thing, own)
        if member.kind is Kind.MISSING or not isinstance(own.type, Instance):
            cx.fail(cx.limit(TypeError, "these objects have no order"))
        other = conversions.coerce(cx, right, own.type)
        keys = (
            tuples.pack(cx, [get() for get in comparisons.compared_fields(cx, side, own.type.cls)])
            for side in (own, other)
        )
        return ordered(cx, test, *keys)

    if isinstance(left.type, Enumeration):
        return by_function(enums.own_method(left.type, f"__{test}__"), left)
    return members.dispatch(cx, left, members.groups_for(cx, left.type, f"__{test}__"), by_member)


def _tuples_ordered(cx: Builder, test: str, left: Value, right: Value, start: int) -> Value:
    counts = [tuples.known_length(side) or 0 for side in (left, right)]
    if start == min(counts):
        return boolean(getattr(operator, test)(*counts))
    first, second = tuples.part(cx, left, start), tuples.part(cx, right, start)

    def by_this_item() -> Value:
        of = present(first.type)
        if (
            start > 0
            and isinstance(of, Instance | Enumeration)
            and plain(of) is of
            and not _has_order(cx, of, "lt")
        ):
            # Sorting (score, card) pairs is fine in Python for as long as no two scores tie.
            cx.fail(cx.site(TypeError, f"'<' not supported between instances of '{of}'"))
        return ordered(cx, "lt", first, second)

    rest = functools.partial(_tuples_ordered, cx, test, left, right, start + 1)
    return merging.either(cx, comparisons.equal_items(cx, first, second), rest, by_this_item)


def is_total(cx: Builder, of: Type, within: frozenset[Type] = frozenset()) -> bool:
    """Whether values of which neither is less than the other are sure to be alike in every way."""
    of = present(of)
    parts = inner_types(of)
    if isinstance(of, Enumeration) and enums.own_method(of, "__lt__"):
        everyone: list[Any] = list(of.cls)
        return all(one < other or other < one for one, other in itertools.combinations(everyone, 2))
    if isinstance(of, Tuple) and "__lt__" in vars(of.cls) and of.cls is not tuple:
        return False
    if isinstance(of, Instance) and not iteration.is_a(of, List):
        parts = ()
        for member, exacts in members.groups_for(cx, of, "__lt__").items():
            if member.kind is Kind.GENERATED:
                fields = [(exact, each) for exact in exacts for each in dataclasses.fields(exact.cls)]
                held = [cx.classes.field(exact, each.name) for exact, each in fields]
                parts += tuple(cx.classes.type_of(field) for field in held if field is not None)
                if not all(each.compare for _, each in fields):
                    return False
            elif member.kind is Kind.METHOD and not _is_of_rules_library(cx, member):
                return False
    return all(part in within or is_total(cx, part, within | {of}) for part in parts)


def _is_of_rules_library(cx: Builder, member: Member) -> bool:
    routine = cx.worklist.routine(member.thing)
    return routine.is_library and not routine.is_prelude
