"""Bringing the values of several branches together under one type."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

from playtable.compiler.inference.relations import Fit, join_all, join_or_mix
from playtable.compiler.ir import Const, Op, Slot, Temp, Value
from playtable.compiler.lowering.core.builder import Builder, DeadEnd, Label, Position
from playtable.compiler.lowering.core.static_values import Static, Stream, integer
from playtable.compiler.lowering.values import conversions, generators
from playtable.compiler.types import BOOL, INT, NEVER, Type


def common_type(cx: Builder, values: Sequence[Value], expected: Type | None, what: str) -> Type:
    """The type that is expected, if all the values fit it, and otherwise the one that holds them all."""
    if expected is not None and all(conversions.fits(cx, value, expected) is Fit.SAFE for value in values):
        return expected
    varying = join_all(value.type for value in values if not isinstance(value, Const))
    if varying not in (None, NEVER) and all(
        conversions.fits(cx, each, varying) is Fit.SAFE for each in values
    ):
        return varying
    joined = join_or_mix(*(value.type for value in values))
    if joined is None:
        kinds = " and ".join(dict.fromkeys(str(value.type) for value in values))
        cx.refuse(
            f"{what} mixes {kinds}.",
            "Keep to fewer kinds, and wrap a container that holds its own kind in a class.",
        )
    return joined


class Merge:
    """Branches leave their value here, and stay open until the type to convert it to is known."""

    def __init__(self, cx: Builder, expected: Type | None = None, what: str = "This expression") -> None:
        self.cx = cx
        self.expected = expected
        self.what = what
        self.is_declared = False
        """Whether values that only might fit `expected` are to be tested, instead of widening it."""
        self.allows_none = False
        """Whether None is let through even so."""
        self.ends: list[tuple[Position, Value]] = []
        self._first_temp = cx.next_temp()

    def add(self, value: Value) -> None:
        self.ends.append((Position(self.cx), value))
        self.cx.block = None

    def map(self, change: Callable[[Value], Value]) -> None:
        ends, self.ends = self.ends, []
        for position, value in ends:
            with self.cx.path():
                position.resume()
                self.add(change(value))

    def finish(self) -> Value:
        cx = self.cx
        if len(self.ends) > 1 and any(isinstance(value, Stream) for _, value in self.ends):
            return self._finish_lazily()
        if len(self.ends) > 1 and any(isinstance(value, Static) for _, value in self.ends):
            self.map(lambda value: conversions.at_run_time(cx, value))
        if not self.ends:
            raise DeadEnd
        if len(self.ends) == 1:
            position, value = self.ends[0]
            cx.block, cx.environment = position.block, position.environment
            return value
        values = [value for _, value in self.ends]
        first, after = values[0], Label()
        is_one_constant = isinstance(first, Const) and all(
            isinstance(value, Const) and value.value is first.value and value.type is first.type
            for value in values
        )
        slot = Slot(first.type if is_one_constant else self._type(values))
        for position, value in self.ends:
            with cx.path():
                position.resume()
                cx.store(slot, conversions.coerce(cx, value, slot.type))
                cx.jump(after)
        cx.enter(after)
        result = first if is_one_constant else cx.load(slot)
        if isinstance(result, Temp):
            result.is_new = all(isinstance(value, Temp) and value.is_new for value in values)
            result.is_unshared = all(isinstance(value, Temp) and value.is_unshared for value in values)
            if any(isinstance(value, Temp) and value.origin for value in values):
                result.origin = functools.partial(_widen_each, cx, values)
        return result

    def _finish_lazily(self) -> Value:
        """Each branch leaves only its number, and its own iterable runs where the result is looped over."""
        cx, tag, after = self.cx, Slot(INT), Label()
        for number, (position, _) in enumerate(self.ends):
            with cx.path():
                position.resume()
                cx.store(tag, integer(number))
                cx.jump(after)
        cx.enter(after)
        cx.keep_temps(self._first_temp)
        return generators.one_of(cx, cx.load(tag), dict(enumerate(value for _, value in self.ends)))

    def _type(self, values: list[Value]) -> Type:
        cx, expected = self.cx, self.expected
        if expected is not None and self.allows_none:
            expected = conversions.allowing_none(expected, values)
        if (
            expected is not None
            and self.is_declared
            and all(conversions.fits(cx, each, expected) for each in values)
        ):
            return expected
        with cx.path():
            self.ends[-1][0].restore_frame()
            return common_type(cx, values, expected, self.what)
        raise DeadEnd


def _widen_each(cx: Builder, values: Sequence[Value], to: Type) -> None:
    for value in values:
        conversions.widen_origin(cx, value, to)


def either(
    cx: Builder,
    condition: Value,
    if_true: Callable[[], Value],
    if_false: Callable[[], Value],
    expected: Type | None = None,
) -> Value:
    if isinstance(condition, Const):
        return if_true() if condition.value else if_false()
    labels = Label(), Label()
    cx.branch(condition, *labels)
    return from_branches(cx, labels, [if_true, if_false], expected)


def from_branches(
    cx: Builder,
    labels: Sequence[Label],
    branches: Sequence[Callable[[], Value]],
    expected: Type | None = None,
) -> Value:
    merge = Merge(cx, expected)
    for label, branch in zip(labels, branches, strict=True):
        with cx.path():
            cx.enter(label)
            merge.add(branch())
    return merge.finish()


def all_hold(cx: Builder, tests: Sequence[Callable[[], Value]], *, wanted: bool = True) -> Value:
    """`and` over tests that are lowered in turn. With `wanted=False`, it is `or`."""
    merge = Merge(cx, BOOL)
    with cx.path():
        for test in tests[:-1]:
            more, decided = Label(), Label()
            cx.branch(test(), *((more, decided) if wanted else (decided, more)))
            with cx.path():
                cx.enter(decided)
                merge.add(Const(not wanted, BOOL))
            cx.enter(more)
        merge.add(tests[-1]() if tests else Const(wanted, BOOL))
    return merge.finish()


def finish_function(cx: Builder, body: Callable[[], Value], declared: Type | None) -> None:
    """Lower a function's body, return its value, and widen its result type if need be."""
    function = cx.function
    with cx.path():
        value = body()
        if isinstance(value, Stream):
            if not function.gives_generator:
                function.gives_generator = True
                cx.facts.changed(function)
            cx.unreachable()
        value = conversions.at_run_time(cx, value)
        known = cx.facts.resolve(function.returns)
        if cx.frame.is_authors:
            known = conversions.allowing_none(known, [value])
        if conversions.fits(cx, value, known) < (Fit.SAFE if declared is None else Fit.CHECKED):
            known = join_or_mix(known, value.type) or value.type
        if known is not function.returns:
            function.returns = known
            cx.facts.changed(function)
        cx.terminate(Op.RETURN, conversions.coerce(cx, value, known))
