"""Finding the header in a grid, and which of its columns fills each field."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.rules.sheets.cells import key_of
from playtable.rules.sheets.fields import Field
from playtable.rules.sheets.grids import Cell, Grid, Row

_HEADER_WITHIN: Final = 100
_LONGEST_HEADING: Final = 200
_UNIT: Final = re.compile(r"\s*[(\[].*[)\]]$", re.DOTALL)


@dataclass(frozen=True)
class Header:
    """One or two rows that name columns."""

    rows: Sequence[Row]
    titles: Sequence[str]
    """What each column is called, with its group if it has one."""
    columns: Mapping[str, Sequence[int]]
    """For each field that it names, the columns that do. More than one is a mistake."""

    @property
    def number(self) -> int:
        return self.rows[-1].number

    def cells_of(self, row: Row) -> dict[str, Cell]:
        """Return a row's cell for each field that has a column."""
        return {name: row.at(columns[0]) for name, columns in self.columns.items()}


@dataclass(frozen=True)
class Table:
    """A header and the rows under it, down to the next header."""

    header: Header
    rows: list[Row]


class HeaderFinder:
    """Matches a class's fields with a sheet's headings.

    Args:
        fields: The fields, by name.
        headings: The heading of each field that may have a column.
    """

    def __init__(self, fields: Mapping[str, Field], headings: Mapping[str, str]) -> None:
        self._required = {name for name in headings if fields[name].is_required}
        self._wanted: dict[tuple[int, str], list[str]] = {}
        for name, heading in headings.items():
            key = key_of(heading)
            for form in enumerate((_plain(heading), key, key, key)):
                self._wanted.setdefault(form, []).append(name)

    def tables_in(self, grid: Grid) -> list[Table]:
        """Split a grid at its headers. What lies above the first is a title, and is left out."""
        merits = [len(self._header_at(grid.rows, place).columns) for place in range(_HEADER_WITHIN)]
        if not max(merits):
            return []
        best = self._header_at(grid.rows, merits.index(max(merits)))
        # Another header must name what no card does without, so that a card is never taken for one.
        essential = (self._required | {"name"}) & best.columns.keys() or best.columns.keys()
        tables: list[Table] = []
        place = 0
        while place < len(grid.rows):
            header = self._header_at(grid.rows, place) if self._may_head(grid.rows, place) else None
            if header and header.columns.keys() >= essential and len(header.columns) >= min(2, max(merits)):
                if not tables or tables[-1].header.columns != header.columns:
                    tables.append(Table(header, []))
                place += len(header.rows)
            else:
                if tables:
                    tables[-1].rows.append(grid.rows[place])
                place += 1
        return [table for table in tables if table.rows] or tables[:1]

    def _may_head(self, rows: Sequence[Row], place: int) -> bool:
        """A quick test that spares most cards a full match."""
        return place < _HEADER_WITHIN or any(
            (1, key_of(cell)) in self._wanted
            for row in rows[place : place + 2]
            for cell in row.cells
            if isinstance(cell, str) and len(cell) < 40
        )

    def _header_at(self, rows: Sequence[Row], place: int) -> Header:
        """The header that begins at a row. It takes in the next only if that names more fields."""
        if place >= len(rows):
            return Header((), (), {})
        upper = _texts(rows[place])
        single = Header(rows[place : place + 1], upper, self._match([[text] for text in upper]))
        if place + 1 == len(rows) or rows[place + 1].number != rows[place].number + 1:
            return single
        lower = _texts(rows[place + 1])
        if lower and all(_UNIT.fullmatch(text) for text in lower if text) and any(lower) and single.columns:
            return Header(rows[place : place + 2], upper, single.columns)
        names = list(_grouped(upper, lower))
        double = Header(rows[place : place + 2], [each[0] for each in names], self._match(names))
        alone = self._match([[text] for text in lower])
        is_better = _clear(double.columns) > max(_clear(single.columns), _clear(alone))
        return double if is_better else single

    def _match(self, names: Sequence[Sequence[str]]) -> dict[str, list[int]]:
        """Give each field the columns that match it most closely, and that no other field matches better."""
        found: dict[str, list[int]] = {}
        taken: set[int] = set()
        for looseness in range(4):
            matched: dict[str, list[int]] = {}
            for column, texts in enumerate(names):
                forms = {
                    (looseness, _form(text, looseness)) for text in texts if text and column not in taken
                }
                for name in {name for form in forms if form[1] for name in self._wanted.get(form, ())}:
                    if name not in found:
                        matched.setdefault(name, []).append(column)
            found |= matched
            taken.update(*matched.values())
        return _without_side_tally(dict(sorted(found.items(), key=lambda item: (item[1], item[0]))), names)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _form(text: str, looseness: int) -> str:
    """A heading as written; without punctuation; without a unit in brackets; and without symbols too."""
    if looseness == 0:
        return _plain(text)
    key = key_of(text if looseness == 1 else _UNIT.sub("", text))
    return key if looseness < 3 else "".join(filter(str.isalnum, key))


def _texts(row: Row) -> list[str]:
    return [_as_heading(cell) for cell in row.cells]


def _as_heading(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell if len(cell) < _LONGEST_HEADING else ""
    return f"{cell:g}" if isinstance(cell, int | float) else ""


def _grouped(upper: Sequence[str], lower: Sequence[str]) -> Iterator[list[str]]:
    """Each column's names in a header of two rows. A group reaches to the right until the next begins."""
    group = ""
    for column in range(max(len(upper), len(lower))):
        above, below = (row[column] if column < len(row) else "" for row in (upper, lower))
        if not below or below == above:
            group = ""
            yield [above]
        else:
            group = above or group
            yield [f"{group} {below}", f"{below} {group}", below] if group else [below]


def _clear(columns: Mapping[str, Sequence[int]]) -> int:
    return sum(len(each) == 1 for each in columns.values())


def _without_side_tally(found: dict[str, list[int]], names: Sequence[Sequence[str]]) -> dict[str, list[int]]:
    """Drop a repeated heading that lies past an empty one, unless a second table of cards begins there."""
    last = max((columns[0] for columns in found.values()), default=0)
    gap = next((column for column in range(last, len(names)) if not any(names[column])), len(names))
    if all(columns[-1] > gap for columns in found.values()) or found.get("name", [0])[-1] > gap:
        return found
    return {name: [column for column in columns if column < gap] for name, columns in found.items()}
