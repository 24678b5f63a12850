"""Deciding, from the schema and from how the rules use it, what each part of a projection is on a table."""

from __future__ import annotations

import dataclasses
import difflib
import enum
import functools
import re
from collections.abc import Hashable, Sequence
from typing import Any, Final

from playtable.engine.display.layout.inventory import Course, Face, Inventory, Zone, in_words
from playtable.engine.display.layout.stock.maps import Maps, layer_of
from playtable.engine.display.layout.stock.reading import Reader, title_of
from playtable.engine.display.layout.stock.spaces import describes, is_spaces, spaces_in, spaces_title
from playtable.engine.display.layout.usage import Usage
from playtable.errors import RulesError
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.nodes import ITEM, SCALARS, Audience, Kind, Node, Part, titled
from playtable.rules.secrets.piles import Hand, Slot
from playtable.rules.viewable import Viewable
from playtable.scene.viewer import Changes

_DEEPEST: Final = 3
_LONGEST_LIST: Final = 120
_MOST_ENTRIES: Final = 12
_MOST_HEAPS: Final = 40
_COMPONENTS: Final = (Kind.BOARD, Kind.PILE, Kind.HAND, Kind.SECRET, Kind.WALLS)
_SCORES: Final = ("score", "scores", "points", "vp", "victory_points", "banked")
_DICE: Final = re.compile(r"(\w+_)?(dice|die|rolls?|rolled)(_\w+)?")
_PILES: Final = re.compile(
    r"(?i)(hand|deck|discard|pile|bag|rack|stack|tableau|row|area|role|table|sheet|board|grid)s$"
)
"""Plurals of which each seat has one. `Contracts` names what a pile holds, and stays plural."""
_OWN_PARTS: Final = ("phase", "score", "players", "map")
"""The parts of a table that are no attributes."""


def take_stock(
    position: Part,
    usage: Usage,
    names: Sequence[str],
    seat: int | None,
    changes: Changes | None = None,
) -> Inventory:
    """Return what a table shows of a projection: all but options and tables of constants.

    Raises:
        RulesError: If `changes` names an attribute that the rules do not have.
    """
    sorter = _Sorter(position, usage, names, seat, changes or Changes())
    for name, part in sorted(position.items(), key=lambda item: layer_of(item[1])):
        is_setting = name in usage.options and part.kind in SCALARS
        is_table = type(part.value) is tuple and len(part.parts) > len(names)
        is_table = is_table or (type(part.value) in (list, tuple) and _is_range(part))
        is_table = is_table or _is_catalogue(part, name in usage.options)
        is_dealt_from = (
            part.kind is Kind.LIST and part.node.item is not None and _is_power(part.node.item, position)
        )
        if part.node.can_change or not (is_setting or is_table or is_dealt_from) or layer_of(part) == 0:
            sorter.add(titled(name), part, 0)
    sorter.maps.add_kinds_of_unit()
    found = sorter.found
    found.has_loose_dice = (
        usage.rolls_dice and not usage.dice and all(zone.style != "dice" for zone in found.zones)
    )
    return found


@functools.lru_cache(maxsize=4096)
def _counted(face: Face, count: int, alias: str) -> Face:
    return dataclasses.replace(face, count=count, alias=alias * bool(count))


@functools.lru_cache(maxsize=4096, typed=True)
def _heap(good: Hashable, count: int) -> Face:
    return Face(notation_of(good), title_of(good), count=count)


def _is_catalogue(part: Part, is_option: bool) -> bool:
    """Return whether a part that never changes is where the rules look rows up, as by name."""
    item = part.node.item
    if item is None or item.kind is not Kind.RECORD or any(node.can_change for node in part.node.walk()):
        return False
    return is_option or (part.kind is Kind.MAP and all(isinstance(key, str) for key in part.keys or ()))


