"""Sorting a seat's projection into the boards, zones and facts of an automatic table."""

from __future__ import annotations

import dataclasses
import difflib
import enum
import re
from collections.abc import Collection, Sequence
from typing import Any, Final

from playtable.engine.display.layout.conventions import axes_of, directions_of, rolls_dice
from playtable.engine.display.layout.inventory import Area, Face, Inventory, TileMap, Zone
from playtable.engine.display.layout.reading import Reader, seat_face, title_of
from playtable.errors import RulesError
from playtable.rules.actions.domains import notation_of
from playtable.rules.boards import Cell, Topology
from playtable.rules.schema.nodes import ITEM, SCALARS, Kind, Node, Part, titled
from playtable.rules.secrets.piles import Hand
from playtable.rules.viewable import Viewable
from playtable.scene.paint import named_colour
from playtable.scene.viewer import Changes

_DEEPEST: Final = 3
_LONGEST_LIST: Final = 120
_MOST_ENTRIES: Final = 12
_MOST_HEAPS: Final = 40
_MOST_TILES: Final = 2000
_COMPONENTS: Final = (Kind.BOARD, Kind.PILE, Kind.HAND, Kind.SECRET, Kind.WALLS)
_SCORES: Final = ("score", "scores", "points", "vp", "victory_points", "banked")
_DICE: Final = re.compile(r"(\w+_)?(dice|die|rolls?|rolled)(_\w+)?")
_SPENT_FIELDS: Final = ("side", "owner", "seat", "player", "start", "starts")
"""What a row about a kind of unit has for the set-up alone."""


def take_stock(
    position: Part,
    options: Collection[str],
    names: Sequence[str],
    seat: int | None,
    changes: Changes | None = None,
) -> Inventory:
    """Return what a table shows of a projection: all but options and tables of constants.

    Raises:
        RulesError: If `changes` names an attribute that the rules do not have.
    """
    sorter = _Sorter(position, names, seat, changes or Changes())
    # Boards come first, so that a pawn or a wall finds the one that it stands on, and terrain before them.
    for name, part in sorted(position.items(), key=lambda item: _layer(item[1])):
        is_setting = name in options and part.kind in SCALARS
        is_table = type(part.value) is tuple and len(part.parts) > len(names)
        is_dealt_from = (
            part.kind is Kind.LIST and part.node.item is not None and _is_power(part.node.item, position)
        )
        if part.node.can_change or not (is_setting or is_table or is_dealt_from):
            sorter.add(titled(name), part, 0)
    sorter.add_kinds_of_unit()
    found = sorter.found
    found.has_loose_dice = rolls_dice(sorter.rules) and not sorter.keeps_dice
    return found


def _layer(part: Part) -> int:
    if part.kind is Kind.BOARD:
        return 0 if _is_terrain(part) else 1
    if _coordinates(part) == 2:
        return 3 if part.node.item is not None and part.node.item.kind is Kind.SEAT else 2
    return 4


def _is_terrain(board: Part) -> bool:
    """Return whether a board holds a word or a number on most of its cells, and nobody's pieces."""
    is_plain = all(piece.kind in (Kind.ENUM, Kind.TEXT, Kind.NUMBER) for _, piece in board.items())
    return is_plain and (2 * len(board.parts) > board.topology.size or not board.node.can_change)


def _coordinates(part: Part) -> int:
    """Return how many numbers each key of a dict is, or 0 if its keys are something else."""
    key = part.node.key
    if part.kind is not Kind.MAP or len(part.parts) > _MOST_TILES:
        return 0
    if key is not None and any(field.kind is Kind.SEAT for field in key.fields.values()):
        return 0
    if not part.keys:
        is_numbers = key is not None and all(field.kind is Kind.NUMBER for field in key.fields.values())
        return len(key.fields) if key is not None and is_numbers else 0
    sizes = {
        len(each) if isinstance(each, tuple) and all(type(n) is int for n in each) else 0
        for each in part.keys
    }
    return sizes.pop() if len(sizes) == 1 else 0


