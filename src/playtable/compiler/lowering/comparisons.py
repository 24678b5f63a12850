"""Equality, identity, order, membership and hashing."""

from __future__ import annotations

import ast
import dataclasses
import functools
import operator
from collections.abc import Callable
from typing import Any, NoReturn

from playtable.compiler.inference.relations import join
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.live import is_frozen
from playtable.compiler.lowering import (
    attributes,
    calls,
    conditions,
    constants,
    conversions,
    enums,
    iteration,
    members,
    merging,
    operations,
    text,
    tuples,
)
from playtable.compiler.lowering.builder import Builder
from playtable.compiler.lowering.members import Kind, Member
from playtable.compiler.lowering.values import FALSE, TRUE, Static, boolean, integer
from playtable.compiler.prelude import is_prelude, numbers, sequences
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    TEXT,
    Array,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    is_number,
    plain,
    present,
)

_ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
_REFLECTED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_SHORT_TUPLE = 8


def compare(cx: Builder, op: ast.cmpop, left: Value, right: Value) -> Value:
    if type(op) in _ORDERS:
        return ordered(cx, _ORDERS[type(op)], left, right)
    if isinstance(op, ast.In | ast.NotIn):
        holds = contains(cx, right, left)
    else:
        holds = identical(cx, left, right) if isinstance(op, ast.Is | ast.IsNot) else equal(cx, left, right)
    return conditions.negated(cx, holds) if isinstance(op, ast.NotIn | ast.IsNot | ast.NotEq) else holds


def _with_none(
    cx: Builder, left: Value, right: Value, test: Callable[[Builder, Value, Value], Value]
) -> Value | None:
    """The result of an equality test, if either side may be None."""
    for one, other in ((left, right), (right, left)):
        if one.type is NONE:
            return conditions.is_none(cx, other)
    for place, one in enumerate((left, right)):
        if isinstance(one.type, Optional):

            def when_present(place: int = place, one: Value = one) -> Value:
                inner = conversions.reinterpret(cx, one, present(one.type))
                return test(cx, inner, right) if place == 0 else test(cx, left, inner)

            other = right if place == 0 else left
            return merging.either(
                cx,
                conditions.is_none(cx, one),
                functools.partial(conditions.is_none, cx, other),
                when_present,
            )
    return None


def identical(cx: Builder, left: Value, right: Value) -> Value:
    if found := _with_none(cx, left, right, identical):
        return found
    if isinstance(left.type, Instance) and isinstance(right.type, Instance):
        return cx.emit(Op.IS, BOOL, left, right)
    if all(isinstance(side.type, Tuple | Array) or side.type in (INT, FLOAT) for side in (left, right)):
        cx.refuse(f"`is` compares {left.type} values, whose identity Python does not promise.", "Use `==`.")
    is_alike = left.type is right.type or all(
        isinstance(side.type, Symbol | Choice) for side in (left, right)
    )
    return equal(cx, left, right) if is_alike else FALSE


def same(cx: Builder, left: Value, right: Value) -> Value:
    of = present(left.type)
    if not isinstance(of, Instance):
        return equal(cx, left, right)
    is_unhashable = getattr(of.cls, "stands_for", of.cls).__hash__ is None
    return identical(cx, left, right) if is_unhashable else equal(cx, left, right)


def _numeric(cx: Builder, test: str, left: Value, right: Value) -> Value:
    common = FLOAT if FLOAT in (plain(left.type), plain(right.type)) else INT
    for whole, other, own_test in ((left, right, test), (right, left, _REFLECTED.get(test, test))):
        is_small = isinstance(whole, Const) and abs(whole.value) <= 1 << 53
        if common is FLOAT and plain(whole.type) is INT and not is_small:
            excess = calls.call_function(cx, numbers.excess, whole, other)
            return cx.raw(f"o{own_test}", BOOL, excess, Const(0.0, FLOAT))
    name = f"o{test}" if common is FLOAT else test if test == "eq" else f"s{test}"
    return cx.raw(name, BOOL, conversions.coerce(cx, left, common), conversions.coerce(cx, right, common))


