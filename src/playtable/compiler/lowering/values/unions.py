"""Values that may be of several kinds, such as a number or "pass". An operation is lowered for each kind."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from playtable.compiler.faults import Mismatch
from playtable.compiler.inference.classes import INTS_AS_FLOATS
from playtable.compiler.ir import Const, Instruction, Op, Temp, Value
from playtable.compiler.lowering.core.builder import Builder, Label, Position
from playtable.compiler.lowering.core.static_values import NOTHING
from playtable.compiler.lowering.values import conditions, constants, conversions, merging, text
from playtable.compiler.types import FLOAT, STR, TEXT, Optional, Type, Union, members_of, present

T = TypeVar("T")


def is_union(value: Value) -> bool:
    return isinstance(present(value.type), Union)


def split(cx: Builder, value: Value, use: Callable[[Value], Value], expected: Type | None = None) -> Value:
    """Lower `use` for each kind that a value may be, and take the branch of the one that it is.

    A kind that `use` cannot take, as `+ 1` cannot take a string, is left to CPython if it ever comes up.
    """
    mismatches: list[Mismatch] = []
    kinds: list[Value] = []

    def try_kind(own: Value) -> Value:
        kinds.append(own)
        before = len(mismatches)
        try:
            return trial(cx, lambda: use(own), f"compiled code cannot do this with a {own.type}", mismatches)
        finally:
            if len(mismatches) > before:
                _refuse_if_int(cx, own)

    try:
        return branches(cx, value, try_kind, expected)
    finally:
        if mismatches and len(mismatches) == len(kinds):
            raise mismatches[0]


def _refuse_if_int(cx: Builder, value: Value) -> None:
    """What a float cannot do, an int that is held as one may. Such a program must keep the two apart."""
    mode = cx.worklist.mode
    if value.type is FLOAT and not mode.keeps_numbers_apart and cx.facts.get(INTS_AS_FLOATS):
        mode.could_keep_apart = True
        cx.refuse("This may be a float, where an int is needed.", "Convert it with `int(...)`.")


def trial(cx: Builder, lower: Callable[[], T], problem: str, mismatches: list[Mismatch]) -> T:
    """Lower some code or, if it is a mismatch, note that and lower a limit in its place."""
    before, inside, given_up = Position(cx), Label(), Label()
    code: list[Instruction] = []
    site = cx.limit(TypeError, problem)
    cx.terminate(Op.TRIAL, to=[inside, given_up], detail=code)
    given_up.block.instructions.append(Instruction(Op.RAISE, None, (), site=site))
    cx.enter(inside)
    first, lists_refusals = len(cx.emitted), cx.lists_refusals
    cx.lists_refusals = False
    try:
        return lower()
    except Mismatch as mismatch:
        mismatches.append(mismatch)
        before.restore_frame()
        del cx.emitted[first:]
        inside.block.instructions.clear()
        cx.block = inside.block
        cx.fail(site)
    finally:
        cx.lists_refusals = lists_refusals
        code += (each for each in cx.emitted[first:] if each not in cx.tried)
        cx.tried.update(code)


def branches(cx: Builder, value: Value, use: Callable[[Value], Value], expected: Type | None = None) -> Value:
    """As `split`, for a `use` that takes every kind, or whose refusals are all to stand."""
    of = present(value.type)
    assert isinstance(of, Union)
    if isinstance(value, Const):
        if value.value is None:
            return use(NOTHING)
        member = cx.worklist.live_types.member_for(value.value, of)
        return use(constants.admitted(cx, constants.typed(value.value, member)))
    merge = merging.Merge(cx, expected)

    def branch(is_absent: Value | None, own: Callable[[], Value]) -> None:
        here, further = Label(), Label()
        if is_absent is None:
            cx.jump(here)
        else:
            cx.branch(is_absent, further, here)
        with cx.path():
            cx.enter(here)
            merge.add(use(own()))
        cx.enter(further)

    with cx.path():
        if value.type is not of:
            branch(conditions.negated(cx, conditions.is_none(cx, value)), lambda: NOTHING)
        whole = conversions.reinterpret(cx, value, of)
        for place, item in enumerate(of.items):
            held = cx.emit(Op.PART, item, whole, detail=place)
            if isinstance(held, Temp) and isinstance(value, Temp):
                held.origin = value.origin
            is_absent = None if place + 1 == len(of.items) else conditions.is_none(cx, held)
            branch(is_absent, lambda held=held: conversions.reinterpret(cx, held, present(held.type)))  # type: ignore[misc]
    return merge.finish()


def narrowed(cx: Builder, value: Value, target: Type) -> Value:
    """A union as another type, which some of its kinds may not fit."""
    if TEXT in members_of(value.type) and STR in members_of(target):
        text.refuse_inspection(cx)

    def converted(own: Value) -> Value:
        if not isinstance(target, Union) and not conversions.could_fit(cx, own, target):
            _refuse_if_int(cx, own)
            cx.fail(cx.limit(TypeError, f"this is a {own.type}, where compiled code needs a {target}"))
        return conversions.coerce(cx, own, target)

    return split(cx, value, converted, target)


def widened(cx: Builder, value: Value, target: Union) -> Value:
    """A value of one kind as a union that has room for it."""
    best = max(
        target.members,
        key=lambda it: (
            it is value.type,
            conversions.fits(cx, value, it),
            conversions.could_fit(cx, value, it),
        ),
    )
    own = conversions.coerce(cx, conversions.coerce(cx, value, best), Optional(best))
    parts = [own if item is own.type else Const(None, item) for item in target.items]
    return cx.emit(Op.PACK, target, *parts)


def is_instance(
    cx: Builder, value: Value, classes: tuple[type, ...]
) -> tuple[Value, Type | None, Type | None]:
    """As `conditions.is_instance`."""
    cx.has_narrowed_union = True
    if_so: list[Type] = []
    if_not: list[Type] = []

    def test(own: Value) -> Value:
        holds, narrower, _ = conditions.is_instance(cx, own, classes)
        if not isinstance(holds, Const) or holds.value:
            if_so.append(narrower or own.type)
        if not isinstance(holds, Const) or not holds.value:
            if_not.append(own.type)
        return holds

    def among(kinds: list[Type]) -> Type | None:
        return None if not kinds else kinds[0] if len(kinds) == 1 else Union(tuple(kinds))

    return branches(cx, value, test), among(if_so), among(if_not)