def _is_power(item: Node, position: Part) -> bool:
    """Return whether each seat has one thing of this class, such as a faction."""
    shares = (node.item for node in position.node.fields.values() if node.kind is Kind.PER_SEAT and node.item)
    owned = (node for share in shares for node in (share, *share.fields.values()))
    return item.kind is Kind.RECORD and any(node.classes == item.classes for node in owned)


def _turn_down(zone: Zone, hand: Hand[Any]) -> None:
    """Put face down what only the viewer knows of another's hand, which would seem to lie open to all."""
    if not any(card is not None for card in hand.known_to(None)):
        zone.remembered = [face for face in zone.faces if face is not None]
        zone.faces = [None] * len(zone.faces)


class _Sorter:
    def __init__(self, position: Part, names: Sequence[str], seat: int | None, changes: Changes) -> None:
        self.found = Inventory()
        self.rules: type = type(position.value)
        self._seat, self._changes = seat, changes
        self._reader = Reader(names, seat)
        self._top = dict(position.items())
        self._spaces = [part for part in self._top.values() if _is_spaces(part)]
        nodes = list(position.node.walk())
        self.keeps_dice = any(_is_dice(node) for node in nodes)
        known = {"phase", "score", *self._top, *(node.attribute for node in nodes)}
        for name in [*changes.hide, *changes.titles, *changes.redraw]:
            if name not in known:
                near = "".join(
                    f" Did you mean `{each}`?" for each in difflib.get_close_matches(name, known, 1)
                )
                raise RulesError(
                    f"`viewer.table` was given `{name}`, which is no attribute of the rules.{near}"
                )

    def add(self, title: str, part: Part, depth: int) -> None:
        node = part.node
        if node.attribute in self._changes.hide:
            return
        is_whole = node.steps[-1:] != (ITEM,) or part.owner is not None
        title = (is_whole and self._changes.titles.get(node.attribute)) or node.title or title
        if part.kind is Kind.BOARD:
            self._add_board(title, part)
        elif part.kind in (Kind.PILE, Kind.HAND) or node.is_shuffled:
            faces = [None if card is None else self._reader.face(card) for card in part.parts]
            zone = self._zone(title, faces, part, name=node.address, is_counted=not node.hides_length)
            if isinstance(part.value, Hand) and part.owner != self._seat and None in faces and any(faces):
                _turn_down(zone, part.value)
        elif part.kind is Kind.SECRET and not any(part.parts):
            if part.parts:
                self.found.note(title, "sealed", part.owner, attribute=node.attribute)
        elif part.kind is Kind.WALLS:
            self._area(part.value.topology).walls += list(part.value)
        elif part.kind in (Kind.CELL, Kind.CELLS):
            self._add_markers(title, part)
        elif isinstance(part.value, Viewable):
            for name, field in part.items():
                self.add(titled(name), field, depth)
        elif part.kind is Kind.RECORD and part.is_constant and (node.can_change or part.owner is not None):
            face = self._reader.face(part)
            is_power = part.owner is not None and face.is_named and not face.edges
            self._zone(title, [face], part, style="power" if is_power else "cards")
        elif part.kind is Kind.NUMBER and _is_dice(node) and part.value in range(1, 21):
            self._zone(title, [self._reader.face(part)], part, style="dice", is_loose=True)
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
                is_own_seat = (
                    field.kind is Kind.SEAT and field.value == part.owner and not field.node.can_change
                )
                if not is_own_seat:
                    self.add(f"{title} {titled(name).lower()}" if title else titled(name), field, depth + 1)

    def _zone(self, title: str, faces: Sequence[Face | None], part: Part, **details: Any) -> Zone:
        is_hand = part.kind is Kind.HAND or (part.owner is not None and title.casefold() == "hand")
        self.found.zones.append(
            Zone(title, faces, part.owner, is_hand=is_hand, attribute=part.node.attribute, **details)
        )
        return self.found.zones[-1]

    def _note(self, title: str, part: Part) -> None:
        items, attribute = (
            [each for _, each in part.items()] if part.keys is None else [],
            part.node.attribute,
        )
        named = items or [part]
        is_number = part.kind is Kind.NUMBER
        self.found.note(
            title,
            self._reader.wording.of(part, outermost=True),
            part.owner,
            seats=tuple(each.value for each in named)
            if all(each.kind is Kind.SEAT for each in named)
            else (),
            outcomes=tuple(each.value for each in items)
            if part.kind is Kind.LIST and all(each.kind is Kind.FLAG for each in items)
            else (),
            limit=self._limit(attribute, part.owner) if type(part.value) is int and is_number else None,
            is_score=is_number and part.owner is not None and attribute in _SCORES,
            attribute=attribute,
        )

    def _limit(self, name: str, owner: int | None) -> int | None:
        """Return the constant that a number counts up to, as `round` does to `rounds`."""
        names = [f"{name}s", *(f"{word}_{name}{s}" for word in ("max", "num", "total") for s in ("", "s"))]
        names += ["goal", "target", "target_score", "winning_score"] * (name in _SCORES and owner is not None)
        limits = (self._top[each] for each in names if each in self._top)
        return next(
            (
                each.value
                for each in limits
                if type(each.value) is int and each.value > 0 and not each.node.can_change
            ),
            None,
        )

    def _area(self, topology: Topology) -> Area:
        for area in self.found.areas:
            if area.topology is topology:
                return area
        self.found.areas.append(Area("", topology))
        return self.found.areas[-1]

    def _add_board(self, title: str, part: Part) -> None:
        """Add a board, as one more layer of any other on its topology unless it is one of a collection."""
        node, areas = part.node, self.found.areas
        area = Area(title, part.topology, prefix=node.address, seat=part.owner, attribute=node.attribute)
        layers = [
            each
            for each in self._top.values()
            if each.kind is Kind.BOARD and each.value is not None and each.topology is part.topology
        ]
        if part in layers:
            area = next((each for each in areas if each.topology is part.topology), area)
        is_land = all(
            named_colour(notation_of(piece.value)) for _, piece in part.items() if piece.kind in SCALARS
        )
        is_ground = (
            area not in areas and _is_terrain(part) and (len(layers) > 1 or (is_land and not node.can_change))
        )
        for cell, piece in part.items():
            faces = self._reader.pieces(piece)
            if is_ground and faces:
                area.ground[cell.index] = faces[0].title
            elif faces:
                area.pieces.setdefault(cell.index, []).extend(faces)
            if piece.node.title:
                area.notes[cell.index] = piece.node.title
        if area not in areas:
            areas.append(area)

    def add_kinds_of_unit(self) -> None:
        """Give each seat a card for each kind of its units, since a counter has room only for a name."""
        found = self.found
        piles = [faces for area in found.areas for faces in area.pieces.values()]
        piles += found.tile_map.tiles.values() if found.tile_map else []
        kinds: dict[int | None, dict[str, Face]] = {}
        for face in (face for faces in piles for face in faces):
            if face.kind is not None and face.title not in kinds.setdefault(face.owner, {}):
                fields = {key: value for key, value in face.kind.fields.items() if key not in _SPENT_FIELDS}
                kinds[face.owner][face.title] = Face("", face.title, fields, text=face.kind.text)
        for owner, faces in kinds.items():
            found.zones += [Zone(title, [faces[title]], owner, style="power") for title in sorted(faces)]

    def _add_markers(self, title: str, part: Part) -> None:
        area = self._area(part.value.topology)
        if part.kind is Kind.CELLS and part.owner is None and area.title:
            return  # Beside a board, a loose set of cells is the rules' working, not a thing on the table.
        face = Face(title, title) if part.owner is None else seat_face(part.owner)
        for cell in [part.value] if part.kind is Kind.CELL else part.value:
            area.pieces.setdefault(cell.index, []).append(face)

    def _add_map(self, title: str, part: Part, depth: int) -> None:
        kinds, keys, tiles = {item.kind for _, item in part.items()}, part.keys or (), self.found.tile_map
        size = _coordinates(part) if part.owner is None else 0
        is_counts = kinds <= {Kind.NUMBER} and (
            part.node.item is None or part.node.item.kind in (Kind.NUMBER, Kind.OPAQUE)
        )
        if keys and all(isinstance(key, Cell) for key in keys):
            for cell, piece in part.items():
                self._area(cell.topology).pieces.setdefault(cell.index, []).extend(self._reader.pieces(piece))
        elif size == 2:
            rules = self.rules
            tiles = tiles or TileMap(
                title, axes_of(rules), directions_of(rules), attribute=part.node.attribute
            )
            self.found.tile_map = tiles
            for at, piece in part.items():
                tiles.tiles.setdefault((at[0], at[1]), []).extend(self._reader.pieces(piece))
        elif size == 3 and tiles is not None and all(key[:2] in tiles.tiles for key in keys):
            for (x, y, side), piece in part.items():
                tiles.markers.setdefault((x, y), []).extend(
                    (side, face) for face in self._reader.pieces(piece)
                )
        elif part in self._spaces:
            self._add_spaces(part)
        elif any(_describes(part, spaces) for spaces in self._spaces) and depth == 0:
            pass  # Its values are written on the spaces.
        elif is_counts and len(keys) <= _MOST_HEAPS and all(isinstance(key, str | enum.Enum) for key in keys):
            heaps = [Face(notation_of(key), title_of(key), count=count.value) for key, count in part.items()]
            self._zone(title, sorted(heaps, key=lambda heap: heap.name), part, style="goods", is_loose=True)
        elif (supply := self._supply(part)) is not None:
            self._zone(title, supply, part, style="supply")
        elif kinds.intersection(_COMPONENTS) or (
            len(part.parts) <= _MOST_ENTRIES and kinds.difference(SCALARS)
        ):
            for key, item in part.items():
                self.add(f"{title} {notation_of(key)}", item, depth + 1)
        else:
            self._note(title, part)

    def _supply(self, part: Part) -> list[Face] | None:
        """Return a face with a count for each pile of a dict, if each is of one kind of card, face up."""
        faces = []
        for key, pile in part.items():
            if pile.kind not in (Kind.PILE, Kind.LIST) or pile.node.address or None in pile.parts:
                return None
            cards = [card for _, card in pile.items()]
            if any(not card.name or card.name != cards[0].name for card in cards):
                return None
            face = self._reader.face(cards[0]) if cards else Face("", title_of(key))
            if face.title.casefold() != title_of(key).casefold() and face.name != notation_of(key):
                return None
            faces.append(dataclasses.replace(face, count=len(cards), alias=notation_of(key) * bool(cards)))
        return faces if any(face.count for face in faces) and len(faces) <= _LONGEST_LIST else None

    def _add_spaces(self, part: Part) -> None:
        """Add a dict from places to seats, with what other dicts say of the same places."""
        held, key = dict(part.items()), part.node.key
        members = [each for cls in (key.classes if key else ()) if issubclass(cls, enum.Enum) for each in cls]
        notes = {name: dict(each.items()) for name, each in self._top.items() if _describes(each, part)}
        faces = []
        for place in dict.fromkeys([*members, *held]):
            entry = held.get(place)
            seats = [] if entry is None else [entry, *(each for _, each in entry.items())]
            fields = {
                self._changes.titles.get(name, name): self._reader.wording.of(values[place], outermost=True)
                for name, values in notes.items()
                if place in values and name not in self._changes.hide
            }
            holders = tuple(each.value for each in seats if each.kind is Kind.SEAT)
            faces.append(Face(notation_of(place), title_of(place), fields, holders=holders))
        name = titled(key.classes[0].__name__) + "s" if key and members else titled(part.node.attribute)
        self._zone(self._changes.titles.get(part.node.attribute, name), faces, part, style="spaces")

    def _add_collection(self, title: str, part: Part, depth: int) -> None:
        items, item = [item for _, item in part.items()], part.node.item
        kinds = {each.kind for each in items} or {item.kind if item else Kind.OPAQUE}
        if (board := part.as_board()) is not None:
            self.add(title, board, depth)
            self.found.areas[-1].prefix, self.found.areas[-1].is_rows = f"{title} ", True
        elif len(items) > _LONGEST_LIST:
            self.found.note(title, f"{len(items)} in all", part.owner)
        elif kinds in ({Kind.SEAT}, {Kind.FLAG}):
            self._note(title, part)
        elif any(map(_needs_room, items)):
            for place, each in enumerate(items, 1):
                self.add(f"{title} {place}", each, depth + 1)
        else:
            is_rolled = (
                self.keeps_dice
                and part.node.is_resized
                and all(each.value in range(1, 7) for each in items if each.kind is Kind.NUMBER)
            )
            is_dice = kinds == {Kind.NUMBER} and (is_rolled or (item is not None and _is_dice(item)))
            self._zone(
                title,
                list(map(self._reader.face, items)),
                part,
                is_loose=True,
                style="dice" if is_dice else "cards",
            )


