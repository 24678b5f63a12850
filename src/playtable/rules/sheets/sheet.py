"""A spreadsheet that rules name as the source of their cards."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Final, Literal, TypeVar, overload

from playtable.errors import RulesError, UsageError, printable, quoted, suggest
from playtable.rules.sheets.addresses import Address, contents_at, is_address
from playtable.rules.sheets.fields import ROW_CLASSES, fields_of
from playtable.rules.sheets.grids import MOST_BYTES, OLD_OFFICE, ZIP, Unreadable, grids_of_text
from playtable.rules.sheets.reading import Reader
from playtable.rules.sheets.rows import Rows, linked

T = TypeVar("T")

SUFFIXES: Final = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")


class Sheet(Sequence[T]):
    """A CSV, TSV, xlsx, xls or ods file with a row for each card. Make it the default of an option.

        CARDS = Sheet("cards.csv", Card)

        class Market(Game):
            def __init__(self, cards: Sequence[Card] = CARDS) -> None: ...

    The file is read at every load, and `__init__` is given a tuple of cards.

    Args:
        file: Its path, from the folder of the Python file that names it, or its web address.
        kind: The class of a row. Its fields name the columns, and their annotations say what those hold.
            A field whose class is that of another sheet's rows, or of its own, holds a row's name.
        tab: Which tab of a workbook to read. By default, the one whose header fits.
        columns: The headings of fields that the sheet calls something else: `{"points": "VP"}`.
            None says that a field with a default has no column.
        decimal: The decimal mark, for a file whose numbers could all be read in two ways.
        encoding: For text other than UTF-8 or UTF-16, such as `"cp1252"`.

    Raises:
        UsageError: When it is read, if the file is missing, a cell does not fit its field, or it is
            unclear which tab, column or rows are meant.
    """

    def __init__(
        self,
        file: str | os.PathLike[str],
        kind: type[T],
        *,
        tab: str | None = None,
        columns: Mapping[str, str | None] | None = None,
        decimal: Literal[".", ","] | None = None,
        encoding: str | None = None,
    ) -> None:
        if not isinstance(kind, type):
            raise RulesError(f"A `Sheet` takes a file and the class of its rows, not {quoted(kind)}.")
        if decimal not in (None, ".", ","):
            raise RulesError(f'A sheet\'s `decimal` is "." or ",", not {quoted(decimal)}.')
        naming = sys._getframe(1)
        while naming.f_back is not None and naming.f_globals.get("__name__") == "typing":
            naming = naming.f_back  # As in `Sheet[Card](...)`.
        folder = os.path.dirname(os.path.realpath(naming.f_globals.get("__file__") or "notebook"))
        self.file = origin_of(os.fspath(file), folder)
        self._beside = naming.f_globals
        self.kind = kind
        ROW_CLASSES.add(kind)
        self._manner = (tab, tuple((columns or {}).items()), decimal, encoding)

    def __repr__(self) -> str:
        return self.file.name

    def __len__(self) -> int:
        return len(self._cards())

    def __iter__(self) -> Iterator[T]:
        return iter(self._cards())

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._cards()[index]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_beside": {}}

    def _cards(self) -> Rows[T]:
        """The rows as they are now, with references looked up in the sheets that the same modules name."""
        found: dict[Sheet[Any], Rows[Any]] = {self: self._read()}
        waiting: list[Sheet[Any]] = [self]
        for sheet in waiting:
            for kind in found[sheet].references.values():
                named = [*sheet._beside.values(), *vars(sys.modules.get(kind.__module__, sys)).values()]
                for other in named:
                    if isinstance(other, Sheet) and other.kind is kind and other not in found:
                        found[other] = other._read()
                        waiting.append(other)
                if not any(other.kind is kind for other in found):
                    raise RulesError(
                        f"{sheet} names rows of `{kind.__name__}`, whose `Sheet` is not in a global."
                    )
        rows: Rows[T] = linked(list(found.values()))[0]
        return rows

    def _read(self, file: Path | Address | None = None) -> Rows[T]:
        """The rows as they are now, in this sheet's file or in another like it. They are not yet linked."""
        file = file or self.file
        try:
            return _rows_in(contents_of_file(file), file, self.kind, *self._manner)  # type: ignore[arg-type]
        except Unreadable as problem:
            raise UsageError(f"{shown_path(file)}: {problem}") from None


def origin_of(name: str, folder: str = "") -> Path | Address:
    """Return the file or the address that the host's own rules or command line name."""
    if is_address(name):
        return Address(name)
    return Path(os.path.abspath(os.path.join(folder, os.path.expanduser(name))))


def is_sheet(name: str) -> bool:
    """Return whether a name is that of a spreadsheet, or an address, and not that of a game."""
    return is_address(name) or os.path.splitext(name)[1].lower() in SUFFIXES


def shown_path(file: Path | Address) -> str:
    """Return what messages call a file."""
    if isinstance(file, Address):
        return printable(file if len(file) <= 70 else f"{file[:45]}...{file[-22:]}")
    return printable(str(file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file))


def contents_of_file(file: Path | Address) -> bytes:
    """Return a sheet's bytes, or raise `Unreadable`."""
    if isinstance(file, Address):
        return contents_at(file)
    if file.suffix.lower() not in SUFFIXES:
        raise Unreadable("a sheet is a .csv, .tsv, .xlsx, .xls or .ods file. Save it as one of those.")
    try:
        if not file.is_file():
            nearby = [other.name for other in file.parent.glob("*") if other.suffix.lower() in SUFFIXES]
            raise Unreadable(
                "there is no such file." + (f" {printable(suggest(file.name, nearby))}" if nearby else "")
            )
        with file.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}.") from None
    if len(data) > MOST_BYTES:
        raise Unreadable(f"it is over the limit of {MOST_BYTES >> 20} MB.")
    return data


# Keyed on the contents, since a file's time and size can survive a quick edit.
@functools.lru_cache(maxsize=8)
def _rows_in(
    data: bytes,
    file: Path | Address,
    kind: type[T],
    tab: str | None,
    columns: tuple[tuple[str, str | None], ...],
    decimal: str | None,
    encoding: str | None,
) -> Rows[T]:
    fields = fields_of(kind)
    for name, heading in columns:
        if name not in fields:
            raise RulesError(
                f"`columns`: a {kind.__name__} has no field {quoted(name)}. {suggest(name, fields)}"
            )
        if heading is None and fields[name].is_required:
            raise RulesError(f"`columns`: `{kind.__name__}.{name}` has no default, so it needs a column.")
    if data.startswith((ZIP, OLD_OFFICE)):
        from playtable.rules.sheets.workbooks import grids_of_workbook

        grids = grids_of_workbook(data, tab)
    else:
        grids = grids_of_text(data, encoding)
    named = {name: name for name in fields} | dict(columns)
    headings = {name: heading for name, heading in named.items() if heading is not None}
    reader = Reader(shown_path(file), kind, fields, headings, decimal)
    return Rows.of(kind, reader.read(grids, tab), file, reader.places)
