"""Variants that come from a sheet in the game's own folder."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath
from typing import Final

from playtable.bagel import limits
from playtable.bagel.document import Written
from playtable.bagel.problems import JsonPath, Problem, quoted
from playtable.bagel.runtime.kinds import ROW_NAME
from playtable.errors import UsageError
from playtable.rules.fitting import Misfit
from playtable.rules.sheets.bare import BareRow, read_bare
from playtable.rules.sheets.cells import decimal_mark_in, fits, fitted, is_blank
from playtable.rules.sheets.sheet import shown_path

KEYS: Final = ("sheet", "tab", "encoding", "text")
_MOST_SHEETS: Final = 20


def fill_in_sheets(root: Written, folder: Path | None) -> tuple[list[Path], list[Problem]]:
    """Replace each `variants` that names a sheet with its rows. Return the files, and the mistakes."""
    files: list[Path] = []
    problems, values, letters = [], 0, 0
    entities = root.get("entities")
    for definition in entities if isinstance(entities, list) else [entities]:
        if not isinstance(definition, Written):
            continue
        order = definition.get("variants")
        order = {"sheet": order} if isinstance(order, str) else order
        if not isinstance(order, dict) or "sheet" not in order:
            continue
        at = (*definition.at, "variants")
        try:
            if len(files) == _MOST_SHEETS:
                raise UsageError(f"a game may name at most {_MOST_SHEETS} sheets.")
            _check_keys(order)
            files.append(file := _within(folder, order["sheet"]))
            rows = read_bare(file, tab=order.get("tab"), encoding=order.get("encoding"))
            values += sum(len(row.cells) + 1 for row in rows)
            letters += sum(len(str(cell)) for row in rows for cell in row.cells.values())
            if values > limits.VALUES or letters > limits.FILE_BYTES:
                raise UsageError(
                    f"a game's sheets may hold at most {limits.VALUES:,} cells and 1 MB of text."
                )
            definition["variants"] = _variants(rows, "name" in definition, order.get("text", []), at, file)
            _name_for_rows(definition)
        except UsageError as error:
            advice = re.sub(r"--(tab|encoding) \"?([^\"\n]*?)\"?(?=\.?$)", r'"\1": "\2"', str(error))
            problems.append(Problem(at, advice))
    return files, problems


def _check_keys(order: Mapping[str, object]) -> None:
    for key, value in order.items():
        if key not in KEYS:
            raise UsageError(f"unknown key {quoted(key)}. The keys of a sheet are: {', '.join(KEYS)}.")
        words = value if key == "text" else [value]
        if not isinstance(words, list) or not all(isinstance(each, str) for each in words):
            raise UsageError(f"{quoted(key)} takes {'a list of properties' if key == 'text' else 'text'}.")


def _within(folder: Path | None, name: str) -> Path:
    """Return a sheet's file. The game may be a stranger's, so it can name nothing outside its folder."""
    path = PureWindowsPath(name)
    if folder is not None and not (path.anchor or ".." in path.parts or re.search("[:\0]", name)):
        file = folder.joinpath(*path.parts)
        if path.parts and Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder)):
            return file
    raise UsageError(
        f"{quoted(name)} is not a file in the game's own folder. Copy the sheet there, and give its name."
    )


def property_of(heading: str) -> str:
    """Return the property that a column fills: `victoryPoints` for "Victory Points (VP)"."""
    first, *rest = re.findall(r"[^\W_]+", re.sub(r"(?<=\w)\s*\(.*\)$", "", heading)) or [heading]
    first = first.lower() if first.isupper() else first[0].lower() + first[1:]
    return "".join([first, *(word.capitalize() for word in rest)])


def _variants(
    rows: Sequence[BareRow], is_named: bool, texts: Sequence[str], at: JsonPath, file: Path
) -> list[Written]:
    variants = [Written({"count": row.copies} if row.is_counted else {}, at) for row in rows]
    columns: dict[str, str] = {}
    for heading, column in rows[0].columns.items():
        cells = {place: row.cells[heading] for place, row in enumerate(rows) if heading in row.cells}
        name = "title" if heading == "name" and is_named else property_of(heading)
        if cells and columns.setdefault(name, column) != column:
            raise UsageError(
                f"{shown_path(file)}: columns {columns[name]} and {column} are both {quoted(name)}. "
                "Rename one."
            )
        is_words = heading == "name" or name in texts
        is_numeric = not is_words and 2 * sum(fits(cell, float) for cell in cells.values()) > len(cells)
        decimal = decimal_mark_in(cells.values()) if is_numeric else None
        for place, cell in cells.items():
            if is_numeric and is_blank(cell, float):
                continue
            try:
                variants[place][name] = _number(cell, decimal) if is_numeric else cell
            except Misfit as problem:
                raise UsageError(
                    f"{shown_path(file)}, row {rows[place].number}, column {column}: "
                    f"{str(problem).partition(' Write it')[0]} Change it, or read the column as text: "
                    f'{{"sheet": ..., "text": [{quoted(name)}]}}.'
                ) from None
    return variants


def _name_for_rows(definition: Written) -> None:
    """Have each named row written by its name alone, and shown with all its columns."""
    state = definition.get("state")
    for variant in definition["variants"]:
        if isinstance(name := variant.get("title", variant.get("name")), str):
            columns = [key for key in variant if key not in ("name", "title", "count", "notes", "id")]
            if "displayProperties" not in definition:
                variant["displayProperties"] = [*columns, *(state if isinstance(state, dict) else ())]
            variant[ROW_NAME] = name


def _number(cell: object, decimal: str | None) -> float:
    number: float = fitted(cell, float, decimal)
    if abs(number) >= limits.NUMBER:
        raise Misfit(f"{quoted(cell)} is too large.")
    return int(number) if number.is_integer() else number