def _is_dice(node: Node) -> bool:
    """Return whether a number is named as a die's face is. A lone `dice` or `rolls_left` is a count."""
    if node.kind is not Kind.NUMBER or not node.can_change or not _DICE.fullmatch(node.attribute):
        return False
    is_listed = node.steps[-1] == ITEM
    return not node.attribute.endswith("_left") and (is_listed or node.attribute.endswith(("die", "roll")))


def _is_spaces(part: Part) -> bool:
    """Return whether a part is a dict from named places to the seat, or the seats, on each."""
    key, item = part.node.key, part.node.item
    if part.kind is not Kind.MAP or key is None or item is None or len(part.parts) > _MOST_HEAPS:
        return False
    holder = item.item if item.kind in (Kind.LIST, Kind.SET) and item.item else item
    return key.kind in (Kind.ENUM, Kind.TEXT) and holder.kind is Kind.SEAT


def _describes(part: Part, spaces: Part) -> bool:
    """Return whether a dict gives a number or a word for some of the action spaces."""
    keys, known = part.keys or (), spaces.node.key.classes if spaces.node.key else ()
    if part.kind is not Kind.MAP or not keys or _is_spaces(part):
        return False
    is_space = (
        key in (spaces.keys or ()) or (isinstance(key, enum.Enum) and type(key) in known) for key in keys
    )
    return all(is_space) and all(value.kind in SCALARS for _, value in part.items())


def _own_title(title: str, entry: Part) -> str:
    """Return what a seat's share of `title` is called. A player object's attributes speak for themselves."""
    if entry.kind in (*_COMPONENTS, Kind.CELL) or entry.node.is_shuffled or title == "Scores":
        return title if title.endswith("ss") else title.removesuffix("s")
    return "" if entry.kind is Kind.RECORD and not entry.is_constant else title


def _needs_room(item: Part) -> bool:
    """Return whether an item of a list is more than one face can show."""
    if item.kind is Kind.RECORD and not isinstance(item.value, tuple):
        return any(
            each.kind in (*_COMPONENTS, Kind.CELL) or each.node.is_shuffled for _, each in item.items()
        )
    is_nested = item.kind in (Kind.LIST, Kind.MAP, Kind.PER_SEAT) and not isinstance(item.value, tuple)
    return is_nested or item.kind in _COMPONENTS