def equal(cx: Builder, left: Value, right: Value) -> Value:
    if found := _with_none(cx, left, right, equal):
        return found
    if (
        isinstance(left, Const)
        and isinstance(right, Const)
        and all(map(constants.is_comparable, (left, right)))
    ):
        return boolean(left.value == right.value)
    left, right = conversions.at_run_time(cx, left), conversions.at_run_time(cx, right)
    first, second = left.type, right.type
    if first is second and (first is STR or isinstance(first, Enumeration)):
        return cx.emit(Op.IS, BOOL, left, right)
    if is_number(first) and is_number(second):
        return _numeric(cx, "eq", left, right)
    if isinstance(first, Instance) or isinstance(second, Instance):
        return _objects_equal(cx, *((left, right) if isinstance(first, Instance) else (right, left)))
    if isinstance(first, Tuple | Array) and isinstance(second, Tuple | Array):
        return _tuples_equal(cx, left, right)
    if isinstance(first, Symbol) and isinstance(second, Symbol):
        return boolean(first is second)
    common = join(first, second)
    if common is TEXT:
        text.refuse_inspection(cx)
    if common is None:
        return FALSE
    if isinstance(common, Choice):
        return cx.emit(Op.IS, BOOL, *(conversions.reinterpret(cx, side, common) for side in (left, right)))
    left, right = conversions.coerce(cx, left, common), conversions.coerce(cx, right, common)
    return cx.raw("bits.eq", BOOL, left, right) if common is BITS else cx.emit(Op.IS, BOOL, left, right)


def _pairwise_equal(cx: Builder, pairs: list[Callable[[], tuple[Value, Value]]]) -> Value:
    return merging.all_hold(cx, [lambda pair=pair: equal(cx, *pair()) for pair in pairs])  # type: ignore[misc]


def _tuples_equal(cx: Builder, left: Value, right: Value) -> Value:
    for fixed, other in ((left, right), (right, left)):
        if isinstance(fixed.type, Tuple):
            count = len(fixed.type.items)
            pairs: list[Callable[[], tuple[Value, Value]]] = [
                lambda at=at: (tuples.part(cx, fixed, at), tuples.subscript(cx, other, integer(at)))  # type: ignore[misc]  # noqa: B023
                for at in range(count)
            ]
            is_as_long = equal(cx, tuples.length(cx, other), integer(count))
            return merging.either(
                cx, is_as_long, functools.partial(_pairwise_equal, cx, pairs), lambda: FALSE
            )
    return calls.call_function(cx, sequences.are_equal, left, right)


def _compared_fields(cx: Builder, value: Value, cls: Any) -> list[Callable[[], Value]]:
    names = [field.name for field in dataclasses.fields(cls) if field.compare]
    return [functools.partial(attributes.get, cx, value, name) for name in names]


def _objects_equal(cx: Builder, left: Value, right: Value) -> Value:
    assert isinstance(left.type, Instance)
    groups = members.groups_for(cx, left.type, "__eq__")
    if all(member.kind is Kind.MISSING for member in groups):
        return identical(cx, left, right)

    def build(cx: Builder, given: list[Value]) -> Value:
        def by_member(member: Member, own: Value) -> Value:
            if member.kind is Kind.MISSING:
                return identical(cx, own, given[1])
            if member.kind is Kind.GENERATED:
                return _dataclasses_equal(cx, own, given[1])
            return conditions.truth(cx, calls.call_function(cx, member.thing, own, given[1]))

        return members.dispatch(cx, given[0], members.groups_for(cx, given[0].type, "__eq__"), by_member)

    return members.outlined(cx, "equal", f"{left.type}.equal", [left, right], build, BOOL)


def _dataclasses_equal(cx: Builder, left: Value, right: Value) -> Value:
    own = left.type
    assert isinstance(own, Instance)
    if not isinstance(right.type, Instance) or join(own, right.type) is None:
        return FALSE

    def by_fields() -> Value:
        other = (
            right if getattr(right.type, "cls", None) is own.cls else conversions.reinterpret(cx, right, own)
        )
        fields = zip(_compared_fields(cx, left, own.cls), _compared_fields(cx, other, own.cls), strict=True)
        return _pairwise_equal(cx, [lambda pair=pair: (pair[0](), pair[1]()) for pair in fields])  # type: ignore[misc]

    def of_one_class() -> Value:
        classes = (attributes.get(cx, side, "__class__") for side in (left, right))
        return merging.either(cx, equal(cx, *classes), by_fields, lambda: FALSE)

    if is_frozen(own.cls):
        return of_one_class()
    return merging.either(cx, identical(cx, left, right), lambda: TRUE, of_one_class)


def ordered(cx: Builder, test: str, left: Value, right: Value) -> Value:
    """`test` is "lt", "le", "gt" or "ge"."""
    left, right = (conversions.unwrap(cx, side, TypeError, "None has no order") for side in (left, right))
    if found := constants.folded(cx, getattr(operator, test), left, right):
        return found
    for one, other, name in ((left, right, test), (right, left, _REFLECTED[test])):
        if _has_order(cx, one.type, name):
            return _objects_ordered(cx, name, one, other)
    first, second = plain(left.type), plain(right.type)
    if is_number(first) and is_number(second):
        return _numeric(cx, test, left, right)
    if test in ("gt", "ge"):
        return ordered(cx, _REFLECTED[test], right, left)
    if TEXT in (first, second):
        text.refuse_inspection(cx)
    if first is STR and second is STR:
        left, right = (operations.characters(cx, side) for side in (left, right))
    elif isinstance(first, Tuple) and isinstance(second, Tuple):
        return _tuples_ordered(cx, test, left, right, 0)
    elif not (isinstance(first, Tuple | Array) and isinstance(second, Tuple | Array)):
        _refuse_order(cx, left.type, right.type)
    return calls.call_function(cx, sequences.is_less if test == "lt" else sequences.is_at_most, left, right)