def _is_range(part: Part) -> bool:
    """Return whether a list only counts up, as the values for a move's argument do."""
    numbers = [each.value for _, each in part.items() if each.kind is Kind.NUMBER]
    return len(part.parts) > 1 and numbers in (
        list(range(len(part.parts))),
        list(range(1, len(part.parts) + 1)),
    )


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
    def __init__(
        self, position: Part, usage: Usage, names: Sequence[str], seat: int | None, changes: Changes
    ) -> None:
        self.found = Inventory(seat, sources=usage.sources)
        self._seat, self._changes, self._usage = seat, changes, usage
        self._reader = Reader(names, seat, usage)
        self._top = dict(position.items())
        self._spaces = [part for part in self._top.values() if is_spaces(part)]
        self.maps = Maps(self.found, usage, self._reader, list(self._top.values()))
        for name in changes.parts:
            known = {*_OWN_PARTS, *changes.groups, *self._top, *(node.attribute for node in usage.nodes)}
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
        if self.maps.take(title, part) or (depth == 0 and self._is_written_on_others(part)):
            return
        if part.kind in (Kind.PILE, Kind.HAND) or node.is_shuffled:
            faces = [None if card is None else self._reader.face(card) for card in part.parts]
            zone = self._zone(title, faces, part, name=node.address, is_counted=not node.hides_length)
            is_passed_on = None in faces or (len(faces) > 2 and node.seen_by is Audience.OWNER)
            if isinstance(part.value, Hand) and part.owner != self._seat and any(faces) and is_passed_on:
                _turn_down(zone, part.value)
        elif part.kind is Kind.SECRET and not any(part.parts):
            if part.parts:
                self.found.note(title, "sealed", part.owner, attribute=node.attribute)
        elif is_spaces(part):
            spaces = spaces_in(part, self._top, self._usage, self._reader, self._changes)
            self._zone(
                self._changes.titles.get(node.attribute) or spaces_title(part), spaces, part, style="spaces"
            )
        elif isinstance(part.value, Viewable):
            for name, field in part.items():
                self.add(titled(name), field, depth)
        elif part.kind is Kind.RECORD and part.is_constant and (node.can_change or part.owner is not None):
            face = self._reader.face(part)
            is_power = part.owner is not None and face.is_named and not face.edges
            self._zone(title, [face], part, style="power" if is_power else "cards")
        elif part.kind is Kind.NUMBER and self._is_dice(node) and part.value in range(1, 21):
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

    def _is_written_on_others(self, part: Part) -> bool:
        """Return whether a part only says something of each action space, or of each die."""
        is_holds = part.node.attribute in self._usage.flags_of.values() and part.kind is Kind.LIST
        return is_holds or any(describes(part, spaces) for spaces in self._spaces)

    def _is_dice(self, node: Node) -> bool:
        """Return whether a number is a die's face: one that is rolled, or so named in a game of dice."""
        usage, name = self._usage, node.attribute
        if node.kind is not Kind.NUMBER or not node.can_change or name in usage.races:
            return False
        is_named = (
            _DICE.fullmatch(name)
            and not name.endswith("_left")
            and (node.steps[-1] == ITEM or name.endswith(("die", "roll")))
        )
        return name in usage.dice or bool(is_named and (usage.rolls_dice or usage.schema.supplied))

    def _zone(self, title: str, faces: Sequence[Face | None], part: Part, **details: Any) -> Zone:
        is_hand = part.kind is Kind.HAND or (part.owner is not None and title.casefold() == "hand")
        attribute = part.node.attribute
        zone = Zone(title, faces, part.owner, is_hand=is_hand, attribute=attribute, **details)
        names = [
            name for name in (attribute, self._usage.flags_of.get(attribute)) if name in self._usage.numbered
        ]
        if names and part.keys is None and part.parts and (None not in faces or len(faces) <= _MOST_HEAPS):
            zone.spots = [f"#{attribute} {part.owner} {place}" for place in range(len(faces))]
            for name in filter(None, names):
                self.found.listed[name, part.owner] = {
                    str(place): spot for place, spot in enumerate(zone.spots)
                }
        self.found.zones.append(zone)
        return zone

    def _note(self, title: str, part: Part) -> None:
        items, attribute = (
            [each for _, each in part.items()] if part.keys is None else [],
            part.node.attribute,
        )
        named = items or [part]
        is_number = part.kind is Kind.NUMBER
        if is_number and part.owner is not None:
            self._add_pawn(title, part)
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
            is_flag=part.kind is Kind.FLAG,
            attribute=attribute,
        )

    def _add_pawn(self, title: str, part: Part) -> None:
        """Put a seat's number on its race's course, if it has one."""
        attribute = part.node.attribute
        if (
            (race := self._usage.races.get(attribute)) is None
            or part.owner is None
            or type(part.value) is not int
        ):
            return
        course = self.found.courses.setdefault(attribute, Course(title, race, [], attribute))
        course.pawns.append((part.owner, part.value))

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

    def _add_map(self, title: str, part: Part, depth: int) -> None:
        kinds, keys, item = {each.kind for _, each in part.items()}, part.keys or (), part.node.item
        is_named = len(keys) <= _MOST_HEAPS and all(isinstance(key, str | enum.Enum) for key in keys)
        is_counts = kinds <= {Kind.NUMBER} and (item is None or item.kind in (Kind.NUMBER, Kind.OPAQUE))
        if is_named and self._is_sheet(part):
            entries = {key: "" if each.value is None else in_words(each.value) for key, each in part.items()}
            boxes = [
                Face(notation_of(key), title_of(key), text=entries.get(key, ""))
                for key in dict.fromkeys([*self._usage.keys_of(part.node.attribute), *keys])
            ]
            self._zone(title, boxes, part, style="sheet")
        elif is_counts and is_named:
            heaps = [_heap(key, count.value) for key, count in part.items()]
            self._zone(title, sorted(heaps, key=lambda heap: heap.name), part, style="goods", is_loose=True)
        elif (supply := self._supply(part)) is not None:
            self._zone(title, supply, part, style="supply")
        elif kinds.intersection(_COMPONENTS) or (
            len(part.parts) <= _MOST_ENTRIES and kinds.difference(SCALARS)
        ):
            for key, each in part.items():
                self.add(f"{title} {notation_of(key)}", each, depth + 1)
        else:
            self._note(title, part)

    def _is_sheet(self, part: Part) -> bool:
        """Return whether a dict has boxes that are filled in: each is blank, or absent, until then."""
        item = part.node.item
        if item is None or item.kind is not Kind.NUMBER or not part.node.can_change:
            return False
        return bool(part.keys and item.may_be_none) or part.node.attribute in self._usage.filled_in

    def _supply(self, part: Part) -> list[Face] | None:
        """Return a face with a count for each pile of a dict, if each is of one kind of card, face up."""
        faces = []
        for key, pile in part.items():
            if pile.kind not in (Kind.PILE, Kind.LIST) or pile.node.address or None in pile.parts:
                return None
            cards = pile.parts
            names = {card and card.name for card in cards}
            if len(names) > 1 or "" in names:
                return None
            face = self._reader.face(cards[0]) if cards and cards[0] else Face("", title_of(key))
            if face.title.casefold() != title_of(key).casefold() and face.name != notation_of(key):
                return None
            faces.append(_counted(face, len(cards), notation_of(key)))
        return faces if any(face.count for face in faces) and len(faces) <= _LONGEST_LIST else None

    def _is_row_of_slots(self, part: Part) -> bool:
        """Return whether a list is places for one card each, which are a seat's or are picked by number."""
        is_slots = all(isinstance(each.value, Slot) and not each.node.address for _, each in part.items())
        return (
            bool(part.parts)
            and is_slots
            and (part.owner is not None or part.node.attribute in self._usage.numbered)
        )

    def _add_collection(self, title: str, part: Part, depth: int) -> None:
        items, item = [item for _, item in part.items()], part.node.item
        kinds = {each.kind for each in items} or {item.kind if item else Kind.OPAQUE}
        if len(items) > _LONGEST_LIST:
            self.found.note(title, f"{len(items)} in all", part.owner)
        elif kinds == {Kind.NUMBER} and part.node.attribute in self._usage.races:
            for each in items:
                self._add_pawn(title, each)
            self._note(title, part)
        elif kinds in ({Kind.SEAT}, {Kind.FLAG}):
            self._note(title, part)
        elif self._is_row_of_slots(part):
            cards = [each.parts[0] if each.parts else Part(Kind.OPAQUE, each.node, None) for each in items]
            self._zone(
                title if not _PILES.search(title) else title[:-1],
                [None if card is None else self._reader.face(card) for card in cards],
                part,
            )
        elif any(map(_needs_room, items)):
            for place, each in enumerate(items, 1):
                self.add(f"{title} {place}", each, depth + 1)
        else:
            is_rolled = (
                self._usage.dice and part.node.is_resized and all(each.value in range(1, 7) for each in items)
            )
            is_dice = kinds == {Kind.NUMBER} and (
                is_rolled or any(map(self._is_dice, [*part.node.fields.values(), *filter(None, [item])]))
            )
            faces = list(map(self._reader.face, items))
            flags = self._top.get(self._usage.flags_of.get(part.node.attribute, ""))
            if flags is not None and flags.kind is Kind.LIST and len(flags.parts) == len(faces):
                held = (bool(flag.value) for _, flag in flags.items())
                faces = [
                    dataclasses.replace(face, is_held=flag) for face, flag in zip(faces, held, strict=True)
                ]
            self._zone(title, faces, part, is_loose=True, style="dice" if is_dice else "cards")


def _own_title(title: str, entry: Part) -> str:
    """Return what a seat's share of `title` is called. A player object's attributes speak for themselves."""
    if entry.kind is Kind.RECORD and not entry.is_constant:
        return ""
    is_pile = entry.kind in (Kind.PILE, Kind.HAND) and not isinstance(entry.value, Slot)
    if is_pile and not _PILES.search(title):
        return title
    if (
        entry.kind in (*_COMPONENTS, Kind.CELL)
        or entry.node.is_shuffled
        or _PILES.search(title)
        or title == "Scores"
    ):
        return title if title.endswith("ss") else title.removesuffix("s")
    return title


def _needs_room(item: Part) -> bool:
    """Return whether an item of a list is more than one face can show."""
    if item.kind is Kind.RECORD and not isinstance(item.value, tuple):
        return any(
            each.kind in (*_COMPONENTS, Kind.CELL) or each.node.is_shuffled for _, each in item.items()
        )
    is_nested = item.kind in (Kind.LIST, Kind.MAP, Kind.PER_SEAT) and not isinstance(item.value, tuple)
    return is_nested or item.kind in _COMPONENTS
