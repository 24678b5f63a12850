"""Equality, identity and membership."""

from __future__ import annotations

import ast
import dataclasses
import functools
from collections.abc import Callable
from typing import Any

from playtable.compiler.inference.relations import Fit, fit, join
from playtable.compiler.ir import Const, Op, Value
from playtable.compiler.live import is_frozen
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import parameters_of
from playtable.compiler.lowering.core.static_values import FALSE, NOTHING, TRUE, Stream, boolean, integer
from playtable.compiler.lowering.values import (
    attributes,
    conditions,
    constants,
    containers,
    conversions,
    enums,
    iteration,
    members,
    merging,
    mixtures,
    ordering,
    records,
    text,
    tuples,
    unions,
    variables,
)
from playtable.compiler.lowering.values.members import Kind, Member
from playtable.compiler.prelude import building, numbers, sequences, strings
from playtable.compiler.types import (
    BITS,
    BOOL,
    FLOAT,
    INT,
    NONE,
    STR,
    TEXT,
    WIDE,
    Array,
    Choice,
    Enumeration,
    Instance,
    Optional,
    Symbol,
    Tuple,
    Type,
    is_flag,
    is_number,
    plain,
    present,
)

_ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
REFLECTED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_SHORT_TUPLE = 8

CACHED = "cached classes"
"""The fact of which objects a cached function gives, and so compiled code makes anew."""


def compare(cx: Builder, op: ast.cmpop, left: Value, right: Value) -> Value:
    if not isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot):
        left, right = containers.as_set_if_view(cx, left), containers.as_set_if_view(cx, right)
        if isinstance(left, Stream) or isinstance(right, Stream):
            cx.refuse("A generator equals only itself.", "Make it a list first: `list(...)`.")
    if isinstance(op, ast.NotEq):
        return conditions.negated(cx, _not_unequal(cx, left, right))
    if type(op) in _ORDERS:
        return ordering.ordered(cx, _ORDERS[type(op)], left, right)
    if isinstance(op, ast.In | ast.NotIn):
        holds = contains(cx, right, left)
    else:
        holds = identical(cx, left, right) if isinstance(op, ast.Is | ast.IsNot) else equal(cx, left, right)
    return conditions.negated(cx, holds) if isinstance(op, ast.NotIn | ast.IsNot) else holds


def _not_unequal(cx: Builder, left: Value, right: Value) -> Value:
    if found := _with_none(cx, left, right, _not_unequal):
        return found
    if not members.has_member(cx, left.type, "__ne__"):
        return equal(cx, left, right)
    differs = cx.call_method(
        left, "__ne__", right, otherwise=lambda own: conditions.negated(cx, equal(cx, own, right))
    )
    return conditions.negated(cx, conditions.truth(cx, differs))


def _with_none(
    cx: Builder, left: Value, right: Value, test: Callable[[Builder, Value, Value], Value]
) -> Value | None:
    """The result of an equality test, if either side may be None or be of several kinds."""
    for one, other in ((left, right), (right, left)):
        if one.type is NONE:
            return _matches_none(cx, other, test)
    for place, one in enumerate((left, right)):
        if isinstance(one.type, Optional):

            def when_present(place: int = place, one: Value = one) -> Value:
                inner = conversions.reinterpret(cx, one, present(one.type))
                return test(cx, inner, right) if place == 0 else test(cx, left, inner)

            other = right if place == 0 else left
            return merging.either(
                cx,
                conditions.is_none(cx, one),
                functools.partial(_matches_none, cx, other, test),
                when_present,
            )
    if unions.is_union(left) and unions.is_union(right):
        return members.outlined(cx, test, "compare", [left, right], functools.partial(_by_kind, test), BOOL)
    if unions.is_union(left):
        return _by_kind(test, cx, [left, right])
    return unions.branches(cx, right, lambda own: test(cx, left, own)) if unions.is_union(right) else None


def _by_kind(test: Callable[[Builder, Value, Value], Value], cx: Builder, sides: list[Value]) -> Value:
    return unions.branches(cx, sides[0], lambda own: test(cx, own, sides[1]))


