"""Finding the unused column that could be a field under another heading.

A field with a default needs no column, so a renamed column would quietly give every card the default.
"""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from typing import Final

from playtable.rules.sheets.cells import as_meant, fits, fitted, is_blank, is_free_text, key_of
from playtable.rules.sheets.fields import Field
from playtable.rules.sheets.grids import Cell
from playtable.rules.sheets.headers import Table

_ROWS_EXAMINED: Final = 500
_SERIALS: Final = frozenset(("#", "no", "nr", "num", "number", "id", "index", "row"))
_COPIES: Final = frozenset(("count", "copies", "quantity", "qty"))
_ASIDES: Final = _SERIALS | _COPIES | {
    *("note", "notes", "comment", "comments", "todo", "status", "done", "printed", "version", "total"),
    *("art", "artist", "image", "picture", "icon", "icons", "flavor", "flavour"),
}  # fmt: skip
"""Words of headings that are about making the cards, and so stand for no field of another name."""
_DECORATION: Final = frozenset(("flavor", "flavour", "art", "artist", "image", "file"))
_SYNONYMS: Final = (
    {"name", "title", "card"},
    {"text", "effect", "ability", "description", "rule", "rules", "power"},
    {"kind", "type", "category", "class"},
    {"tags", "keywords", "traits"},
    {"colour", "color", "suit"},
    {*_COPIES, "#", "amount", "number"},
)
_FILE_NAME: Final = re.compile(r".*\.(?:png|jpe?g|svg|gif|webp|pdf)|https?://\S+", re.IGNORECASE)


def lookalike_of(field: Field, heading: str, table: Table) -> int | None:
    """Return an unused column that could hold a field, or None. One whose heading is like it comes first.

    Numbers, truths and choices are recognised by their cells. Any cell is text, so that goes by the heading.
    """
    header, rows = table.header, table.rows[:_ROWS_EXAMINED]
    used = {column for columns in header.columns.values() for column in columns}
    unlike = []
    is_beside = False
    for column, title in enumerate(header.titles):
        is_beside |= column > max(used) and not title and all(row.at(column) == "" for row in rows)
        cells = [row.at(column) for row in rows if not is_blank(row.at(column), field.annotation)]
        if column in used or not title or not cells:
            continue
        fitting = [cell for cell in cells if fits(cell, field.annotation)]
        if all(fitted(as_meant(cell), field.annotation) == field.default for cell in fitting):
            continue
        if _is_like(title, heading) or _is_like(title, field.name):
            if 2 * len(fitting) >= len(cells) and not _is_other_art(title, heading, cells):
                return column
        elif not (is_beside or is_free_text(field.annotation) or _ASIDES & set(_words(title))):
            unlike += [column] * (len(fitting) > 0.8 * len(cells))
    return unlike[0] if unlike else None


def is_serial_number(title: str) -> bool:
    """Whether a heading is that of a column which numbers the rows."""
    return bool(_SERIALS & set(_words(title)))


def _words(text: str) -> list[str]:
    return [key_of(word) for word in re.findall(r"[^\W_]+|#", text)]


def _is_like(title: str, heading: str) -> bool:
    """Whether one is the other misspelt, abbreviated, with more words, or in other words."""
    if _DECORATION & (set(_words(title)) - set(_words(heading))) and key_of(heading) in ("text", "name"):
        return False
    for one, other in ((title, heading), (heading, title)):
        words, others = _words(one), _words(other)
        if words and set(words) <= set(others):
            return True
        if len(words) > 1 and "".join(word[:1] for word in words) == key_of(other):
            return True
    if any(key_of(heading) in group and group & set(_words(title)) for group in _SYNONYMS):
        return True
    return difflib.SequenceMatcher(None, key_of(title), key_of(heading)).ratio() >= 0.75


def _is_other_art(title: str, heading: str, cells: Sequence[Cell]) -> bool:
    """Whether a column holds pictures, where the field's own heading does not say that it does."""
    is_art = all(isinstance(cell, str) and _FILE_NAME.fullmatch(cell) for cell in cells)
    return is_art and not _ASIDES & set(_words(heading))
