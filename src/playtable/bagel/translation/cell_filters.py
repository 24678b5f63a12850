"""Translating conditions on a cell into bit sets, as far as they ask only where things lie."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playtable.bagel import model
from playtable.bagel.translation import values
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


def sifted(scope: Scope, source: str, item: Code, tests: Sequence[model.Condition]) -> str:
    """`source`, less some that are sure to fail as `item`. The rest must still be tested."""
    grid = scope.bind("grid", Type.ENTITY)[1].text
    cells = _Sifter(scope.having(originalTarget=item), item, grid).each(tests).cells
    return f"sifted({source}, lambda {grid}: {cells})" if cells else source


@dataclass(frozen=True)
class _Sifter:
    scope: Scope
    item: Code
    grid: str

    def each(self, nodes: Sequence[model.Condition]) -> _Sieve:
        parts = [self._one(node) for node in nodes]
        telling = [part.cells for part in parts if part.cells]
        return (
            _Sieve(f"({' & '.join(telling)})", all(part.is_exact for part in parts)) if telling else _UNKNOWN
        )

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
            return _Sieve(f"{self.grid}.filled", not node.conditions)
        if isinstance(node, model.Not) and (inner := self.each(node.conditions)).is_exact:
            return _Sieve(f"({self.grid}.shape.every ^ {inner.cells})", True)
        parts = [self._one(each) for each in node.conditions] if isinstance(node, model.Or) else []
        if parts and all(part.cells for part in parts):
            return _Sieve(
                f"({' | '.join(part.cells for part in parts)})", all(part.is_exact for part in parts)
            )
        return _UNKNOWN

    def _steady(self, node: model.Value | None) -> Code | None:
        """A value, if it is quick to work out and the same for every cell."""
        if node is None or not all(isinstance(part, _QUICK) for part in node.walk()):
            return None
        code = values.translate(self.scope, node)
        is_steady = code.type is Type.KNOWN or self.item.text not in mentioned(self.scope.value(code))
        return code if is_steady else None