def _matches_none(cx: Builder, value: Value, test: Callable[[Builder, Value, Value], Value]) -> Value:
    """Whether a value is None. `==` asks the author's `__eq__` too, which may fail on None."""
    if test is identical or not has_own_equality(cx, value.type):
        return conditions.is_none(cx, value)

    def ask() -> Value:
        answer = _objects_equal(cx, conversions.reinterpret(cx, value, present(value.type)), NOTHING)
        cx.assume(conditions.negated(cx, answer), TypeError, "this object claims to equal None")
        return FALSE

    return merging.either(cx, conditions.is_none(cx, value), lambda: TRUE, ask)


def has_own_equality(cx: Builder, of: Type) -> bool:
    """Whether a value may be an object whose `__eq__` the author wrote."""
    of = present(of)
    exacts = cx.classes.exact_types(of) if isinstance(of, Instance) else []
    return any(_is_authors(cx, members.member_of(cx, exact, "__eq__")) for exact in exacts)


def _is_authors(cx: Builder, member: Member) -> bool:
    return member.kind is Kind.METHOD and not cx.worklist.routine(member.thing).is_library


def identical(cx: Builder, left: Value, right: Value) -> Value:
    if found := _with_none(cx, left, right, identical):
        return found
    mixtures.refuse_identity(cx, left, right)
    if isinstance(left.type, Instance) and isinstance(right.type, Instance):
        if any(join(left.type, cached) is not None for cached in cx.facts.members(CACHED)):
            cx.refuse(
                f"A cached function gives a {left.type}, so compiled code cannot compare those by identity.",
                "Compare them by value, or make a table of them in `__init__`.",
            )
        return cx.emit(Op.IS, BOOL, left, right)
    if all(isinstance(side.type, Tuple | Array) or side.type in (INT, WIDE, FLOAT) for side in (left, right)):
        cx.refuse(f"`is` compares {left.type} values, whose identity Python does not promise.", "Use `==`.")
    for wide, narrow in ((left, right), (right, left)):
        is_mixed = wide.type is not narrow.type and fit(narrow.type, wide.type) is Fit.SAFE
        is_scalar = wide.type in (INT, WIDE, FLOAT, STR) and not isinstance(wide, Const)
        if is_mixed and is_scalar and not conditions.is_exact(cx, wide.type):
            cx.refuse(
                f"`is` compares a {narrow.type} with a {wide.type}, which compiled code holds alike.",
                "Use `==`.",
            )
    is_alike = left.type is right.type or all(
        isinstance(side.type, Symbol | Choice) for side in (left, right)
    )
    return equal(cx, left, right) if is_alike else FALSE


def same(cx: Builder, left: Value, right: Value) -> Value:
    if unions.is_union(left):
        return unions.branches(cx, left, lambda own: same(cx, own, right))
    of = present(left.type)
    if not isinstance(of, Instance):
        return equal(cx, left, right)
    is_unhashable = getattr(of.cls, "stands_for", of.cls).__hash__ is None
    return identical(cx, left, right) if is_unhashable else equal(cx, left, right)


def numeric(cx: Builder, test: str, left: Value, right: Value) -> Value:
    common = FLOAT if FLOAT in (plain(left.type), plain(right.type)) else INT
    if WIDE in (left.type, right.type):
        if common is INT:
            name = "wide.eq" if test == "eq" else f"wide.s{test}"
            return cx.raw(name, BOOL, *(conversions.coerce(cx, side, WIDE) for side in (left, right)))
        left, right = (
            conversions.coerce(cx, side, INT) if side.type is WIDE else side for side in (left, right)
        )
    for whole, other, own_test in ((left, right, test), (right, left, REFLECTED.get(test, test))):
        is_small = isinstance(whole, Const) and abs(whole.value) <= 1 << 53
        if common is FLOAT and plain(whole.type) is INT and not is_small:
            excess = cx.call_function(numbers.excess, whole, other)
            return cx.raw(f"o{own_test}", BOOL, excess, Const(0.0, FLOAT))
    name = f"o{test}" if common is FLOAT else test if test == "eq" else f"s{test}"
    return cx.raw(name, BOOL, *(conversions.as_number(cx, side, common) for side in (left, right)))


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
    for flag, other in ((left, second), (right, first)):
        if flag.type is BOOL and any(join(other, each) for each in cx.facts.members(conditions.STANDS_FOR)):
            conditions.refuse_if_widened(cx, flag)
    if first is STR is second and cx.classes.builds_strings and Const not in (type(left), type(right)):
        return cx.call_function(building.are_equal, left, right)
    if first is second and (first is STR or isinstance(first, Enumeration)):
        return cx.emit(Op.IS, BOOL, left, right)
    if is_number(first) and is_number(second):
        return numeric(cx, "eq", left, right)
    if mixtures.is_mixture(right):
        return _objects_equal(cx, right, left)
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
    left, right = conversions.as_operand(cx, left, common), conversions.as_operand(cx, right, common)
    return cx.raw("bits.eq", BOOL, left, right) if common is BITS else cx.emit(Op.IS, BOOL, left, right)


