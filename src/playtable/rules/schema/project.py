"""A seat's projection: the state as that seat knows it, read through the schema.

Views, text, the table, events and the report all start from this, so it alone decides what a seat is sent.
"""

from __future__ import annotations

import dataclasses
from typing import Any, Final

from playtable.compiler.live import is_unchangeable
from playtable.errors import RulesError
from playtable.rules.actions.domains import hyphenated, notation_of, writes_itself
from playtable.rules.game import Game
from playtable.rules.schema.infer import Schema
from playtable.rules.schema.nodes import Audience, Kind, Node, Part
from playtable.rules.schema.values import fields_of, kind_of
from playtable.rules.viewable import Viewable

_DEEPEST_RECORD: Final = 3
"""Objects within objects are only named from this depth on."""
_DEEPEST: Final = 200
"""More than the levels that a value of a game in JSON may have, and within Python's limit on recursion."""
_MOST_CARDS: Final = 20_000
_ANY: Final = Node(Kind.OPAQUE)
_LEAVES: Final = frozenset({Kind.FLAG, Kind.NUMBER, Kind.TEXT, Kind.ENUM, Kind.CELL, Kind.CELLS, Kind.WALLS})
_OPAQUE, _SEAT, _NUMBER = Kind.OPAQUE, Kind.SEAT, Kind.NUMBER  # An enum's members are slow to look up.
_UNSENT: Final = frozenset({None, Kind.OPAQUE, Kind.PACK})


def project(schema: Schema, game: Game, seat: int | None) -> Part:
    """Return a position as a seat knows it, or with no seat as a spectator does."""
    return _Projector(schema, seat).fields(Part(Kind.RECORD, schema.root, game), 0)


class Projections:
    """The projections of a position that no longer changes, which share whatever every seat sees alike.

    Where nothing is hidden, all seats get one and the same `Part`. No reader may change it.
    """

    def __init__(self, schema: Schema, game: Game) -> None:
        self.game = game
        self._schema = schema
        self._public: dict[str, Part] = {}
        self._by_seat: dict[int | None, Part] = {}

    def of(self, seat: int | None) -> Part:
        """Return what `project` would."""
        if seat not in self._by_seat:
            first = next(iter(self._by_seat.values()), None)
            if first is None or len(self._public) < len(first.parts):
                root = Part(Kind.RECORD, self._schema.root, self.game)
                first = _Projector(self._schema, seat).fields(root, 0, self._public)
            self._by_seat[seat] = first
        return self._by_seat[seat]


def project_value(schema: Schema | None, value: Any, seat: int | None) -> Part:
    """Return any value as a seat knows it. With a schema, its objects' seats and shuffled lists are known."""
    return _Projector(schema, seat).part(_ANY, value, None, 0)


