"""A report's data as one long table, for spreadsheets and data frames."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

COLUMNS: Final = ("section", "group", "item", "measure", "value", "low", "high")

_LABELS: Final = (
    "kind",
    "topic",
    "family",
    "board",
    "move",
    "argument",
    "outcome",
    "cause",
    "where",
    "name",
    "against",
    "subject",
)
_LAST_LABELS: Final = ("bot", "version", "progress")
"""These keys and those above say which thing a row is about."""
_FORMULA: Final = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=\s)""")
"""Where one could begin. A spreadsheet that expects semicolons or tabs splits a cell at those."""


def csv_of(data: Mapping[str, Any], parts: Mapping[str, Mapping[str, Any]] | None = None) -> str:
    """Return a report's JSON as CSV, with a row for each figure. The name of each part begins its groups."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    for part, figures in {"": data, **(parts or {})}.items():
        for key, value in figures.items():
            is_section = isinstance(value, dict | list) and not _is_estimate(value) and key != "options"
            rows = _rows(key, [], "", value) if is_section else _rows("summary", [], key, value)
            for section, group, *rest in rows:
                grouped = " / ".join(filter(None, [part, str(group)]))
                writer.writerow(map(_inert, [section, grouped, *rest]))
    return text.getvalue()


def _is_estimate(value: object) -> bool:
    return isinstance(value, dict) and tuple(value) == ("value", "low", "high")


def _rows(section: str, names: list[str], measure: str, value: Any) -> Iterator[Sequence[object]]:
    if _is_estimate(value):
        yield section, " / ".join(names[:-1]), "".join(names[-1:]), measure, *value.values()
    elif measure in ("options", "subjects", "members", "record"):
        # A record is for programs, and could be longer than a spreadsheet's cell may be.
        if measure != "record":
            yield from _rows(section, names, f"{measure} as JSON", json.dumps(value, ensure_ascii=False))
    elif isinstance(value, dict):
        for key, part in value.items():
            yield from _rows(section, names, f"{measure} {key}".lstrip(), part)
    elif isinstance(value, list):
        for place, item in enumerate(value):
            if isinstance(item, dict) and not _is_estimate(item):
                keys = [key for key in _LABELS + _LAST_LABELS if key in item]
                labels = [str(item[key]) for key in keys if item[key] != ""]
                if "topic" in item or not labels:
                    labels.append(str(place))
                rest = {key: part for key, part in item.items() if key not in keys}
                yield from _rows(section, names + labels, "", rest)
            else:
                yield from _rows(section, [*names, str(place)], measure or section, item)
    elif value is not None:
        cell = str(value).lower() if isinstance(value, bool) else value
        yield section, " / ".join(names[:-1]), "".join(names[-1:]), measure, cell, None, None


def _inert(cell: object) -> object:
    """Return a cell with an apostrophe before any text that a spreadsheet would take for a formula."""
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell
