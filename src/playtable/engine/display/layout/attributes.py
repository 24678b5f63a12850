"""Taking stock of rules written in Python, from their public attributes."""

from __future__ import annotations

import collections
import dataclasses
import enum
import inspect
import re
from collections.abc import Iterable, Mapping
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_unchangeable
from playtable.engine.display.layout.inventory import (
    Area,
    Face,
    Fact,
    Inventory,
    Zone,
    in_words,
    plain_grid,
    take_owner,
    titled,
)
from playtable.engine.display.views import as_data, known_attributes
from playtable.rules.actions.domains import notation_of, writes_itself
from playtable.rules.boards import Board, Cell, Cells, Topology, Walls
from playtable.rules.boards.topology import MAX_CELLS
from playtable.rules.game import Game
from playtable.rules.secrets import Hand, Pile, Secret
from playtable.rules.viewable import Viewable

_SEAT_TITLE: Final = re.compile(r"\b(seat|player|owner|leader|dealer|holder|bidder|winner)$", re.IGNORECASE)
_DEEPEST: Final = 3
_LONGEST_LIST: Final = 120
_MOST_ENTRIES: Final = 12
_SCALARS: Final = (int, float, str, enum.Enum, type(None))
_PARTS: Final = (Board, Pile, Hand, Secret, Walls, Viewable)
_COLLECTIONS: Final = (list, collections.deque, set, frozenset)
_UNSEEN: Final = Face("", "?")
_GAP: Final = Face("", "")


def take_stock(rules: Game, blank: Game, options: Mapping[str, object], seat: int | None) -> Inventory:
    """`blank` is the game before its set-up, which tells a list by seat from one of that length."""
    survey = _Survey(rules, seat)
    before = known_attributes(blank)
    attributes = known_attributes(rules)
    # Boards come first, so that a pawn or a wall finds the one that it stands on.
    for name, value in sorted(attributes.items(), key=lambda item: not isinstance(item[1], Board)):
        is_setting = name in options and isinstance(value, _SCALARS) and value == options[name]
        is_table = isinstance(value, tuple) and len(value) > len(rules.seats) and value == before.get(name)
        if not is_setting and not is_table:
            survey.add(titled(name), value, before.get(name), None, 0)
    return survey.found