class _Projector:
    def __init__(self, schema: Schema | None, seat: int | None) -> None:
        self.schema = schema
        self.seat = seat
        self.seats = range(schema.players if schema else 0)
        self.cards = schema.cards if schema else {}
        self.around: list[int] = []
        """The identities of the objects and collections that the value at hand lies in."""
        self.looks = 0
        """How many times it has mattered which seat is looking."""

    def part(self, node: Node, value: Any, owner: int | None, depth: int) -> Part:
        if value is None:
            return Part(_OPAQUE, node, None, owner)
        if type(value) is int:
            return Part(_SEAT if node.kind is _SEAT and value in self.seats else _NUMBER, node, value, owner)
        kind = kind_of(type(value))
        if kind in _LEAVES:
            return Part(kind, node, value, owner)
        if (card := self.cards.get((node, id(value)))) is not None:
            return Part(
                card.kind,
                node,
                value,
                owner if card.owner is None else card.owner,
                card.parts,
                card.keys,
                card.name,
            )
        if node.is_shuffled and kind is Kind.LIST:
            return Part(kind, node, None, owner, [None] * len(value))
        if kind is None or kind in _UNSENT or (node.kind is Kind.OPAQUE and node.seen_by is Audience.NOBODY):
            return Part(Kind.OPAQUE, node, None, owner)
        part = Part(kind, node, value, owner if node.owner is None else node.owner)
        if kind is Kind.RECORD:
            return self._record(part, depth)
        if id(value) in self.around and self.around[-1] != id(value):
            return Part(Kind.OPAQUE, node, None, owner)  # An object points back at the list that it is in.
        if len(self.around) > _DEEPEST:
            raise RulesError(
                f"A {type(value).__name__} holds itself, or is nested more than {_DEEPEST} deep."
            )
        self.around.append(id(value))
        self._fill(part, depth)
        self.around.pop()
        return part

    def _fill(self, part: Part, depth: int) -> None:
        kind, node, value, owner = part.kind, part.node, part.value, part.owner
        item = node.item or _ANY
        if kind is Kind.PILE or kind is Kind.HAND:
            self.looks += 1
            known = value.known_to(self.seat)
            part.parts = [None if card is None else self.part(item, card, None, depth) for card in known]
        elif kind is Kind.SECRET:
            self.looks += 1
            if value.is_set:
                part.parts = [
                    self.part(item, value.value, owner, depth) if value.is_known(self.seat) else None
                ]
        elif kind is Kind.MAP or kind is Kind.BOARD:
            entries = list(value.items())
            part.keys = [key for key, _ in entries]
            if node.kind is Kind.PER_SEAT and all(key in self.seats for key in part.keys):
                part.kind = Kind.PER_SEAT
                part.parts = [self.part(item, each, seat, depth) for seat, each in entries]
            else:
                part.parts = [self.part(item, each, owner, depth) for _, each in entries]
        elif node.kind is Kind.PER_SEAT and kind is Kind.LIST and len(value) == len(self.seats):
            part.kind = Kind.PER_SEAT
            part.parts = [self.part(item, each, seat, depth) for seat, each in enumerate(value)]
        elif node.kind is Kind.TUPLE and kind is Kind.LIST and len(value) == len(node.fields):
            part.kind = Kind.TUPLE
            part.parts = [
                self.part(*pair, owner, depth) for pair in zip(node.fields.values(), value, strict=True)
            ]
        else:
            listed = sorted(value, key=notation_of) if kind is Kind.SET else value
            part.parts = [self.part(item, each, owner, depth) for each in listed]

    def _record(self, part: Part, depth: int) -> Part:
        value = part.value
        if isinstance(value, Viewable):
            self.looks += 1
            return value.project(part.node, self.seat)
        is_card = _has_name(value) and is_unchangeable(value)
        if is_card:
            part.name = notation_of(value)
        if depth >= _DEEPEST_RECORD + is_card or id(value) in self.around:
            part.kind = Kind.REFERENCE
            # A changing object's own `__str__` could spell out what is hidden in it.
            is_discreet = is_card or not writes_itself(value) or not self._hides_something(value)
            part.name = notation_of(value) if is_discreet else hyphenated(type(value).__name__)
            return part
        own = part.node.owner_field and getattr(value, part.node.owner_field, None)
        own = own if type(own) is int and own in self.seats else None
        part.owner = part.owner if own is None else own
        self.around.append(id(value))
        self.fields(part, depth + 1)
        self.around.pop()
        if is_card and self.schema:
            # The part keeps its card alive, so the identity is not used again.
            if len(self.cards) >= _MOST_CARDS:
                self.cards.clear()
            self.cards[part.node, id(value)] = dataclasses.replace(part, owner=own)
        return part

    def _hides_something(self, value: object) -> bool:
        below = self.schema.record(type(value)).walk() if self.schema else ()
        return any(node.seen_by is not Audience.EVERYONE for node in below)

    def fields(self, part: Part, depth: int, alike: dict[str, Part] | None = None) -> Part:
        """Fill in an object's public attributes. `alike` keeps those that are the same for every seat."""
        nodes, keys, parts = part.node.fields, [], []
        for name, value in fields_of(part.value).items():
            if name[:1] != "_" and (value is None or kind_of(type(value)) not in _UNSENT):
                node = nodes.get(name) or self._unforeseen(type(part.value), name)
                keys.append(name)
                looks = self.looks
                parts.append((alike and alike.get(name)) or self.part(node, value, part.owner, depth))
                if alike is not None and self.looks == looks:
                    alike[name] = parts[-1]
        part.keys, part.parts = keys, parts
        return part

    def _unforeseen(self, cls: type, name: str) -> Node:
        return _ANY if self.schema is None else self.schema.record(cls).fields.get(name, _ANY)


def _has_name(value: object) -> bool:
    return writes_itself(value) or isinstance(getattr(value, "name", None), str)
