"""Sorting a seat's projection into the boards, zones and facts of an automatic table."""

from __future__ import annotations

import enum
import inspect
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Final

from playtable.engine.display.layout.inventory import Area, Face, Inventory, Zone, in_words
from playtable.engine.display.text import Wording
from playtable.engine.display.views import data_of
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Cell, Topology
from playtable.rules.schema.nodes import SCALARS, Kind, Part, titled
from playtable.rules.secrets.piles import Hand
from playtable.rules.viewable import Viewable

_DEEPEST: Final = 3
_LONGEST_LIST: Final = 120
_MOST_ENTRIES: Final = 12
_COMPONENTS: Final = (Kind.BOARD, Kind.PILE, Kind.HAND, Kind.SECRET, Kind.WALLS)
_UNSEEN: Final = Face("", "?")


def take_stock(position: Part, options: Collection[str], names: Sequence[str], seat: int | None) -> Inventory:
    """Return what a table shows of a projection: all but options and tables of constants."""
    sorter = _Sorter(names, seat)
    # Boards come first, so that a pawn or a wall finds the one that it stands on.
    for name, part in sorted(position.items(), key=lambda item: item[1].kind is not Kind.BOARD):
        is_setting = name in options and part.kind in SCALARS
        is_table = type(part.value) is tuple and len(part.parts) > len(names)
        if part.node.can_change or not (is_setting or is_table):
            sorter.add(titled(name), part, 0)
    return sorter.found


def face_of(card: Part, names: Sequence[str], seat: int | None) -> Face:
    """Return how one card or value is drawn."""
    return _Sorter(names, seat).face(card)


def _turn_down(zone: Zone, hand: Hand[Any]) -> None:
    """Put face down what only the viewer knows of another's hand, which would seem to lie open to all."""
    if not any(card is not None for card in hand.known_to(None)):
        zone.remembered = [face for face in zone.faces if face is not None]
        zone.faces = [None] * len(zone.faces)


