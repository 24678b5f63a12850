"""The cells of an xlsx workbook."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, Final

from playtable.rules.sheets.grids import MOST_COLUMNS, MOST_ROWS, Cell, Grid, Spoilt, Unreadable, grid_of

MOST_UNPACKED: Final = 20 << 20

_LAST_ROW: Final = 1 << 20
_MERGE: Final = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_FORMULA: Final = re.compile(rb"<(?:\w+:)?f[ >/]")
_ESCAPE: Final = re.compile(r"_x(00[01][0-9A-F])_")
_UNCALCULATED: Final = Spoilt(
    "its formula has never been worked out. Open the file in a spreadsheet and save it."
)
_DATE: Final = Spoilt(
    "the spreadsheet has turned it into a date or time. Format it as text and type it again."
)


def grids_of_workbook(data: bytes, wanted: str | None) -> list[Grid]:
    """Every visible tab, and the wanted one even if it is hidden."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
        if any(part.filename == "content.xml" for part in parts):
            raise Unreadable("it is in OpenDocument format. Save it as xlsx or CSV.")
        if sum(part.file_size for part in parts) > MOST_UNPACKED:
            raise Unreadable(f"its cells are over the limit of {MOST_UNPACKED >> 20} MB once unpacked.")
        # The library warns of each feature that it would lose if it were to write the file.
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
                for only in (True, False)
            )
            return [
                grid_of(_rows(tab, formulas[tab.title]), tab.title)
                for tab in values.worksheets
                if tab.sheet_state == "visible" or tab.title.casefold() == (wanted or "").casefold()
            ]
    except Unreadable:
        raise
    except Exception:  # A damaged file can fail anywhere in the archive, its XML or the library.
        raise Unreadable("it is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.") from None


def _rows(tab: Any, written: Any) -> Iterator[list[Cell]]:
    from openpyxl.utils import range_boundaries

    # Reading row by row keeps memory bounded, but then the library does not tell of merged cells.
    with tab._get_source() as source:
        text = source.read()
    merges: dict[int, list[tuple[int, int]]] = {}
    for reference in _MERGE.findall(text)[:MOST_ROWS]:
        left, top, _, bottom = range_boundaries(reference.decode())
        assert left is not None and top is not None and bottom is not None
        merges.setdefault(top, []).append((left - 1, bottom))
    for each in (tab, written):
        each.reset_dimensions()  # The size that a file states is often wrong.
    formulas = written.iter_rows() if _FORMULA.search(text) else None
    carried: dict[int, tuple[Cell, int]] = {}
    for number, row in zip(range(1, _LAST_ROW + 1), tab.iter_rows(), strict=False):
        cells = [_value(cell) for cell in row[: 2 * MOST_COLUMNS]]
        for place, cell in enumerate(next(formulas)[: len(cells)] if formulas else ()):
            # A formula that gives empty text has the type "str".
            if cell.data_type == "f" and row[place].value is None and row[place].data_type != "str":
                cells[place] = _UNCALCULATED
        if any(cell != "" for cell in cells):
            for place, (value, bottom) in carried.items():
                if number <= bottom:
                    cells += [""] * (place + 1 - len(cells))
                    cells[place] = value
        carried |= {
            place: (cells[place], bottom) for place, bottom in merges.get(number, ()) if place < len(cells)
        }
        yield cells


def _value(cell: Any) -> Cell:
    value = cell.value
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return _DATE
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    return "" if value is None else value
