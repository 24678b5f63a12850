"""Finding the header in a grid, and turning the rows below it into the values of cards."""

from __future__ import annotations

import difflib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

from playtable.errors import UsageError, printable, quoted, suggest
from playtable.rules.annotations import folded
from playtable.rules.boards.shapes import column_letters
from playtable.rules.sheets.cells import (
    Misfit,
    as_meant,
    decimal_mark_in,
    fitted,
    is_blank,
    is_numeric,
    key_of,
    when_blank,
)
from playtable.rules.sheets.fields import Field
from playtable.rules.sheets.grids import Cell, Grid

_HEADER_WITHIN: Final = 100
_MOST_PROBLEMS: Final = 10
_TOTALS: Final = ("total", "totals", "sum", "grandtotal", "summe", "gesamt")


@dataclass(frozen=True)
class _Header:
    grid: Grid
    place: int
    """Among the grid's rows."""
    columns: Mapping[str, Sequence[int]]
    """For each field that it names, the columns that do."""

    @property
    def number(self) -> int:
        return self.grid.rows[self.place][0]

    @property
    def cells(self) -> Sequence[Cell]:
        return self.grid.rows[self.place][1]


def _letters(column: int) -> str:
    return column_letters(column).upper()


class Reader:
    """Reads one file. `headings` has the heading of each field's column."""

    def __init__(
        self,
        file: str,
        kind: type,
        fields: Mapping[str, Field],
        headings: Mapping[str, str],
        decimal: str | None,
    ) -> None:
        self._where = printable(file)
        self._kind = kind
        self._fields = fields
        self._headings = headings
        self._by_key = {key_of(heading): name for name, heading in headings.items()}
        self._decimal = decimal
        self._problems: list[str] = []

    def read(self, grids: Sequence[Grid], tab: str | None) -> list[dict[str, Any]]:
        """The values for each card. A field that is left to its default is absent."""
        header = self._best_header(self._on_tab(grids, tab))
        if header.grid.tab is not None and len(grids) > 1:
            self._where += f", tab {quoted(header.grid.tab)}"
        if header.grid.problem is not None:
            raise self._refusal(header.grid.problem)
        self._check_header(header)
        self._raise_problems()
        rows = self._body(header)
        if not rows:
            raise self._refusal(f"there are no rows below the header in row {header.number}.")
        decimal = self._decimal or self._decimal_mark(header, rows)
        names: dict[str, int] = {}
        cards = [self._card(header, number, cells, decimal, names) for number, cells in rows]
        self._raise_problems()
        return cards

    def _refusal(self, problem: str) -> UsageError:
        return UsageError(f"{self._where}: {problem}")

    def _note(self, row: int, column: str | None, problem: str) -> None:
        self._problems.append(f"{self._where}, row {row}{f', column {column}' if column else ''}: {problem}")

    def _raise_problems(self) -> None:
        if self._problems:
            more = len(self._problems) - _MOST_PROBLEMS
            raise UsageError(
                "\n".join(self._problems[:_MOST_PROBLEMS] + [f"And {more:,} more."] * (more > 0))
            )

    def _on_tab(self, grids: Sequence[Grid], tab: str | None) -> Sequence[Grid]:
        tabs = [grid.tab for grid in grids if grid.tab is not None]
        if tab is None or not tabs:
            return grids
        if wanted := [grid for grid in grids if folded(grid.tab or "") == folded(tab)]:
            return wanted
        raise self._refusal(f"there is no tab {quoted(tab)}. {printable(suggest(tab, tabs))}")

    def _best_header(self, grids: Sequence[Grid]) -> _Header:
        """The first row that names the most fields."""
        bests = [max(self._headers(grid), key=self._merit) for grid in grids if grid.rows]
        best = max(bests, key=self._merit, default=None)
        if best is None or not best.columns:
            problem = next((grid.problem for grid in grids if grid.problem), None)
            lack = "it is empty" if best is None else "no row names the columns"
            raise self._refusal(
                problem or f"{lack}. It needs a header with {', '.join(self._headings.values())}."
            )
        rivals = [h.grid.tab for h in bests if h.grid.tab and self._merit(h) == self._merit(best)]
        if len(rivals) > 1:
            raise self._refusal(
                f"the tabs {' and '.join(map(quoted, rivals))} have the same columns. "
                f"Say which to read: Sheet(..., tab={quoted(rivals[0])})."
            )
        return best

    @staticmethod
    def _merit(header: _Header) -> int:
        return len(header.columns)

    def _headers(self, grid: Grid) -> Iterator[_Header]:
        for place, (_, cells) in enumerate(grid.rows[:_HEADER_WITHIN]):
            yield _Header(grid, place, self._named_in(cells))

    def _named_in(self, cells: Sequence[Cell]) -> dict[str, list[int]]:
        exact: dict[str, list[int]] = {}
        loose: dict[str, list[int]] = {}
        for column, cell in enumerate(cells):
            if isinstance(cell, str) and len(cell) < 200:
                without_unit = re.sub(r"\s*[(\[].*[)\]]$", "", cell, flags=re.DOTALL)
                if (name := self._by_key.get(key_of(cell))) is not None:
                    exact.setdefault(name, []).append(column)
                elif (name := self._by_key.get(key_of(without_unit))) is not None:
                    loose.setdefault(name, []).append(column)
        return loose | exact

    def _check_header(self, header: _Header) -> None:
        used = set(itertools.chain(*header.columns.values()))
        others = {key_of(cell): place for place, cell in enumerate(header.cells) if place not in used}
        for name, field in self._fields.items():
            heading, columns = self._headings[name], header.columns.get(name, ())
            if len(columns) > 1:
                problem = f"{quoted(heading)} is also column {_letters(columns[0])}. Rename one of them."
                self._note(header.number, _letters(columns[1]), problem)
            elif not columns:
                # A misspelt heading must not quietly leave every card with the default.
                if near := difflib.get_close_matches(key_of(heading), others, 1, 0.75):
                    place = others[near[0]]
                    problem = f"{quoted(header.cells[place])} is not a field. Did you mean {quoted(heading)}?"
                    self._note(header.number, _letters(place), problem)
                elif field.is_required:
                    problem = (
                        f"there is no column {quoted(heading)}. Add one, or say what it is called: "
                        f'Sheet(..., columns={{"{name}": "..."}}).'
                    )
                    self._note(header.number, None, problem)

    def _body(self, header: _Header) -> list[tuple[int, Sequence[Cell]]]:
        rows = [row for row in header.grid.rows[header.place + 1 :] if self._is_card(header, row[1])]
        if len(rows) > 1 and self._is_total(header, rows[-1][1], [cells for _, cells in rows[:-1]]):
            rows.pop()
        return rows

    def _is_card(self, header: _Header, cells: Sequence[Cell]) -> bool:
        """Other rows are comments, notes in unused columns, rules of dashes and the header over again."""
        filled = [cell for cell in self._by_field(header, cells).values() if cell != ""]
        if isinstance(cells[0], str) and re.match(r"#(?:\s|$)|//", cells[0]):
            return False
        if all(isinstance(cell, str) and re.fullmatch(r"[-=_]{3,}", cell) for cell in filled):
            return False
        first = next(iter(header.columns.values()))[0]
        is_alike = first < len(cells) and key_of(cells[first]) == key_of(header.cells[first])
        return not (is_alike and self._named_in(cells) == header.columns)

    def _is_total(self, header: _Header, cells: Sequence[Cell], above: Sequence[Sequence[Cell]]) -> bool:
        """A card may be called Total, but then its numbers are not the sums of their columns."""
        if key_of(next(cell for cell in cells if cell != "")) not in _TOTALS:
            return False

        def amount(row: Sequence[Cell], name: str) -> float:
            cell = self._by_field(header, row)[name]
            return 0.0 if is_blank(cell, float) else float(fitted(cell, float, self._decimal))

        try:
            return all(
                abs(amount(cells, name) - sum(amount(row, name) for row in above)) < 0.01
                for name, cell in self._by_field(header, cells).items()
                if is_numeric(self._fields[name].annotation) and cell != "" and key_of(cell) not in _TOTALS
            )
        except Misfit:
            return False

    @staticmethod
    def _by_field(header: _Header, cells: Sequence[Cell]) -> dict[str, Cell]:
        return {name: cells[at[0]] if at[0] < len(cells) else "" for name, at in header.columns.items()}

    def _decimal_mark(self, header: _Header, rows: Sequence[tuple[int, Sequence[Cell]]]) -> str | None:
        numeric = [name for name in header.columns if is_numeric(self._fields[name].annotation)]
        written = [
            by_field[name]
            for _, row in rows
            for by_field in [self._by_field(header, row)]
            for name in numeric
        ]
        has_commas = any(isinstance(cell, str) and "," in cell for cell in written)
        # Where the comma separates cells, the point separates decimals.
        return decimal_mark_in(written) or ("." if header.grid.separator == "," and not has_commas else None)

    def _card(
        self, header: _Header, number: int, cells: Sequence[Cell], decimal: str | None, names: dict[str, int]
    ) -> dict[str, Any]:
        if header.grid.separator is not None and len(cells) > len(header.cells):
            problem = (
                f"{quoted(cells[-1])} is under no heading. Give the column one, or if a cell in this row "
                f"holds {quoted(header.grid.separator)}, put that cell in quotes."
            )
            self._note(number, _letters(len(cells) - 1), problem)
            return {}
        known = len(self._problems)
        values: dict[str, Any] = {}
        for name, cell in self._by_field(header, cells).items():
            field = self._fields[name]
            try:
                if name == "name" and cell == "":
                    raise Misfit("it is empty, and every row needs a name.")
                if not is_blank(cell, field.annotation):
                    values[name] = fitted(as_meant(cell), field.annotation, decimal)
                elif field.is_required:
                    values[name] = when_blank(field.annotation, cell)
                if name == "name" and (first := names.setdefault(name_key(cell), number)) != number:
                    raise Misfit(f"{quoted(cell)} is also in row {first}. Give each row its own name.")
            except Misfit as problem:
                self._note(
                    number, f"{_letters(header.columns[name][0])} ({self._headings[name]})", str(problem)
                )
        if len(self._problems) == known:
            try:
                self._kind(**values)
            except ValueError as error:
                self._note(number, None, printable(str(error)))
        elif sum(cell != "" for cell in cells) == 1:
            del self._problems[known + 1 :]
            self._problems[known] += ' If the row is a note, begin it with "# ".'
        return values


def name_key(name: object) -> str:
    """Names that players would type alike are one name."""
    return "-".join(str(getattr(name, "name", name)).casefold().replace("_", " ").split())