def _refuse_order(cx: Builder, first: Type, second: Type) -> NoReturn:
    cx.refuse(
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
            return conditions.truth(cx, calls.call_function(cx, function, own, right))
        if test == "gt":
            return ordered(cx, "lt", right, own)
        below = ordered(cx, "lt", own, right) if test != "lt" else ordered(cx, "gt", right, own)
        if test == "ge":
            return conditions.negated(cx, below)
        return merging.either(cx, below, lambda: TRUE, lambda: equal(cx, own, right))

    def by_member(member: Member, own: Value) -> Value:
        if member.kind is Kind.METHOD:
            if test == "lt" and member.thing.__module__ == "functools":
                cx.refuse("`total_ordering` must be based on `__lt__` in compiled code.", "Define `__lt__`.")
            return by_function(member.thing, own)
        if member.kind is Kind.MISSING or not isinstance(own.type, Instance):
            cx.fail(cx.site(TypeError, "these objects have no order"))
        other = conversions.coerce(cx, right, own.type)
        keys = (
            tuples.pack(cx, [get() for get in _compared_fields(cx, side, own.type.cls)])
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
    return merging.either(cx, equal(cx, first, second), rest, by_this_item)


def contains(cx: Builder, container: Value, item: Value) -> Value:
    if text.is_string(container.type):
        if TEXT in (container.type, item.type):
            text.refuse_inspection(cx)
        return calls.call_function(cx, sequences.has_substring, container, item)
    container = iteration.as_iterable(cx, container)
    count = tuples.known_length(container)
    if count is not None and (count <= _SHORT_TUPLE or not isinstance(container, Const)):
        tests = [functools.partial(equal, cx, each, item) for each in tuples.items_of(cx, container) or ()]
        return merging.all_hold(cx, tests, wanted=False)
    if members.has_member(cx, container.type, "__contains__"):
        return conditions.truth(cx, calls.call_method(cx, container, "__contains__", item))
    return calls.call_function(cx, sequences.contains, container, item)


def hash_of(cx: Builder, value: Value) -> Value:
    """Values that are equal have the same hash, whatever their types. It is not Python's."""
    of = value.type
    if isinstance(of, Optional):
        inner = of.inner
        return merging.either(
            cx,
            conditions.is_none(cx, value),
            lambda: integer(0),
            lambda: hash_of(cx, conversions.reinterpret(cx, value, inner)),
        )
    if of is TEXT:
        text.refuse_inspection(cx)
    if plain(of) is not of or of is BOOL:
        return hash_of(cx, conversions.coerce(cx, value, INT if of is BOOL else plain(of)))
    if of is INT or of is NONE:
        return value if of is INT else integer(0)
    if of is FLOAT:
        return calls.call_function(cx, numbers.hash_float, value)
    if of is BITS:
        return cx.raw("bits.hash", INT, value)
    if isinstance(of, Array):
        return calls.call_function(cx, sequences.hash_all, value)
    if isinstance(of, Tuple) or isinstance(value, Static):
        return _hash_items(cx, tuples.items_of(cx, conversions.at_run_time(cx, value)) or [])
    if isinstance(of, Instance):
        return members.outlined(cx, "hash", f"{of}.hash", [value], _hash_object, INT)
    return cx.emit(
        Op.NUMBER, INT, conversions.reinterpret(cx, value, Choice(None)) if isinstance(of, Symbol) else value
    )


def _hash_items(cx: Builder, items: list[Value]) -> Value:
    so_far: Value = integer(0)
    for item in items:
        so_far = calls.call_function(cx, sequences.mix_hash, so_far, hash_of(cx, item))
    return so_far


def _hash_object(cx: Builder, given: list[Value]) -> Value:
    def by_member(member: Member, own: Value) -> Value:
        assert isinstance(own.type, Instance)
        if member.kind is Kind.GENERATED:
            return _hash_items(cx, [get() for get in _compared_fields(cx, own, own.type.cls)])
        if member.kind is Kind.METHOD:
            return calls.call_function(cx, member.thing, own)
        if member.kind is Kind.MISSING and not is_prelude(own.type.cls):
            return cx.emit(Op.NUMBER, INT, own)
        cx.fail(cx.site(TypeError, f"unhashable type: '{own.type}'"))

    return members.dispatch(cx, given[0], members.groups_for(cx, given[0].type, "__hash__"), by_member)
