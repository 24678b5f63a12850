"""The nodes of a schema: what each part of a game's state is, whose it is, and who sees it."""

from __future__ import annotations

import enum
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Final

from playtable.rules.boards import Topology

ITEM: Final = "[]"
"""The step from a collection to what it holds: a list's items, a map's values, a board's pieces."""


class Kind(enum.StrEnum):
    """What a part of the state is."""

    FLAG = "flag"
    NUMBER = "number"
    SEAT = "seat"
    """A number that names a seat. Values outside the seats, such as -1, mean nobody."""
    TEXT = "text"
    ENUM = "enum"
    CELL = "cell"
    CELLS = "cells"
    WALLS = "walls"
    BOARD = "board"
    PER_SEAT = "one-per-seat"
    """A list or tuple in seat order, or a dict by seat."""
    LIST = "list"
    SET = "set"
    TUPLE = "tuple"
    """A tuple of fixed length, such as coordinates. Its `fields` are named "0", "1" and so on."""
    MAP = "map"
    PACK = "pack"
    PILE = "pile"
    HAND = "hand"
    SECRET = "secret"
    RECORD = "record"
    """An object of the author's, with `fields`."""
    REFERENCE = "reference"
    """An object that points back at one around it, or lies too deep. It is only named."""
    OPAQUE = "opaque"
    """Anything else: an object of another library, a mixture of kinds, or a place never seen to be filled."""


class Audience(enum.StrEnum):
    """Who sees a part of the state."""

    EVERYONE = "everyone"
    OWNER = "its owner"
    """Its owner, and others only as they are shown it."""
    SHOWN = "those shown it"
    NOBODY = "nobody"


@dataclass(eq=False)
class Node:
    """One place in the state. All the items of a collection share a node."""

    kind: Kind
    steps: tuple[str, ...] = ()
    """The way here from the game: names of attributes, places in tuples, and `ITEM`."""
    classes: tuple[type, ...] = ()
    """The classes that the value was found to have, None's aside. An object may be of a subclass."""
    may_be_none: bool = False
    """Whether it may be None or, for an attribute, not made yet."""
    fields: Mapping[str, Node] = field(default_factory=dict)
    item: Node | None = None
    key: Node | None = None
    """A map's keys."""
    values: tuple[Any, ...] = ()
    """Known values: an enum's members, the texts in the rules, the kinds in a pack, the keys at the start."""
    is_closed: bool = False
    """Whether `values` are all that it can ever have."""
    length: int | None = None
    """For a list, its length if that is known never to change."""
    topology: Topology | None = None
    is_owned: bool = False
    """Whether it lies in an entry of a one-per-seat node or in an object with an `owner_field`."""
    owner: int | None = None
    """The seat that it belongs to otherwise, as a lone `Hand` does."""
    owner_field: str | None = None
    """For a piece or a player in a collection, the field that names the seat that it belongs to."""
    seen_by: Audience = Audience.EVERYONE
    can_change: bool = True
    is_shuffled: bool = False
    """Whether it is a plain list that the rules shuffle and keep. Only its length is seen."""
    is_dealt: bool = False
    """Whether it is a private place that the rules fill from a shuffled list."""

    @property
    def path(self) -> str:
        """Where it lies, as in `clans[].goods`."""
        return "".join(step if step == ITEM else f".{step}" for step in self.steps).removeprefix(".")

    @property
    def is_grid(self) -> bool:
        """Whether it is a list of rows of one fixed length, which the rules use as a board."""
        rows = self.item
        return (
            self.kind is Kind.LIST
            and rows is not None
            and rows.kind is Kind.LIST
            and min(self.length or 0, rows.length or 0) >= 2
        )

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it, keys aside, parents first."""
        yield self
        for child in [*self.fields.values(), *([self.item] if self.item else [])]:
            yield from child.walk()
