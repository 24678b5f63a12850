"""What each seat holds in a position: its faction, its role, its cards, its buildings and its pieces."""

from __future__ import annotations

import collections
import enum
from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple, TypeAlias

from playtable.compiler.live import is_unchangeable
from playtable.rules import Game
from playtable.rules.actions.domains import notation_of
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Audience, Kind, Node, titled
from playtable.rules.schema.project import project
from playtable.rules.schema.values import contents_of, fields_of, kind_of
from playtable.rules.secrets import Hand, Pile, Secret

Holdings: TypeAlias = dict[str, list[collections.Counter[str]]]
"""By family, how many of each thing each seat has."""

_VAGUE_CLASSES: Final = ("Kind", "Type")
_DEEPEST: Final = 8
_SEAT_OF_ITEM: Final = (Kind.MAP, Kind.BOARD, Kind.LIST, Kind.SET, Kind.PER_SEAT)


class Held(NamedTuple):
    """Some copies of one thing that belongs to a seat."""

    family: str
    """What such things are called, such as `Faction`."""
    name: str
    value: object
    seat: int
    copies: int
    is_secret: bool
    is_collected: bool
    """Whether it lies among others, as a card in a hand does and a faction does not."""
    is_amount: bool = False
    """Whether it is only a word with a count, as goods are."""


def things_held(schema: Schema, rules: Game) -> Iterator[Held]:
    """Yield all that belongs to a seat in a position, whether or not anybody has seen it."""
    if schema.supplied is not None:
        return _held_in_json(schema, rules)
    return _Walk(schema).fields(schema.root, rules, None, False, 0)


def holdings_in(schema: Schema, rules: Game) -> Holdings:
    """Return what each seat holds, counted by family and name."""
    found: Holdings = {}
    for held in things_held(schema, rules):
        if held.family not in found:
            found[held.family] = [collections.Counter() for _ in rules.seats]
        found[held.family][held.seat][held.name] += held.copies
    return found


def kind_of_piece(schema: Schema, node: Node, piece: object) -> str | None:
    """Return the name of the kind of a piece that lies at a node, if it has one apart from its owner."""
    return next((held.name for held in _Walk(schema).held(node, piece, 0, True, 0)), None)


def _held_in_json(schema: Schema, rules: Game) -> Iterator[Held]:
    for seat in rules.seats:
        for _, place in project(schema, rules, seat).walk():
            for _, piece in place.items() if place.kind is Kind.PILE and place.owner == seat else ():
                name = piece.name.partition("@")[0].partition("#")[0]
                family = titled(name.partition("[")[0]) if "[" in name else "Piece"
                yield Held(family, name, None, seat, 1, place.node.seen_by is not Audience.EVERYONE, True)


class _Walk:
    """Reads live values through the schema, and enters only the nodes that may hold something of a seat's."""

    def __init__(self, schema: Schema) -> None:
        self._schema, self._seats = schema, range(schema.players)

    def fields(self, node: Node, value: Any, seat: int | None, is_many: bool, depth: int) -> Iterator[Held]:
        values = fields_of(value)
        own = values.get(node.owner_field or "")
        seat = own if type(own) is int and own in self._seats else seat
        for name, field in node.fields.items():
            if values.get(name) is not None and (seat is not None or self._may_be_owned(field)):
                for held in self.held(field, values[name], seat, is_many, depth + 1):
                    is_vague = held.family in (*_VAGUE_CLASSES, "Name") and depth > 0
                    yield held._replace(family=titled(type(value).__name__)) if is_vague else held

    def held(self, node: Node, value: Any, seat: int | None, is_many: bool, depth: int) -> Iterator[Held]:
        kind, seat = kind_of(type(value)), seat if node.owner is None else node.owner
        if depth > _DEEPEST or kind in (None, Kind.PACK) or node.kind is Kind.REFERENCE:
            return
        if _is_thing(node, value):
            if seat is not None:
                yield _held(node, value, seat, 1, is_many)
        elif kind is Kind.RECORD:
            known = node if node.fields else self._schema.record(type(value))
            yield from self.fields(known, value, seat, is_many, depth + 1)
        elif isinstance(value, Pile | Hand | Secret):
            cards = ([value.value] if value.is_set else []) if isinstance(value, Secret) else list(value)
            for card in cards if seat is not None else ():
                if not isinstance(card, bool | None) and seat is not None:
                    is_among = is_many or type(value) in (Pile, Hand)
                    yield _held(node, card, seat, 1, is_among)
        elif kind in _SEAT_OF_ITEM:
            yield from self._items(node, value, seat, is_many, depth + 1)

    def _items(self, node: Node, value: Any, seat: int | None, is_many: bool, depth: int) -> Iterator[Held]:
        item = node.item or Node(Kind.OPAQUE, node.steps, seen_by=node.seen_by)
        if node.kind is Kind.PER_SEAT or self._is_dealt_round(node):
            for own, each in value.items() if isinstance(value, Mapping) else enumerate(value):
                if each is not None and own in self._seats:
                    yield from self.held(item, each, own, is_many, depth)
        elif isinstance(value, Mapping) and item.kind is Kind.SEAT:
            for key, own in value.items():
                if own in self._seats and kind_of(type(key)) is Kind.RECORD:
                    yield _held(node, key, own, 1, True)
        elif isinstance(value, Mapping) and item.kind in (Kind.NUMBER, Kind.FLAG):
            for key, count in value.items() if seat is not None else ():
                if seat is not None and type(count) in (int, bool) and count > 0 and _is_thing(item, key):
                    held = _held(node, key, seat, int(count), True)
                    yield held._replace(is_amount=kind_of(type(key)) is not Kind.RECORD)
        else:
            for each in contents_of(value):
                if each is not None:
                    yield from self.held(item, each, seat, True, depth)

    def _is_dealt_round(self, node: Node) -> bool:
        """Return whether a node is a shuffled list that always has one entry for each seat."""
        return node.is_shuffled and node.length == len(self._seats)

    def _may_be_owned(self, node: Node) -> bool:
        return self._is_dealt_round(node) or any(
            each.is_owned
            or each.owner is not None
            or each.owner_field
            or each.kind in (Kind.PER_SEAT, Kind.SEAT)
            for each in node.walk()
        )


def _is_thing(node: Node, value: object) -> bool:
    """Return whether a value is a name or a card, and not an object that merely holds some."""
    if isinstance(value, enum.Enum | str):
        return value != ""
    if kind_of(type(value)) is not Kind.RECORD or not is_unchangeable(value):
        return False
    return node.owner_field is None


def _held(node: Node, value: object, seat: int, copies: int, is_many: bool) -> Held:
    is_plain = type(value).__module__ == "builtins"
    family = titled(node.attribute if is_plain else type(value).__name__)
    is_secret = node.seen_by is not Audience.EVERYONE or node.is_shuffled
    return Held(family, notation_of(value), value, seat, copies, is_secret, is_many)
