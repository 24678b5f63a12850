"""A file's cells, before anything is known of what they mean."""

from __future__ import annotations

import codecs
import csv
import io
import itertools
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

MOST_BYTES: Final = 20 << 20
MOST_ROWS: Final = 10_000
MOST_COLUMNS: Final = 500

_SEPARATORS: Final = ",;\t|"
_END: Final = "\0"
_INVISIBLE: Final = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\u00ad\x1a")) | {0xA0: " "}
_NOT_WESTERN: Final = r"[^\x00-\x7f\u2013\u2014\u2022\u2026]{4}"
"""Other alphabets read as Windows-1252 give runs of accented letters that no Western word has."""


class Unreadable(Exception):
    """The whole file is of no use. The message says why, and what to do."""


@dataclass(frozen=True)
class Spoilt:
    """A cell that holds no value, such as a failed formula."""

    cause: str


Cell: TypeAlias = str | int | float | bool | Spoilt


@dataclass(frozen=True)
class Grid:
    rows: Sequence[tuple[int, Sequence[Cell]]]
    """Those that are not empty, each with the number that a spreadsheet shows beside it."""
    tab: str | None = None
    separator: str | None = None
    problem: str | None = None
    """Why the rows stop short, which matters only if this is the grid that has the cards."""


def tidied(text: str) -> str:
    """Text without what copying and pasting adds unseen."""
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def grid_of(rows: Iterable[Sequence[Cell]], tab: str | None = None, separator: str | None = None) -> Grid:
    kept: list[tuple[int, Sequence[Cell]]] = []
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
                kept.append((number, cells))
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
    remedy = 'Save it as "CSV UTF-8", or name its encoding: Sheet(..., encoding="cp1251").'
    try:
        text = data.decode(encoding or json.detect_encoding(data))
    except LookupError:
        raise Unreadable(f'there is no encoding "{encoding}". {remedy}') from None
    except UnicodeError:
        text = data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
        if encoding or "\ufffd" in text or re.search(_NOT_WESTERN, text):
            expected = encoding or "UTF-8, UTF-16 or Windows-1252"
            raise Unreadable(f"its text is not {expected}. {remedy}") from None
    if "\0" in text:
        raise Unreadable("it is not text. Save it as CSV or xlsx.")
    return text