class _Survey:
    def __init__(self, rules: Game, seat: int | None) -> None:
        self.found = Inventory()
        self._rules = rules
        self._seat = seat
        self._players = len(rules.seats)

    def add(self, title: str, value: Any, blank: Any, owner: int | None, depth: int) -> None:
        found, value, blank = self.found, _without_numpy(value), _without_numpy(blank)
        if isinstance(value, Board):
            seats = all(type(piece) is int and piece in self._rules.seats for _, piece in value.items())
            pieces = {
                cell.index: [self._token(piece)] if seats else self._pieces(piece)
                for cell, piece in value.items()
            }
            found.areas.append(Area(title, value.topology, pieces, seat=owner))
        elif isinstance(value, Pile | Hand):
            faces = [None if card is None else self._face(card) for card in value.known_to(self._seat)]
            found.zones.append(Zone(title, faces, owner))
        elif isinstance(value, Secret):
            unknown = "sealed" if value.is_set else "none"
            found.note(title, self._data(value.value) if value.is_known(self._seat) else unknown, owner)
        elif isinstance(value, Walls):
            self._area(value.topology).walls += list(value)
        elif isinstance(value, Cell | Cells):
            self._add_markers(title, value, owner)
        elif isinstance(value, Viewable):
            self._add_viewable(title, value, owner)
        elif type(value) is int and value in self._rules.seats and _SEAT_TITLE.search(title):
            found.facts.append(Fact(title, "", owner, names_seat=value))
        elif isinstance(value, _SCALARS) or depth >= _DEEPEST:
            found.note(title, self._data(value), owner)
        elif (
            owner is None
            and self._is_by_seat(value)
            and self._is_by_seat(blank)
            and not _is_grid(blank, blank)
        ):
            for seat in self._rules.seats:
                self.add(self._own_title(title, value[seat]), value[seat], blank[seat], seat, depth + 1)
        elif isinstance(value, Mapping):
            self._add_mapping(title, value, owner, depth)
        elif isinstance(value, _COLLECTIONS) or type(value) is tuple:
            self._add_collection(title, value, blank, owner, depth)
        elif is_unchangeable(value):
            found.note(title, self._data(value), owner)
        else:
            before = known_attributes(blank) if type(blank) is type(value) else {}
            for name, part in known_attributes(value).items():
                label = f"{title} {titled(name).lower()}" if title else titled(name)
                self.add(label, part, before.get(name), owner, depth + 1)

    def _data(self, value: object) -> Any:
        return as_data(value, self._seat)

    def _is_by_seat(self, value: object) -> bool:
        if isinstance(value, Mapping):
            return list(value) == list(self._rules.seats)
        return isinstance(value, list | tuple) and len(value) == self._players

    def _own_title(self, title: str, value: object) -> str:
        """What one seat's share of `title` is called. A player object's attributes speak for themselves."""
        if isinstance(value, (*_PARTS, Cell)):
            return title.removesuffix("s") if not title.endswith("ss") else title
        is_object = hasattr(value, "__dict__") or dataclasses.is_dataclass(value)
        return "" if is_object and not isinstance(value, _SCALARS) and not is_unchangeable(value) else title

    def _area(self, topology: Topology) -> Area:
        for area in self.found.areas:
            if area.topology is topology:
                return area
        self.found.areas.append(Area("", topology))
        return self.found.areas[-1]

    def _add_markers(self, title: str, place: Cell | Cells, owner: int | None) -> None:
        area = self._area(place.topology)
        if isinstance(place, Cells) and owner is None and area.title:
            return  # Beside a board, a loose set of cells is the rules' working, not a thing on the table.
        face = Face(title, title) if owner is None else self._token(owner)
        for cell in [place] if isinstance(place, Cell) else place:
            area.pieces.setdefault(cell.index, []).append(face)

    def _add_viewable(self, title: str, value: Viewable, owner: int | None) -> None:
        from playtable.bagel.runtime.table import Table
        from playtable.engine.display.layout.entities import add_entities

        if isinstance(value, Table):
            add_entities(self.found, value, self._seat)
        else:
            self.found.note(title, value.as_seen_by(self._seat), owner)

    def _add_mapping(self, title: str, value: Mapping[Any, Any], owner: int | None, depth: int) -> None:
        if value and all(isinstance(key, Cell) for key in value):
            for cell, piece in value.items():
                self._area(cell.topology).pieces.setdefault(cell.index, []).extend(self._pieces(piece))
        elif any(isinstance(item, _PARTS) for item in value.values()) or (
            len(value) <= _MOST_ENTRIES and not all(isinstance(item, _SCALARS) for item in value.values())
        ):
            for key, item in value.items():
                self.add(f"{title} {notation_of(key)}", item, None, owner, depth + 1)
        else:
            self.found.note(title, self._data(value), owner)

    def _add_collection(self, title: str, value: Any, blank: Any, owner: int | None, depth: int) -> None:
        items = _in_order(value)
        if _is_grid(items, blank):
            pieces = dict(enumerate(self._pieces(entry) for row in items for entry in row))
            grid = plain_grid(len(items[0]), len(items))
            self.found.areas.append(Area(title, grid, pieces, prefix=f"{title} ", seat=owner, is_rows=True))
        elif len(items) > _LONGEST_LIST:
            self.found.note(title, f"{len(items)} in all", owner)
        elif any(isinstance(item, (*_PARTS, list, dict)) or _holds_parts(item) for item in items):
            for place, item in enumerate(items, 1):
                self.add(f"{title} {place}", item, None, owner, depth + 1)
        else:
            faces = [_GAP if item is None else self._face(item) for item in items]
            self.found.zones.append(Zone(title, faces, owner, is_loose=True))

    def _token(self, seat: int) -> Face:
        return Face(f"seat {seat}", "", owner=seat)

    def _pieces(self, value: Any) -> list[Face]:
        """What lies on one cell."""
        if isinstance(value, Pile | Hand):
            return [_UNSEEN if card is None else self._face(card) for card in value.known_to(self._seat)]
        if isinstance(value, Secret):
            return [self._face(value.value)] if value.is_known(self._seat) else [_UNSEEN] * value.is_set
        items = _in_order(value) if isinstance(value, _COLLECTIONS) else [value]
        return [self._face(item) for item in items if item is not None and not _is_empty_text(item)]

    def _face(self, card: Any) -> Face:
        card = _without_numpy(card)
        name = notation_of(card)
        if isinstance(card, (*_SCALARS, Cell)):
            return Face(name, titled(name) if isinstance(card, enum.Enum) else name)
        if type(card) is tuple:
            return Face(name, " ".join(in_words(self._data(part)) for part in card))
        if isinstance(card, Mapping):
            parts, title = {notation_of(key): part for key, part in card.items()}, "Piece"
        else:
            parts = card._asdict() if hasattr(card, "_asdict") else known_attributes(card)
            # A view does not call `str` on a changing object, and that could spell out what is private.
            is_open = is_unchangeable(card) or not any(key[0] == "_" for key in attributes_of(card))
            title = name if is_open and writes_itself(card) else titled(type(card).__name__)
        fields = {
            # A suit's own notation may be one letter, and its name says more.
            key: part.name.lower().replace("_", " ") if isinstance(part, enum.Enum) else self._data(part)
            for key, part in parts.items()
            if isinstance(part, _SCALARS)
        }
        owner = take_owner(fields, self._players)
        title = in_words(fields.pop("name", None) or title)
        text = fields.pop("text", None) or _own_doc(type(card))
        return Face(name, title, fields, owner, str(text))


def _without_numpy(value: Any) -> Any:
    return value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else value


def _is_empty_text(value: object) -> bool:
    return isinstance(value, str) and not value.strip(" .")


def _in_order(items: Iterable[Any]) -> list[Any]:
    return sorted(items, key=notation_of) if isinstance(items, set | frozenset) else list(items)


def _size_of(rows: object) -> tuple[int, int] | None:
    """Of a list of lists that has the shape of a board."""
    if not isinstance(rows, list | tuple) or len(rows) < 3:
        return None
    if not all(type(row) is list and len(row) == len(rows[0]) for row in rows):
        return None
    return (len(rows[0]), len(rows)) if 3 <= len(rows[0]) <= MAX_CELLS // len(rows) else None


def _is_grid(rows: Any, blank: Any) -> bool:
    """Rows of objects may be only rows of cards, unless they began with empty places."""
    if (size := _size_of(rows)) is None:
        return False
    return all(isinstance(entry, _SCALARS) for row in rows for entry in row) or (
        _size_of(blank) == size and any(entry is None for row in blank for entry in row)
    )


def _holds_parts(item: object) -> bool:
    return not isinstance(item, (*_SCALARS, tuple, Cell)) and any(
        isinstance(part, (*_PARTS, Cell)) for part in attributes_of(item).values()
    )


def _own_doc(cls: type) -> str:
    """The text of a card that is a class of its own, not the account of a class of many cards."""
    is_one_card = cls.__base__ is not object and not issubclass(cls, tuple | Mapping)
    doc = vars(cls).get("__doc__") or ""
    return (
        " ".join(inspect.cleandoc(doc).split())
        if is_one_card and not doc.startswith(cls.__name__ + "(")
        else ""
    )
