"""Reading a sheet that has no class of rows, so that its columns must be inferred."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final
from urllib.parse import parse_qsl, urlencode

from playtable.errors import UsageError, first_problems, printable, quoted, suggest
from playtable.rules.annotations import folded
from playtable.rules.boards.shapes import column_letters
from playtable.rules.fitting import Misfit
from playtable.rules.sheets.addresses import Address
from playtable.rules.sheets.card_rows import CardRows
from playtable.rules.sheets.cells import as_meant, fits, fitted, is_blank
from playtable.rules.sheets.fields import Field
from playtable.rules.sheets.grids import OLD_OFFICE, ZIP, Cell, Grid, Row, Unreadable, grids_of_text
from playtable.rules.sheets.headers import Header, Table
from playtable.rules.sheets.roles import COPIES, NAMES, ROLES, heading_key
from playtable.rules.sheets.sheet import contents_of_file, shown_path

MOST_COPIES: Final = 10_000

_USUAL: Final = frozenset(
    {*COPIES, *(heading for headings in ROLES.values() for heading in headings), "rank"}
)
_HEADER_WITHIN: Final = 100


@dataclass(frozen=True)
class BareRow:
    """One card of a bare sheet."""

    number: int
    """As a spreadsheet shows it."""
    cells: Mapping[str, str | bool]
    """Its cells that are not empty, by heading. A card's name is under `name`."""
    copies: int
    columns: Mapping[str, str]
    """What a message calls each heading's column, such as `C (Cost)`."""
    is_counted: bool
    """Whether it gives its number of copies."""


def title_of(file: Path | Address) -> str:
    """Return what a bare sheet's deck is called."""
    words = " ".join(re.sub("[-_]", " ", file.stem).split())
    return words[:1].upper() + words[1:]


def join_reference(file: Path | Address, tab: str | None, encoding: str | None) -> str:
    """Return one text for a sheet and how to read it, such as `cards.xlsx::tab=Events`."""
    manner = urlencode({name: value for name, value in (("tab", tab), ("encoding", encoding)) if value})
    return f"{file}::{manner}" if manner else str(file)


def split_reference(reference: str) -> tuple[str, dict[str, str]]:
    """Return the sheet in such a text, and the arguments for `read_bare`."""
    found = re.fullmatch(r"(.*)::((?:&?(?:tab|encoding)=[^&:]*)+)", reference, re.DOTALL)
    return (found[1], dict(parse_qsl(found[2]))) if found else (reference, {})


def read_bare(file: Path | Address, *, tab: str | None = None, encoding: str | None = None) -> list[BareRow]:
    """Read a sheet's cards as text, leaving out titles, notes and totals.

    Args:
        file: A CSV, TSV, xlsx, xls or ods file.
        tab: Which tab of a workbook. By default, the one that looks like cards.
        encoding: For text other than UTF-8 or UTF-16.

    Raises:
        UsageError: If it cannot be read, it is unclear which tab is meant, or a cell is spoilt.
    """
    where = shown_path(file)
    try:
        grids = _grids(file, tab, encoding)
        grid, header = _best(grids, tab)
    except Unreadable as problem:
        advice = str(problem).replace('Sheet(..., encoding="cp1252")', "--encoding cp1252")
        raise UsageError(f"{where}: {advice}") from None
    where += f", tab {quoted(grid.tab)}" if grid.tab is not None and len(grids) > 1 else ""
    rows, problems = _cards(grid, header)
    if problems:
        raise UsageError(first_problems([f"{where}, {problem}" for problem in problems]))
    if not rows:
        raise UsageError(f"{where}: there are no rows below the header in row {header.number}.")
    return rows


