"""Turning a file's grids into cards: choosing the tab, checking its header, fitting each row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from playtable.errors import UsageError, first_problems, printable, quoted, suggest
from playtable.rules.annotations import folded
from playtable.rules.boards.shapes import column_letters
from playtable.rules.fitting import Misfit
from playtable.rules.sheets.card_rows import CardRows
from playtable.rules.sheets.cells import (
    as_meant,
    decimal_mark_in,
    fitted,
    is_blank,
    is_numeric,
    key_of,
    when_blank,
)
from playtable.rules.sheets.fields import Field, references_of
from playtable.rules.sheets.grids import Grid, Row
from playtable.rules.sheets.headers import Header, HeaderFinder, Table
from playtable.rules.sheets.lookalikes import lookalike_of


def _letters(column: int) -> str:
    return column_letters(column).upper()


def _merit(tables: Sequence[Table]) -> int:
    return max((len(table.header.columns) for table in tables), default=0)


class Reader:
    """Reads the cards of one file.

    Args:
        file: What messages call the file.
        kind: The class of a row.
        fields: Its fields, by name.
        headings: The heading of each field that may have a column.
        decimal: The decimal mark, if the rules give one.
    """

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
        self._decimal = decimal
        self._problems: list[str] = []
        self._references = references_of(fields)
        self.places: list[dict[str, str]] = []
        """If cells name other rows: for each card, what messages call its row (under "") and those cells."""

    def read(self, grids: Sequence[Grid], tab: str | None) -> list[dict[str, Any]]:
        """Return the values for each card. A field that is left to its default is absent.

        Raises:
            UsageError: With up to ten mistakes, each with its row and column.
        """
        grid, tables = self._best_grid(self._on_tab(grids, tab))
        if grid.tab is not None and len(grids) > 1:
            self._where += f", tab {quoted(grid.tab)}"
        if grid.problem is not None:
            raise self._refusal(grid.problem)
        decimal = self._decimal or self._decimal_mark(grid, tables)
        sorted_rows = [CardRows(table, self._fields, decimal) for table in tables]
        tables = [Table(table.header, cards.rows) for table, cards in zip(tables, sorted_rows, strict=True)]
        for table in tables:
            self._check_header(table)
        self._raise_problems()
        for row, advice in (unclear for cards in sorted_rows for unclear in cards.unclear):
            self._note(row.number, None, advice)
        cards = [self._card(grid, table.header, row, decimal) for table in tables for row in table.rows]
        self._raise_problems()
        if not cards:
            raise self._refusal(f"there are no rows below the header in row {tables[0].header.number}.")
        return cards

    def _refusal(self, problem: str) -> UsageError:
        return UsageError(f"{self._where}: {problem}")

    def _note(self, row: int, column: str | None, problem: str) -> None:
        self._problems.append(f"{self._where}, row {row}{f', column {column}' if column else ''}: {problem}")

    def _raise_problems(self) -> None:
        if self._problems:
            raise UsageError(first_problems(self._problems))

    # The tab

    def _on_tab(self, grids: Sequence[Grid], tab: str | None) -> Sequence[Grid]:
        tabs = [grid.tab for grid in grids if grid.tab is not None]
        if tab is None or not tabs:
            return grids
        for fold in (str, folded):
            if wanted := [grid for grid in grids if fold(grid.tab or "") == fold(tab)]:
                return wanted
        raise self._refusal(f"there is no tab {quoted(tab)}. {printable(suggest(tab, tabs))}")

    def _best_grid(self, grids: Sequence[Grid]) -> tuple[Grid, list[Table]]:
        """The grid whose header names the most fields, unless another tab could hold the cards too."""
        finder = HeaderFinder(self._fields, self._headings)
        found = [(grid, finder.tables_in(grid)) for grid in grids if grid.rows]
        if not any(tables for _, tables in found):
            problem = next((grid.problem for grid in grids if grid.problem), None)
            lack = "no row names the columns" if found else "it is empty"
            raise self._refusal(
                problem or f"{lack}. It needs a header with {', '.join(self._headings.values())}."
            )
        best, tables = max(found, key=lambda each: _merit(each[1]))
        rivals = {
            grid.tab: _merit(others)
            for grid, others in found
            if grid.tab and grid is not best and others and self._could_be_cards(others[0], _merit(tables))
        }
        if best.tab is None or not rivals:
            return best, tables
        word = key_of(self._kind.__name__)
        is_plain = word in key_of(best.tab) and not any(word in key_of(title) for title in rivals)
        if is_plain and max(rivals.values()) < _merit(tables):
            return best, tables
        raise self._refusal(
            f"the tabs {' and '.join(map(quoted, [best.tab, *rivals]))} could each hold the cards. "
            f"Say which to read: Sheet(..., tab={quoted(best.tab)})."
        )

    def _could_be_cards(self, table: Table, best_merit: int) -> bool:
        """Whether a table has every field that a card needs, perhaps under other headings."""
        present = {
            name
            for name, heading in self._headings.items()
            if name in table.header.columns or lookalike_of(self._fields[name], heading, table) is not None
        }
        needed = {name for name in self._headings if self._fields[name].is_required}
        return bool(table.rows) and present >= needed and len(present) >= min(2, best_merit)

    # The header

    def _check_header(self, table: Table) -> None:
        header = table.header
        for name, heading in self._headings.items():
            field, columns = self._fields[name], header.columns.get(name, ())
            if len(columns) > 1:
                problem = (
                    f"{quoted(heading)} is also column {_letters(columns[0])}. Rename one of them, or name "
                    f'the one that is meant in full, with any group above it: columns={{"{name}": "..."}}.'
                )
                self._note(header.number, _letters(columns[1]), problem)
            elif columns:
                continue
            elif (column := lookalike_of(field, heading, table)) is not None:
                title = quoted(header.titles[column])
                problem = (
                    f"there is no column {quoted(heading)}, and {title} could be it. "
                    f'If it is, rename it or write Sheet(..., columns={{"{name}": {title}}}).'
                )
                if not field.is_required:
                    problem += f' If it is not, write columns={{"{name}": None}}.'
                self._note(header.number, _letters(column), problem)
            elif field.is_required:
                problem = (
                    f"there is no column {quoted(heading)}. Add one, or say what it is called: "
                    f'Sheet(..., columns={{"{name}": "..."}}).'
                )
                self._note(header.number, None, problem)

    # The cards

    def _decimal_mark(self, grid: Grid, tables: Sequence[Table]) -> str | None:
        numeric = {name for name, field in self._fields.items() if is_numeric(field.annotation)}
        written = {
            cell
            for table in tables
            for row in table.rows
            for name, cell in table.header.cells_of(row).items()
            if name in numeric
        }
        has_commas = any(isinstance(cell, str) and "," in cell for cell in written)
        # Where the comma separates cells, the point separates decimals.
        return decimal_mark_in(written) or ("." if grid.separator == "," and not has_commas else None)

    def _column(self, header: Header, name: str) -> str:
        return f"{_letters(header.columns[name][0])} ({self._headings[name]})"

    def _card(self, grid: Grid, header: Header, row: Row, decimal: str | None) -> dict[str, Any]:
        # A spreadsheet saves every row at one width, so a longer row was typed, with a separator in a cell.
        is_too_long = row.width > max(each.width for each in header.rows)
        if grid.separator is not None and is_too_long and row.at(len(header.titles)) != "":
            problem = (
                f"{quoted(row.cells[-1])} is under no heading. Give the column one, or if a cell in this row "
                f"holds {quoted(grid.separator)}, put that cell in quotes."
            )
            self._note(row.number, _letters(len(row.cells) - 1), problem)
            return {}
        known = len(self._problems)
        values: dict[str, Any] = {}
        for name, cell in header.cells_of(row).items():
            field = self._fields[name]
            try:
                # A dash is text for a field of text, but the name of no row.
                if not is_blank(cell, int if field.refers_to else field.annotation):
                    values[name] = fitted(as_meant(cell), field.annotation, decimal)
                elif field.is_required:
                    values[name] = when_blank(field.annotation, cell)
            except Misfit as problem:
                self._note(row.number, self._column(header, name), str(problem))
        if self._references:
            # The card cannot be made until the rows that it names are found.
            where = f"{self._where}, row {row.number}"
            named = (name for name in self._references if name in header.columns)
            self.places.append(
                {"": where} | {name: f"{where}, column {self._column(header, name)}" for name in named}
            )
        if len(self._problems) == known and not self._references:
            try:
                self._kind(**values)
            except ValueError as error:
                self._note(row.number, None, printable(str(error)))
        elif len(self._problems) > known and sum(cell != "" for cell in row.cells) == 1:
            del self._problems[known + 1 :]
            self._problems[known] += ' If the row is a note, begin it with "# ".'
        return values