def equal_items(cx: Builder, left: Value, right: Value) -> Value:
    """Equality as containers test it: identity first."""
    if (unions.is_union(left) or unions.is_union(right)) and (
        found := _with_none(cx, left, right, equal_items)
    ):
        return found
    if present(left.type) is FLOAT and present(right.type) is FLOAT:
        return _with_none(cx, left, right, equal_items) or cx.call_function(
            numbers.are_equal_items, left, right
        )
    if has_own_equality(cx, left.type) and isinstance(present(right.type), Instance):
        return merging.either(cx, identical(cx, left, right), lambda: TRUE, lambda: equal(cx, left, right))
    return equal(cx, left, right)


def _all_equal(cx: Builder, count: int, left: Callable[[int], Value], right: Callable[[int], Value]) -> Value:
    def test(place: int) -> Value:
        return equal_items(cx, left(place), right(place))

    return merging.all_hold(cx, [functools.partial(test, place) for place in range(count)])


def _tuples_equal(cx: Builder, left: Value, right: Value) -> Value:
    if not isinstance(left.type, Tuple):
        is_fixed = isinstance(right.type, Tuple)
        return (
            _tuples_equal(cx, right, left) if is_fixed else cx.call_function(sequences.are_equal, left, right)
        )
    count = len(left.type.items)
    return merging.either(
        cx,
        equal(cx, tuples.length(cx, right), integer(count)),
        lambda: _all_equal(
            cx,
            count,
            lambda at: tuples.part(cx, left, at),
            lambda at: tuples.subscript(cx, right, integer(at)),
        ),
        lambda: FALSE,
    )


def compared_fields(cx: Builder, value: Value, cls: Any) -> list[Callable[[], Value]]:
    names = [field.name for field in dataclasses.fields(cls) if field.compare]
    return [functools.partial(attributes.get, cx, value, name) for name in names]


def _objects_equal(cx: Builder, left: Value, right: Value) -> Value:
    assert isinstance(left.type, Instance)
    groups = members.groups_for(cx, left.type, "__eq__")
    if all(member.kind is Kind.MISSING for member in groups):
        is_reflected = members.has_member(cx, right.type, "__eq__")
        return _objects_equal(cx, right, left) if is_reflected else identical(cx, left, right)

    def build(cx: Builder, given: list[Value]) -> Value:
        def by_member(member: Member, own: Value) -> Value:
            if member.kind is Kind.MISSING:
                return _reflected(cx, own, given[1], lambda: identical(cx, own, given[1]))
            if member.kind is Kind.GENERATED:
                return _dataclasses_equal(cx, own, given[1])
            _assume_asked_first(cx, member, given[1])
            return conditions.truth(cx, cx.call_function(member.thing, own, given[1]))

        return members.dispatch(cx, given[0], members.groups_for(cx, given[0].type, "__eq__"), by_member)

    return members.outlined(cx, "equal", f"{left.type}.equal", [left, right], build, BOOL)