def place_in_sheet(file: Path | Address, name: str, text: str) -> str | None:
    """Return where a text stands in the row of the card with that name, as `cards.csv, row 4, column C`."""
    try:
        grids = _grids(file, None, None)
    except Unreadable:
        return None
    for grid in grids:
        for row in grid.rows:
            found = [at for at, cell in enumerate(row.cells) if text in str(cell)]
            if found and (not name or name in row.cells):
                tab = f", tab {quoted(grid.tab)}" if grid.tab and len(grids) > 1 else ""
                header = _header_of(grid)
                column = _called(found[0], str(header.at(found[0])) if header else "")
                return f"{shown_path(file)}{tab}, row {row.number}, column {column}"
    return None


def _called(column: int, title: str) -> str:
    return column_letters(column).upper() + (f" ({printable(title)})" if title else "")


def _grids(file: Path | Address, tab: str | None, encoding: str | None) -> list[Grid]:
    data = contents_of_file(file)
    if not data.startswith((ZIP, OLD_OFFICE)):
        return grids_of_text(data, encoding)
    from playtable.rules.sheets.workbooks import grids_of_workbook

    return grids_of_workbook(data, tab)


def _usual_headings(row: Row) -> int:
    return len({heading_key(cell) for cell in row.cells if isinstance(cell, str)}.intersection(_USUAL))


def _filled(row: Row) -> int:
    return sum(cell != "" for cell in row.cells)


def _header_of(grid: Grid) -> Row | None:
    """Return the first row that has usual headings or is nearly as full as any. A title is neither."""
    rows = [row for row in grid.rows[:_HEADER_WITHIN] if not re.match(r"# |//", str(row.cells[0]))]
    widest = max(map(_filled, rows), default=0)
    full = [row for row in rows if _filled(row) > widest / 2]
    usual = [row for row in rows if _usual_headings(row) >= 2] or [
        row for row in full[:3] if _usual_headings(row)
    ]
    return next(iter(usual or full), None)


def _best(grids: Sequence[Grid], tab: str | None) -> tuple[Grid, Row]:
    tabs = [grid.tab for grid in grids if grid.tab is not None]
    if tab is not None and tabs:
        grids = [grid for grid in grids if grid.tab == tab] or [
            grid for grid in grids if folded(grid.tab or "") == folded(tab)
        ]
        if not grids:
            raise Unreadable(f"there is no tab {quoted(tab)}. {printable(suggest(tab, tabs))}")
    found = [(grid, header) for grid in grids if (header := _header_of(grid))]
    if not found:
        raise Unreadable(next((grid.problem for grid in grids if grid.problem), "it is empty."))
    likely = [each for each in found if _usual_headings(each[1])] or found
    if tabs and len(likely) > 1:
        names = [quoted(grid.tab) for grid, _ in likely]
        raise Unreadable(
            f"the tabs {' and '.join(names)} could each hold the cards. Say which: --tab {names[0]}"
        )
    grid, header = max(likely, key=lambda each: (_usual_headings(each[1]), _fit(*each), _filled(each[1])))
    if grid.problem:
        raise Unreadable(grid.problem)
    return grid, header


def _fit(grid: Grid, header: Row) -> int:
    """Count the rows that a separator splits as it does the header."""
    return sum(row.width == header.width > 1 for row in grid.rows)


def _columns(header: Row, body: Sequence[Row]) -> dict[str, int]:
    """Return each heading's column. A tally off to the side is left out, and a repeated heading numbered."""
    columns: dict[str, int] = {}
    is_aside = False
    for column, cell in enumerate(header.cells):
        heading, filled = " ".join(_text(cell).split()), sum(row.at(column) != "" for row in body)
        is_aside |= bool(columns) and not heading and not filled
        is_new = heading_key(heading) in _USUAL and heading not in columns
        if heading and not (is_aside and filled <= len(body) / 2 and not is_new):
            columns[f"{heading} {column_letters(column).upper()}" if heading in columns else heading] = column
    keys = {heading_key(heading): heading for heading in reversed(columns)}
    named = next((keys[key] for key in NAMES if key in keys), None)
    if named is None:
        # In any language, a name is the first column of short words that seldom repeat.
        for heading, column in columns.items():
            cells = [row.at(column) for row in body]
            are_words = all(
                isinstance(cell, str) and len(cell) <= 40 and not fits(cell, float) for cell in cells
            )
            is_free = len(columns) > 1 or all(len(str(cell).split()) <= 3 for cell in cells)
            if (
                are_words
                and is_free
                and len(set(cells)) > len(cells) * 0.6
                and heading_key(heading) not in _USUAL
            ):
                named = heading
                break
    return {"name" if heading == named else heading: column for heading, column in columns.items()}


