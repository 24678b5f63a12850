"""The cells of a workbook: xlsx through openpyxl, and ods and xls through calamine."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, Final, NamedTuple
from xml.etree import ElementTree

from playtable.rules.annotations import folded
from playtable.rules.sheets.grids import (
    DATE,
    MERGED,
    MOST_COLUMNS,
    MOST_ROWS,
    OLD_OFFICE,
    UNCALCULATED,
    Cell,
    Grid,
    Unreadable,
    grid_of,
)

MOST_UNPACKED: Final = 20 << 20

_LAST_ROW: Final = 1 << 20
_PICTURES: Final = ("xl/media/", "Pictures/", "Thumbnails/")
_PASSWORD: Final = "it has a password. Save a copy without one."

_MERGE: Final = re.compile(rb'<(?:\w+:)?mergeCell\s+ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_FORMULA: Final = re.compile(rb"<(?:\w+:)?f[ >/]")
_ZERO_RESULT: Final = re.compile(rb"(?<=</f>)<v>0</v>")
_ESCAPE: Final = re.compile(r"_x(00[01][0-9A-F])_")
_STRICT_NAMESPACE: Final = re.compile(rb"http://purl\.oclc\.org/ooxml/(spreadsheetml|officeDocument)/")

_TABLE: Final = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE: Final = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_CALC_VALUE_TYPE: Final = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


class _Merge(NamedTuple):
    """The rows and columns of a merged cell, from 0 and with both ends included."""

    top: int
    left: int
    bottom: int
    right: int


def grids_of_workbook(data: bytes, wanted: str | None) -> list[Grid]:
    """Return a grid for every visible tab, and for the wanted one even if it is hidden."""
    try:
        if data.startswith(OLD_OFFICE):
            return _calamine_grids(data, wanted, {})
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            listed = [part for part in archive.infolist() if not part.filename.startswith(_PICTURES)]
            if sum(part.file_size for part in listed) > MOST_UNPACKED:
                raise Unreadable(f"its cells are over the limit of {MOST_UNPACKED >> 20} MB once unpacked.")
            parts = {part.filename: archive.read(part) for part in listed}
        if "content.xml" not in parts:
            return _xlsx_grids(parts, wanted)
        if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
            raise Unreadable(_PASSWORD)
        tables = ElementTree.fromstring(parts["content.xml"]).iter(f"{_TABLE}table")
        return _calamine_grids(data, wanted, {tab.get(f"{_TABLE}name"): _ods_marks(tab) for tab in tables})
    except Unreadable:
        raise
    except Exception:  # A damaged file can fail anywhere in the archive, its XML or the library.
        raise Unreadable("it is damaged, or is not a workbook. Save it again as xlsx or CSV.") from None


def _is_read(title: str, is_visible: bool, wanted: str | None) -> bool:
    return is_visible or folded(title) == folded(wanted or "")


def _value(value: Any) -> Cell:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return DATE
    if isinstance(value, str):
        return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), value)
    return "" if value is None else value


def _unmerged(rows: Iterable[list[Cell]], merges: Iterable[_Merge]) -> Iterator[list[Cell]]:
    """A cell that is merged downward holds for each of its rows. What it covers to its right is `MERGED`."""
    starting: dict[int, list[_Merge]] = {}
    for merge in merges:
        starting.setdefault(merge.top, []).append(merge)
    carried: list[tuple[_Merge, Cell]] = []
    for number, cells in enumerate(rows):
        carried = [(merge, value) for merge, value in carried if number <= merge.bottom]
        carried += [
            (merge, cells[merge.left])
            for merge in starting.get(number, ())
            if merge.left < len(cells) and cells[merge.left] != ""
        ]
        if any(cell != "" for cell in cells):
            for merge, value in carried:
                right = max(merge.left, min(merge.right, MOST_COLUMNS - 1))
                cells += [""] * (right + 1 - len(cells))
                cells[merge.left : right + 1] = [value, *[MERGED] * (right - merge.left)]
        yield cells


# xlsx


def _xlsx_grids(parts: dict[str, bytes], wanted: str | None) -> list[Grid]:
    import openpyxl

    data = _essentials(parts)
    # The library warns of each feature that it would lose if it were to write the file.
    with warnings.catch_warnings(action="ignore"):
        values, formulas = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
            for only in (True, False)
        )
        return [
            grid_of(_xlsx_rows(tab, formulas[tab.title]), tab.title)
            for tab in values.worksheets
            if _is_read(tab.title, tab.sheet_state == "visible", wanted)
        ]


def _essentials(parts: dict[str, bytes]) -> bytes:
    """The workbook with only its values, number formats and merges.

    openpyxl validates every fill, filter and property, and refuses many that Excel accepts.
    """
    # A program that cannot work formulas out saves 0 for each, and asks for a calculation on opening.
    is_uncalculated = re.search(rb'fullCalcOnLoad="(1|true)"', parts.get("xl/workbook.xml", b""))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            part = _STRICT_NAMESPACE.sub(rb"http://schemas.openxmlformats.org/\1/2006/", part)
            if name == "xl/styles.xml":
                part = _with_only(part, b"numFmts", b"cellXfs")
            elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                part = _with_only(part, b"sheetData", b"mergeCells")
                part = _ZERO_RESULT.sub(b"", part) if is_uncalculated else part
            if not name.startswith("docProps/"):
                archive.writestr(name, part)
    return packed.getvalue()


def _with_only(document: bytes, *children: bytes) -> bytes:
    """An XML document with only these children of its root."""
    root = re.search(rb"<((\w+:)?\w+)[^>]*(?<!/)>", document)
    if root is None:
        return document
    kept = [document[: root.end()]]
    for child in children:
        tag = (root[2] or b"") + child
        if (end := document.find(b"</%b>" % tag)) >= 0:
            kept += [document[document.find(b"<" + tag) : end], b"</%b>" % tag]
    return b"".join([*kept, b"</%b>" % root[1]])


def _xlsx_rows(tab: Any, written: Any) -> Iterator[list[Cell]]:
    """`tab` has the saved values, and `written` the formulas."""
    from openpyxl.utils import range_boundaries

    # Reading row by row keeps memory bounded, but then the library does not tell of merged cells.
    with tab._get_source() as source:
        text = source.read()
    corners: list[Any] = [range_boundaries(found.decode()) for found in _MERGE.findall(text)[:MOST_ROWS]]
    formulas = written.iter_rows() if _FORMULA.search(text) else None

    def cells_of(row: Any) -> list[Cell]:
        cells = [_value(cell.value) for cell in row[: 2 * MOST_COLUMNS]]
        for place, cell in enumerate(next(formulas)[: len(cells)] if formulas else ()):
            # A formula that gives empty text has the type "str".
            if cell.data_type == "f" and row[place].value is None and row[place].data_type != "str":
                cells[place] = UNCALCULATED
        return cells

    return _unmerged(
        (cells_of(row) for _, row in zip(range(_LAST_ROW), tab.iter_rows(), strict=False)),
        [_Merge(top - 1, left - 1, bottom - 1, right - 1) for left, top, right, bottom in corners],
    )


# ods and xls


class _Marks(NamedTuple):
    """What calamine gives as empty cells in an ods tab."""

    merges: list[_Merge]
    spoilt: dict[tuple[int, int], Cell]


def _calamine_grids(data: bytes, wanted: str | None, marks: dict[str | None, _Marks]) -> list[Grid]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable(_PASSWORD) from None
    return [
        grid_of(_calamine_rows(book, tab.name, marks.get(tab.name)), tab.name)
        for tab in book.sheets_metadata
        if tab.typ == SheetTypeEnum.WorkSheet
        and _is_read(tab.name, tab.visible == SheetVisibleEnum.Visible, wanted)
    ]


def _calamine_rows(book: Any, title: str, marks: _Marks | None) -> Iterator[list[Cell]]:
    from python_calamine import CellError

    tab = book.get_sheet_by_name(title, load_merged_cells=marks is None)
    merges, spoilt = marks or ([_Merge(*first, *last) for first, last in tab.merged_cell_ranges], {})
    rows = [
        [_value(cell.value if isinstance(cell, CellError) else cell) for cell in row]
        for row in tab.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    for (number, column), cell in spoilt.items():
        rows += [[] for _ in range(number + 1 - len(rows))]
        rows[number] += [""] * (column + 1 - len(rows[number]))
        rows[number][column] = cell
    return _unmerged(rows, merges)


def _ods_marks(tab: ElementTree.Element) -> _Marks:
    """Find the merged cells and the formulas without values, and refuse a tab that would unfold hugely."""
    marks, top = _Marks([], {}), 0
    for row in tab.iter(f"{_TABLE}table-row"):
        height, left = int(row.get(f"{_TABLE}number-rows-repeated", 1)), 0
        for cell in row:
            width = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            has_formula, has_value = f"{_TABLE}formula" in cell.attrib, _VALUE_TYPE in cell.attrib
            if (has_formula or has_value) and (top + height > 2 * MOST_ROWS or left + width > MOST_COLUMNS):
                raise Unreadable(f"it is over the limit of {MOST_ROWS:,} rows or {MOST_COLUMNS} columns.")
            down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if down > 1 or across > 1:
                marks.merges.append(_Merge(top, left, top + down - 1, left + across - 1))
            # A formula that gives empty text has no value either, but it has a paragraph.
            if cell.get(_CALC_VALUE_TYPE) == "error" or (has_formula and not has_value and len(cell) == 0):
                shown = "".join(cell.itertext()).strip() or UNCALCULATED
                marks.spoilt.update({(top + y, left + x): shown for y in range(height) for x in range(width)})
            left += width
        top += height
    return marks
