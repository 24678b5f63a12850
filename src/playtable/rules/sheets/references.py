"""Cells that name a row of another sheet, or of their own: finding those rows, and making the cards."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Final

from playtable.errors import MOST_PROBLEMS, UsageError, printable, quoted, suggest
from playtable.rules.fitting import Misfit
from playtable.rules.sheets.cells import key_of
from playtable.rules.sheets.fields import Field, fields_of

if TYPE_CHECKING:
    from playtable.rules.sheets.rows import Rows

_NAMING: Final = ("name", "id", "code", "key")
"""The fields by which a row is known. With none of these, it is known by its first."""
_LONGEST_CHAIN: Final = 40

Place = tuple[int, int]
"""A sheet's number among those that are linked, and a row's in it."""


def name_of_row(value: Any, kind: type) -> Any:
    """Return what a cell would say for a row of this class, or for a collection of them."""
    if isinstance(value, kind):
        return _text(getattr(value, _naming_fields(fields_of(kind))[0], None))
    if type(value) in (list, tuple, set, frozenset):
        return [name_of_row(each, kind) for each in value]
    return value


def _naming_fields(fields: Mapping[str, Field]) -> list[str]:
    return [name for name in _NAMING if name in fields] or list(fields)[:1]


def _text(value: object) -> str:
    return "" if value is None else str(getattr(value, "name", value))


class Linker:
    """Makes the cards of some sheets, each once, so that a reference is the very card that it names."""

    def __init__(self, sheets: Sequence[Rows[Any]]) -> None:
        self._sheets = sheets
        self._references = [rows.references for rows in sheets]
        self._cards: dict[Place, Any] = {}
        self._open: list[Place] = []
        self._index = functools.cache(self._index_of)

    def cards(self, sheet: int) -> tuple[Any, ...]:
        return tuple(self.card((sheet, row)) for row in range(len(self._sheets[sheet])))

    def card(self, place: Place) -> Any:
        if place not in self._cards:
            rows = self._sheets[place[0]]
            values = copy.deepcopy(dict(rows.values[place[1]]))
            self._open.append(place)
            for name, kind in self._references[place[0]].items():
                if name in values:
                    values[name] = _mapped(values[name], functools.partial(self._referred, kind, name))
            self._open.pop()
            try:
                self._cards[place] = rows.kind(**values)
            except ValueError as error:
                raise UsageError(f"{rows.where(place[1])}: {printable(str(error))}") from None
        return self._cards[place]

    def check(self) -> None:
        """Raise `UsageError` with the cells that name no row, or else with the first other mistake."""
        problems = []
        for rows, references in zip(self._sheets, self._references, strict=True):
            for row, values in enumerate(rows.values if references else ()):
                for name, kind in references.items():
                    try:
                        _mapped(values.get(name), functools.partial(self._find, kind))
                    except Misfit as problem:
                        problems.append(f"{rows.where(row, name)}: {problem}")
                    if len(problems) > MOST_PROBLEMS:
                        raise UsageError("\n".join([*problems[:-1], "And more."]))
        if problems:
            raise UsageError("\n".join(problems))
        for sheet, rows in enumerate(self._sheets):
            if rows.places:
                self.cards(sheet)

    def _referred(self, kind: type, field: str, text: str) -> Any:
        place, (sheet, row) = self._find(kind, text), self._open[-1]
        if place in self._open:
            problem = f"{quoted(text)} leads back to this row, in a ring. Change one of its cells"
        elif len(self._open) >= _LONGEST_CHAIN:
            problem = f"over {_LONGEST_CHAIN} rows refer each to the next. Shorten the chain"
        else:
            return self.card(place)
        raise UsageError(f"{self._sheets[sheet].where(row, field)}: {problem}. Or make `{field}` a `str`.")

    def _find(self, kind: type, text: str) -> Place:
        index, names = self._index(kind)
        files = printable(" or ".join(rows.file.name for rows in self._sheets if rows.kind is kind))
        if not text:
            raise Misfit(f"it is empty, and needs the name of a row of {files}.")
        places = index.get((str, text)) or index.get((key_of, key_of(text)))
        if not places:
            raise Misfit(f"{files} has no row {quoted(text)}. {printable(suggest(text, names))}")
        first, *others = (self._sheets[sheet].values[row] for sheet, row in places)
        if any(other != first for other in others):
            raise Misfit(f"{len(places)} different rows of {files} are called {quoted(text)}. Rename one.")
        return places[0]

    def _index_of(self, kind: type) -> tuple[dict[tuple[object, str], list[Place]], list[str]]:
        """Return the rows of a class by each exact and each loose spelling of their names, and the names."""
        index: dict[tuple[object, str], list[Place]] = {}
        names: dict[str, None] = {}
        for field in _naming_fields(fields_of(kind)):
            found: dict[tuple[object, str], list[Place]] = {}
            for sheet, rows in enumerate(self._sheets):
                for row, values in enumerate(rows.values if rows.kind is kind else ()):
                    if name := _text(values.get(field)):
                        names[name] = None
                        found.setdefault((str, name), []).append((sheet, row))
                        if key_of(name):
                            found.setdefault((key_of, key_of(name)), []).append((sheet, row))
            index = found | index
        return index, list(names)


def _mapped(value: Any, function: Callable[[str], Any]) -> Any:
    """Apply a function to a name, or to each in a collection."""
    if isinstance(value, list | tuple | set | frozenset):
        return type(value)(_mapped(each, function) for each in value)
    return function(value) if isinstance(value, str) else value
