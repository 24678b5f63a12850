"""Named sums and example games, which merge exactly and stay bounded in size."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple, TypeAlias

MOST_ROWS: Final = 5_000
"""A table keeps the rows whose names sort first. Any such row is among the first of every part, too."""

Row: TypeAlias = tuple[int, ...]


class Example(NamedTuple):
    """A game kept whole. Of two under one name the lower rank stays, and then the earlier game."""

    rank: int
    number: int
    events: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Measures:
    """The tables of sums, and the example games, of a balance report.

    Only whole numbers are added, so that no order of adding can change a digit.
    """

    tables: dict[str, dict[str, Row]] = field(default_factory=dict)
    examples: dict[str, Example] = field(default_factory=dict)

    def add(self, table: str, name: str, row: Iterable[int]) -> None:
        """Add to a row in place, while a range of games is being measured."""
        rows = self.tables.setdefault(table, {})
        known = rows.get(name)
        rows[name] = tuple(row if known is None else map(operator.add, known, row))

    def offer(self, name: str, example: Example) -> None:
        self.examples[name] = min(example, self.examples.get(name, example))

    def rows(self, table: str) -> Mapping[str, Row]:
        return dict(sorted(self.tables.get(table, {}).items()))

    def __add__(self, other: Measures) -> Measures:
        total = Measures({table: dict(rows) for table, rows in self.tables.items()}, dict(self.examples))
        for table, rows in other.tables.items():
            for name, row in rows.items():
                total.add(table, name, row)
        for name, example in other.examples.items():
            total.offer(name, example)
        for table, rows in total.tables.items():
            if len(rows) > MOST_ROWS:
                total.tables[table] = dict(sorted(rows.items())[:MOST_ROWS])
        return total

    def as_json(self) -> dict[str, Any]:
        return {
            "tables": {
                table: {name: list(row) for name, row in rows.items()} for table, rows in self.tables.items()
            },
            "examples": {
                name: [rank, number, [list(event) for event in events]]
                for name, (rank, number, events) in self.examples.items()
            },
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Measures:
        return cls(
            {
                table: {name: tuple(map(operator.index, row)) for name, row in rows.items()}
                for table, rows in data["tables"].items()
            },
            {
                name: Example(int(rank), int(number), tuple((int(seat), int(act)) for seat, act in events))
                for name, (rank, number, events) in data["examples"].items()
            },
        )