def _reflected(cx: Builder, left: Value, right: Value, otherwise: Callable[[], Value]) -> Value:
    """The right operand's answer, when the left has none."""
    if not has_own_equality(cx, right.type):
        return otherwise()

    def by_member(member: Member, own: Value) -> Value:
        if not _is_authors(cx, member):
            return otherwise()
        return conditions.truth(cx, cx.call_function(member.thing, own, left))

    return members.dispatch(cx, right, members.groups_for(cx, right.type, "__eq__"), by_member)


def _assume_not_answering(cx: Builder, other: Value, would_answer: Callable[[Member], bool]) -> None:
    """Leave the comparison to CPython if the other operand has an `__eq__` that it would ask."""
    if has_own_equality(cx, other.type):

        def check() -> Value:
            own = conversions.reinterpret(cx, other, present(other.type))
            groups = members.groups_for(cx, own.type, "__eq__")
            return members.switch(
                cx, own, groups, lambda it: boolean(_is_authors(cx, it) and would_answer(it))
            )

        answers = merging.either(cx, conditions.is_none(cx, other), lambda: FALSE, check)
        cx.assume(conditions.negated(cx, answers), TypeError, "the other operand's `__eq__` is to decide")


def _assume_asked_first(cx: Builder, member: Member, other: Value) -> None:
    """CPython asks the right operand first if its class extends that of the left."""

    def overrides(theirs: Member) -> bool:
        assert theirs.owner is not None and member.owner is not None
        return theirs.thing is not member.thing and issubclass(theirs.owner.cls, member.owner.cls)

    _assume_not_answering(cx, other, overrides)


def not_implemented(cx: Builder) -> Value:
    """What `NotImplemented` comes to. Out of `__eq__` it is False, unless the other operand has a say."""
    routine = cx.frame.routine
    assert routine is not None
    if routine.__name__ != "__eq__" or not routine.is_method:
        cx.fail(cx.limit(TypeError, "`NotImplemented` is returned, so the other operand is to decide"))
    other = variables.read(cx, parameters_of(routine.node)[-1].arg)
    _assume_not_answering(cx, other, lambda theirs: theirs.thing is not routine.function)
    return FALSE


def _dataclasses_equal(cx: Builder, left: Value, right: Value) -> Value:
    own = left.type
    assert isinstance(own, Instance)
    if not isinstance(right.type, Instance) or join(own, right.type) is None:
        return _reflected(cx, left, right, lambda: FALSE)

    if right.type is own and members.are_all_unlike(cx, own):
        return cx.emit(Op.IS, BOOL, left, right)

    def by_fields() -> Value:
        other = (
            right if getattr(right.type, "cls", None) is own.cls else conversions.reinterpret(cx, right, own)
        )
        mine, theirs = compared_fields(cx, left, own.cls), compared_fields(cx, other, own.cls)
        return _all_equal(cx, len(mine), lambda at: mine[at](), lambda at: theirs[at]())

    def of_one_class() -> Value:
        classes = (attributes.get(cx, side, "__class__") for side in (left, right))
        return merging.either(
            cx, equal(cx, *classes), by_fields, lambda: _reflected(cx, left, right, lambda: FALSE)
        )

    if is_frozen(own.cls):
        return of_one_class()
    return merging.either(cx, identical(cx, left, right), lambda: TRUE, of_one_class)


def contains(cx: Builder, container: Value, item: Value) -> Value:
    if unions.is_union(container):
        return unions.split(cx, container, lambda own: contains(cx, own, item))
    if text.is_string(container.type):
        if TEXT in (container.type, item.type):
            text.refuse_inspection(cx)
        return cx.call_function(strings.has_substring, container, item)
    if is_flag(container.type):
        return enums.has_flags(cx, container, item)
    container = iteration.as_iterable(cx, containers.searchable(container))
    count = tuples.known_length(container)
    if count is not None and (count <= _SHORT_TUPLE or not isinstance(container, Const)):
        tests = [
            functools.partial(equal_items, cx, each, item) for each in tuples.items_of(cx, container) or ()
        ]
        return merging.all_hold(cx, tests, wanted=False)
    if records.is_record(container) or members.has_member(cx, container.type, "__contains__"):
        return conditions.truth(cx, cx.call_method(container, "__contains__", item))
    return cx.call_function(sequences.contains, container, item)
