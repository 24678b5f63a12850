"""Interval analysis: the least and the greatest number that a field or the items of an array can hold."""

from __future__ import annotations

import operator
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from playtable.compiler.backend import flows
from playtable.compiler.backend.live_objects import LiveObjects
from playtable.compiler.inference.classes import MISSING, class_default
from playtable.compiler.ir import Const, Field, Function, Instruction, Op, Temp, Value
from playtable.compiler.types import BOOL, INT, NONE, Array, Optional, present

Interval = tuple[int, int] | None
"""None if there is no number."""

ANY: Interval = (-(1 << 63), (1 << 63) - 1)
_MOST_WIDENINGS = 6
"""What still grows after so many rounds, as a counter does, may be any number."""


def _hull(intervals: Iterable[Interval]) -> Interval:
    ends = [end for interval in intervals if interval for end in interval]
    return (min(ends), max(ends)) if ends else None


def _of_live(value: Any) -> Interval:
    if value is None or value is MISSING:
        return None
    return (int(value), int(value)) if isinstance(value, int) else ANY


class Intervals:
    def __init__(self, live_objects: LiveObjects) -> None:
        self._live_objects = live_objects
        self._stored: defaultdict[Hashable, list[tuple[Function, Value]]] = defaultdict(list)
        self._made_by: dict[Hashable, Instruction] = {}
        for function, body in live_objects.reachability.bodies.items():
            for each in body:
                for value, place in flows.stores(function, each):
                    self._stored[place].append((function, value))
                if each.result is not None:
                    self._made_by[function, each.result.number] = each
        self._found: dict[Hashable, Interval] = {}
        self._widenings = Counter[Hashable]()

    def of(self, place: Field | Array) -> Interval:
        self._found.setdefault(place, None)
        before = None
        while before != self._found:
            before = self._found.copy()
            for each in reversed(before):
                if before[each] != ANY and (wider := _hull([before[each], self._now(each)])) != before[each]:
                    self._widenings[each] += 1
                    self._found[each] = wider if self._widenings[each] <= _MOST_WIDENINGS else ANY
        return self._found[place]

    def _so_far(self, place: Hashable) -> Interval:
        return self._found.setdefault(place, None)

    def _of_value(self, function: Function, value: Value) -> Interval:
        if present(value.type) is not INT:
            return None if value.type is NONE else (0, 1) if value.type is BOOL else ANY
        if isinstance(value, Const):
            return _of_live(value.value)
        assert isinstance(value, Temp)
        return self._so_far((function, value.number))

    def _now(self, place: Hashable) -> Interval:
        if place in self._made_by:
            assert isinstance(place, tuple)
            return self._of_result(place[0], self._made_by[place])
        if isinstance(place, tuple) and place not in self._stored:
            # A parameter of an entry point.
            return ANY
        places: Sequence[Hashable] = [place]
        given = []
        if isinstance(place, Array):
            if not isinstance(place.item, Optional):
                # Raw operations write these.
                return ANY
            places = arrays = [Array(place.item, True), Array(place.item, False)]
            statics = (each for of in arrays for each in self._live_objects.by_type.get(of, ()))
            given = [item for static in statics for item in static.items]
        elif isinstance(place, Field):
            given = self._live_values(place)
        stored = (self._of_value(*pair) for each in places for pair in self._stored.get(each, ()))
        return _hull([*map(_of_live, given), *stored])

    def _live_values(self, field: Field) -> list[Any]:
        live_objects, found = self._live_objects, []
        for exact in live_objects.classes.exact_types(field.owner):
            found += [
                live_objects.value_of(each.value, field) for each in live_objects.by_type.get(exact, ())
            ]
            if exact in live_objects.reachability.made:
                found.append(class_default(exact.cls, field.name))
        return found

    def _of_result(self, function: Function, instruction: Instruction) -> Interval:
        op, detail = instruction.op, instruction.detail
        if (source := flows.source_of(instruction)) is not None:
            return ANY if op is Op.ITEM and not isinstance(source, Array) else self._so_far(source)
        if op is Op.RAW and detail in ("and", "zext"):
            masks = [
                each.value for each in instruction.operands if isinstance(each, Const) and each.value >= 0
            ]
            return (0, 1) if detail == "zext" else (0, masks[0]) if masks else ANY
        if op not in (Op.COPY, Op.CONVERT, Op.SELECT, Op.CHECKED):
            return ANY
        operands = [self._of_value(function, each) for each in instruction.operands]
        if op is not Op.CHECKED:
            return _hull(operands)
        first, second = operands
        if first is None or second is None:
            return None
        ends = [getattr(operator, detail)(one, other) for one in first for other in second]
        return (min(ends), max(ends)) if max(map(abs, ends)) < 1 << 63 else ANY