def _field(name: str, cells: Sequence[Cell]) -> Field:
    numbers, filled = sum(fits(cell, float) for cell in cells), sum(cell != "" for cell in cells)
    is_number = name != "name" and numbers > filled / 2
    is_required = name == "name" or (is_number and filled > len(cells) / 2)
    return Field(name, float if is_number else str, inspect.Parameter.empty if is_required else "")


def _text(cell: object) -> str:
    return f"{cell:.10g}" if isinstance(cell, float) else str(cell) if isinstance(cell, str | int) else ""


def _is_of_units(row: Row, below: Sequence[Row]) -> bool:
    """Return whether all that a row has is a short word or sign over some columns of numbers."""
    filled = [column for column, cell in enumerate(row.cells) if cell != ""]
    return 0 not in filled and all(
        len(_text(row.at(column))) <= 8
        and not fits(row.at(column), float)
        and 2 * sum(fits(other.at(column), float) for other in below) > len(below)
        for column in filled
    )


def _cards(grid: Grid, top: Row) -> tuple[list[BareRow], list[str]]:
    """Return the cards, and the mistakes in them."""
    body = [row for row in grid.rows if row.number > top.number and row.cells != top.cells]
    body = body[1:] if body and _is_of_units(body[0], body[1:]) else body
    columns = _columns(top, body)
    header = Header([top], list(map(_text, top.cells)), {name: [at] for name, at in columns.items()})
    fields = {name: _field(name, [row.at(at) for row in body]) for name, at in columns.items()}
    found = CardRows(Table(header, body), fields, None)
    problems = [f"row {row.number}: {advice}" for row, advice in found.unclear]
    called = {name: _called(at, header.titles[at]) for name, at in columns.items()}
    counted = next((name for key in COPIES for name in columns if heading_key(name) == key), None)
    rows = []
    for row in found.rows:
        if grid.separator is not None and row.width > top.width and len(row.cells) > len(top.cells):
            problems.append(
                f"row {row.number}, column {_called(len(row.cells) - 1, '')}: {quoted(row.cells[-1])} "
                f"is under no heading. If a cell holds {quoted(grid.separator)}, put that cell in quotes."
            )
        elif _filled(row) == 1 and len(columns) > 2 and counted and fields[counted].is_required:
            problems.append(
                f"row {row.number}: it could be a card or a caption. "
                'Give it a number of copies, or begin it with "//".'
            )
        cells: dict[str, str | bool] = {}
        copies = 1
        for name, cell in header.cells_of(row).items():
            try:
                if name == counted:
                    copies = _copies(cell)
                elif name != "name" and (isinstance(cell, bool) or cell in ("TRUE", "FALSE")):
                    cells[name] = cell in (True, "TRUE")
                elif (text := _text(as_meant(cell))).strip("-\u2013\u2014"):
                    cells[name] = text
            except Misfit as problem:
                problems.append(f"row {row.number}, column {called[name]}: {problem}")
        rows.append(
            BareRow(row.number, cells, copies, called, bool(counted) and row.at(columns[counted or ""]) != "")
        )
    return rows, problems


def _copies(cell: Cell) -> int:
    if is_blank(cell, int):
        return 1 if cell == "" else 0
    meant = as_meant(cell)
    copies: int = fitted(meant.strip("xX\u00d7 ") or meant if isinstance(meant, str) else meant, int)
    if not 0 <= copies <= MOST_COPIES:
        raise Misfit(f"a card has from 0 to {MOST_COPIES:,} copies, not {quoted(cell)}.")
    return copies