class _Sorter:
    def __init__(self, names: Sequence[str], seat: int | None) -> None:
        self.found = Inventory()
        self._seat = seat
        self._wording = Wording(names, seat)

    def add(self, title: str, part: Part, depth: int) -> None:
        found, node, owner = self.found, part.node, part.owner
        title = node.title or title
        if part.kind is Kind.BOARD:
            area = Area(title, part.topology, prefix=node.address, seat=owner)
            area.pieces = {cell.index: self._pieces(piece) for cell, piece in part.items()}
            area.notes = {cell.index: piece.node.title for cell, piece in part.items() if piece.node.title}
            found.areas.append(area)
        elif part.kind in (Kind.PILE, Kind.HAND) or node.is_shuffled:
            faces = [None if card is None else self.face(card) for card in part.parts]
            is_counted = not node.hides_length
            found.zones.append(Zone(title, faces, owner, node.address, is_counted))
            if isinstance(part.value, Hand) and owner != self._seat and None in faces and any(faces):
                _turn_down(found.zones[-1], part.value)
        elif part.kind is Kind.SECRET and not any(part.parts):
            found.note(title, "sealed" if part.parts else "none", owner)
        elif part.kind is Kind.WALLS:
            self._area(part.value.topology).walls += list(part.value)
        elif part.kind in (Kind.CELL, Kind.CELLS):
            self._add_markers(title, part)
        elif isinstance(part.value, Viewable):
            for name, field in part.items():
                self.add(titled(name), field, depth)
        elif depth >= _DEEPEST or part.name or part.kind in (*SCALARS, Kind.SECRET, Kind.REFERENCE):
            self._note(title, part)
        elif part.kind is Kind.PER_SEAT:
            for _, entry in part.items():
                self.add(_own_title(title, entry), entry, depth + 1)
        elif part.kind is Kind.MAP:
            self._add_map(title, part, depth)
        elif part.kind is not Kind.RECORD:
            self._add_collection(title, part, depth)
        elif part.is_constant:
            self._note(title, part)
        else:
            for name, field in part.items():
                if (
                    owner is None
                    or field.kind is not Kind.SEAT
                    or field.value != owner
                    or field.node.can_change
                ):
                    self.add(f"{title} {titled(name).lower()}" if title else titled(name), field, depth + 1)

    def _note(self, title: str, part: Part) -> None:
        self.found.note(title, self._wording.of(part, outermost=True), part.owner)

    def _area(self, topology: Topology) -> Area:
        for area in self.found.areas:
            if area.topology is topology:
                return area
        self.found.areas.append(Area("", topology))
        return self.found.areas[-1]

    def _add_markers(self, title: str, part: Part) -> None:
        area = self._area(part.value.topology)
        if part.kind is Kind.CELLS and part.owner is None and area.title:
            return  # Beside a board, a loose set of cells is the rules' working, not a thing on the table.
        face = Face(title, title) if part.owner is None else _token(part.owner)
        for cell in [part.value] if part.kind is Kind.CELL else part.value:
            area.pieces.setdefault(cell.index, []).append(face)

    def _add_map(self, title: str, part: Part, depth: int) -> None:
        kinds = {item.kind for _, item in part.items()}
        if part.keys and all(isinstance(key, Cell) for key in part.keys):
            for cell, piece in part.items():
                self._area(cell.topology).pieces.setdefault(cell.index, []).extend(self._pieces(piece))
        elif kinds.intersection(_COMPONENTS) or (
            len(part.parts) <= _MOST_ENTRIES and kinds.difference(SCALARS)
        ):
            for key, item in part.items():
                self.add(f"{title} {notation_of(key)}", item, depth + 1)
        else:
            self._note(title, part)

    def _add_collection(self, title: str, part: Part, depth: int) -> None:
        items = [item for _, item in part.items()]
        if (board := part.as_board()) is not None:
            self.add(title, board, depth)
            self.found.areas[-1].prefix, self.found.areas[-1].is_rows = f"{title} ", True
        elif len(items) > _LONGEST_LIST:
            self.found.note(title, f"{len(items)} in all", part.owner)
        elif items and all(item.kind is Kind.SEAT for item in items):
            self._note(title, part)
        elif any(map(_needs_room, items)):
            for place, item in enumerate(items, 1):
                self.add(f"{title} {place}", item, depth + 1)
        else:
            self.found.zones.append(Zone(title, list(map(self.face, items)), part.owner, is_loose=True))

    def _pieces(self, part: Part) -> list[Face]:
        """Return what lies on one cell."""
        is_stack = part.kind in (Kind.PILE, Kind.HAND, Kind.SECRET, Kind.SET) or (
            part.kind is Kind.LIST and not isinstance(part.value, tuple)
        )
        faces = [
            _UNSEEN if each is None else self.face(each) for each in (part.parts if is_stack else [part])
        ]
        return [face for face in faces if face.owner is not None or face.title.strip(" .")]

    def face(self, card: Part) -> Face:
        if card.kind is Kind.SEAT:
            return _token(card.value)
        if card.kind is Kind.OPAQUE:
            return Face("", "")
        name = card.name or notation_of(card.value)
        if card.kind in (*SCALARS, Kind.CELL, Kind.REFERENCE):
            return Face(name, titled(name) if card.kind is Kind.ENUM else name)
        if card.keys is None:
            return Face(name, " ".join(self._wording.of(each, outermost=True) for each in card.parts))
        owner_field = card.node.owner_field
        fields = {
            # A suit's own notation may be one letter, and its name says more.
            notation_of(key): field.value.name.lower().replace("_", " ")
            if isinstance(field.value, enum.Enum)
            else data_of(field, None)
            for key, field in card.items()
            if (field.kind in SCALARS or card.node.title) and key != owner_field
        }
        title = card.node.title or ("Piece" if card.kind is Kind.MAP else card.label)
        text = fields.pop("text", None) or _own_doc(type(card.value))
        owner = card.owner if owner_field else None
        return Face(name, in_words(fields.pop("name", None) or title), fields, owner, str(text))


def _token(seat: int) -> Face:
    return Face(f"seat {seat}", "", owner=seat)


def _own_title(title: str, entry: Part) -> str:
    """Return what a seat's share of `title` is called. A player object's attributes speak for themselves."""
    if entry.kind in (*_COMPONENTS, Kind.CELL) or entry.node.is_shuffled:
        return title if title.endswith("ss") else title.removesuffix("s")
    return "" if entry.kind is Kind.RECORD and not entry.is_constant else title


def _needs_room(item: Part) -> bool:
    """Whether an item of a list is more than one face can show."""
    if item.kind is Kind.RECORD and not isinstance(item.value, tuple):
        return any(
            each.kind in (*_COMPONENTS, Kind.CELL) or each.node.is_shuffled for _, each in item.items()
        )
    is_nested = item.kind in (Kind.LIST, Kind.MAP, Kind.PER_SEAT) and not isinstance(item.value, tuple)
    return is_nested or item.kind in _COMPONENTS


def _own_doc(cls: type) -> str:
    """Return the text of a card that is a class of its own, not the account of a class of many cards."""
    is_one_card = cls.__base__ is not object and not issubclass(cls, tuple | Mapping)
    doc = vars(cls).get("__doc__") or ""
    return (
        " ".join(inspect.cleandoc(doc).split())
        if is_one_card and not doc.startswith(cls.__name__ + "(")
        else ""
    )
