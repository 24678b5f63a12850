"""Translating conditions on a cell into bit sets, as far as they ask only where things lie."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playtable.bagel import model
from playtable.bagel.translation import sequences, values
from playtable.bagel.translation.code import Code, Type, as_entity
from playtable.bagel.translation.module import mentioned
from playtable.bagel.translation.scope import Scope

_QUICK = (model.Constant, model.ListOf, model.ObjectOf, model.Expression, model.CtxPath, model.ContextPath)
_FARTHEST = 1 << 20


class _Sieve(NamedTuple):
    cells: str
    """Code for a set that has every cell that passes, or nothing if none is known."""
    is_exact: bool


_UNKNOWN = _Sieve("", False)


def sifted(
    scope: Scope, source: str, item: Code, tests: Sequence[model.Condition], test: str = ""
) -> tuple[str, str]:
    """`source`, less some that are sure to fail as `item`, and what is left of `test` to put to the rest."""
    is_counted = scope.loops > 1
    scope, grid = scope.bind("grid", Type.ENTITY)
    sieve = _Sifter(scope.having(originalTarget=item), item, grid.text).each(tests)
    if not sieve.cells or sieve.cells == f"({grid.text}.shape.every)":
        return source, test
    arguments = f"{source}, lambda {grid.text}: {sieve.cells}"
    if sieve.is_exact and test and not is_counted:
        return f"passing({arguments}, lambda {item.text}: {test})", "True"
    return f"sifted({arguments})", test


def matches_of(scope: Scope, subject: Code, sequence: Sequence[model.Segment]) -> str:
    """The list of the matches on a grid, or through a cell."""
    inner, grid = scope.bind("grid", Type.ENTITY)
    inner, cell = inner.bind("cell", Type.ENTITY)
    if sweep := _Sifter(inner.having(originalTarget=cell), cell, grid.text).sweep(sequence):
        search = sequences.search(scope, sequence, sweep.segments)
        return f"swept_matches_of({subject.text}, {search}, lambda {grid.text}: {sweep.accepted})"
    return f"matches_of({subject.text}, {sequences.search(scope, sequence)})"


class _Sweep(NamedTuple):
    segments: str
    accepted: str
    """Code for a list of the cells that each segment accepts."""


@dataclass(frozen=True)
class _Sifter:
    scope: Scope
    item: Code
    grid: str

    def each(self, nodes: Sequence[model.Condition]) -> _Sieve:
        parts, every = [self._one(node) for node in nodes], f"{self.grid}.shape.every"
        telling = [part.cells for part in parts if part.cells not in ("", every)]
        telling = telling or [every] * all(part.is_exact for part in parts)
        return (
            _Sieve(f"({' & '.join(telling)})", all(part.is_exact for part in parts)) if telling else _UNKNOWN
        )

    def sweep(self, sequence: Sequence[model.Segment]) -> _Sweep | None:
        """A sequence as sets of cells, if it asks nothing else."""
        sieves = []
        for segment in sequence:
            tests = [node for node in segment.conditions if not _is_itself(node) and not _is_likeness(node)]
            sieve = self.each(tests)
            if not sieve.is_exact:
                return None
            is_filled = any(map(_is_likeness, segment.conditions))
            sieves.append(f"{sieve.cells} & {self.grid}.filled" if is_filled else sieve.cells)
        segments = sequences.segments_of(self.scope, sequence)
        return None if segments is None else _Sweep(segments, f"[{', '.join(sieves)}]")

    def _one(self, node: model.Condition) -> _Sieve:
        own = self._on_subject(node)
        if node.target is None or not own.cells:
            return own
        if not isinstance(node.target, model.RelativeCoordinates) or node.target.target is not None:
            return _UNKNOWN
        location = self._steady(node.target.location)
        if location is None:
            return _UNKNOWN
        steps = location.data if location.type is Type.KNOWN and isinstance(location.data, list) else []
        if len(steps) == 2 and all(type(step) is int and abs(step) < _FARTHEST for step in steps):
            return own._replace(cells=f"{self.grid}.shape.moved({own.cells}, {steps[0]:d}, {steps[1]:d})")
        return own._replace(cells=f"{self.grid}.away({own.cells}, {self.scope.value(location)})")

    def _on_subject(self, node: model.Condition) -> _Sieve:
        if isinstance(node, model.Contains):
            for test in node.conditions:
                named = (
                    self._steady(test.entity) if isinstance(test, model.Is) and test.target is None else None
                )
                if named is not None and not as_entity(named).is_null:
                    return _Sieve(f"{self.grid}.holding({as_entity(named).text})", False)
            return self._holding_such(node.conditions)
        if isinstance(node, model.Is) and node.entity is None and not _asks_anything(node.matcher):
            return _Sieve(f"{self.grid}.shape.every", True)
        if isinstance(node, model.InLine) and (sweep := self.sweep(node.sequence)):
            search = sequences.search(self.scope, node.sequence, sweep.segments)
            return _Sieve(f"in_lines({self.grid}, {search}, {sweep.accepted})", True)
        if isinstance(node, model.Not) and (inner := self.each(node.conditions)).is_exact:
            return _Sieve(f"({self.grid}.shape.every ^ {inner.cells})", True)
        parts = [self._one(each) for each in node.conditions] if isinstance(node, model.Or) else []
        if parts and all(part.cells for part in parts):
            return _Sieve(
                f"({' | '.join(part.cells for part in parts)})", all(part.is_exact for part in parts)
            )
        return _UNKNOWN

    def _holding_such(self, tests: Sequence[model.Condition]) -> _Sieve:
        """The cells that hold something which may pass. Two attributes could be of two things in one cell."""
        sets, is_exact = [], True
        for test in tests:
            matcher = test.matcher if isinstance(test, model.Is) and test.target is None else None
            is_exact &= (
                isinstance(test, model.Is)
                and test.entity is None
                and matcher is not None
                and matcher.source is None
            )
            for key, node in matcher.fields.items() if matcher is not None and matcher.source is None else ():
                wanted = self._steady(node)
                if wanted is not None and (layer := self.scope.module.layer(key)) is not None:
                    sets.append(f"{self.grid}.having({layer:d}, {self.scope.value(wanted)})")
                else:
                    is_exact = False
        return _Sieve(f"({' & '.join(sets)})" if sets else f"{self.grid}.filled", is_exact and len(sets) <= 1)

    def _steady(self, node: model.Value | None) -> Code | None:
        """A value, if it is quick to work out and the same for every cell."""
        if node is None or not all(isinstance(part, _QUICK) for part in node.walk()):
            return None
        code = values.translate(self.scope, node)
        is_steady = code.type is Type.KNOWN or self.item.text not in mentioned(self.scope.value(code))
        return code if is_steady else None


def _asks_anything(matcher: model.Matcher | None) -> bool:
    return matcher is not None and (matcher.source is not None or bool(matcher.fields))


def _is_likeness(node: model.Condition) -> bool:
    return isinstance(node, model.ContainsSame) and node.target is None


def _is_itself(node: model.Condition) -> bool:
    """Whether a test says only that a cell is the one being tested, which is how a segment takes any cell."""
    return (
        isinstance(node, model.Is)
        and node.target is None
        and not _asks_anything(node.matcher)
        and isinstance(node.entity, model.ContextPath)
        and node.entity.path in (("originalTarget",), ("target",))
    )
