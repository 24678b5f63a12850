"""A file's cells, before anything is known of what they mean."""

from __future__ import annotations

import csv
import io
import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from playtable.errors import quoted
from playtable.files import NotText, decode_text

MOST_BYTES: Final = 20 << 20
MOST_ROWS: Final = 10_000
MOST_COLUMNS: Final = 500
ZIP: Final = b"PK\x03\x04"
OLD_OFFICE: Final = b"\xd0\xcf\x11\xe0"
"""How workbooks begin: xlsx and ods, and xls or anything with a password."""

_SEPARATORS: Final = ",;\t|"
_END: Final = "\0"
_INVISIBLE: Final = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a")) | {0xA0: " "}


class Unreadable(Exception):
    """The whole file is of no use. The message says why, and what to do."""


@dataclass(frozen=True)
class Spoilt:
    """A cell that holds no value, such as a failed formula."""

    cause: str


UNCALCULATED: Final = Spoilt(
    "its formula has never been worked out. Open the file in a spreadsheet, recalculate it and save it."
)
DATE: Final = Spoilt(
    "the spreadsheet has turned it into a date or time. Format it as text and type it again."
)
MERGED: Final = Spoilt("it is merged with the cell to its left. Unmerge them, and give each its value.")

Cell: TypeAlias = str | int | float | bool | Spoilt


@dataclass(frozen=True)
class Row:
    """A row that is not empty. Every column past its end reads as empty."""

    number: int
    """As a spreadsheet shows it."""
    cells: Sequence[Cell]
    """Up to the last that is not empty."""
    width: int
    """How many cells were written, with the empty ones at the end."""

    def at(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """One tab of a workbook, or one way of splitting a text file."""

    rows: Sequence[Row]
    """Those that are not empty."""
    tab: str | None = None
    separator: str | None = None
    problem: str | None = None
    """Why the rows stop short, which matters only if this is the grid that has the cards."""


def tidied(text: str) -> str:
    """Text without what copying and pasting adds unseen."""
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def grid_of(rows: Iterable[Sequence[Cell]], tab: str | None = None, separator: str | None = None) -> Grid:
    kept: list[Row] = []
    number, problem = 0, None
    try:
        for number, row in enumerate(rows, 1):
            cells = [tidied(cell) if isinstance(cell, str) else cell for cell in row]
            while cells and cells[-1] == "":
                cells.pop()
            if len(cells) > MOST_COLUMNS:
                problem = f"row {number} is over the limit of {MOST_COLUMNS} columns."
            elif cells and len(kept) > MOST_ROWS:
                problem = f"it is over the limit of {MOST_ROWS:,} rows."
            elif cells:
                kept.append(Row(number, cells, len(row)))
            if problem:
                break
    except csv.Error:
        problem = (
            f"row {number + 1} opens a quotation mark that is not closed "
            f"within {csv.field_size_limit():,} characters. Close it, or take it out."
        )
    return Grid(kept, tab, separator, problem)


def grids_of_text(data: bytes, encoding: str | None) -> list[Grid]:
    """The text split in each way that it might be meant. Only the header can tell which is right."""
    text = _decoded(data, encoding)
    separators = [mark for mark in _SEPARATORS if mark in text] or [","]
    return [grid_of(_split(text, mark), separator=mark) for mark in separators]


def _split(text: str, separator: str) -> Iterator[list[str]]:
    """Stray quotes are forgiven, as in a spreadsheet, but one left open would swallow the later rows."""
    lines = itertools.chain(io.StringIO(text, newline=""), ["\n", _END])
    for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
        if row == [_END]:
            return
        if row and row[-1].endswith(_END):
            raise csv.Error
        yield row


def _decoded(data: bytes, encoding: str | None) -> str:
    remedy = 'Save it as "CSV UTF-8", or name its encoding: Sheet(..., encoding="cp1252").'
    try:
        text = decode_text(data, encoding)
    except LookupError:
        raise Unreadable(f"there is no encoding {quoted(encoding)}. {remedy}") from None
    except NotText as error:
        cause = encoding or "UTF-8, as happens when a spreadsheet saves plain CSV in an old code page"
        raise Unreadable(f"line {error.line} is not {cause}. {remedy}") from None
    if "\0" in text:
        raise Unreadable("it is not text. Save it as CSV or xlsx.")
    return text
