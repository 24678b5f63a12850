"""The nodes of a schema, which say what each place in the state is, and the parts of a projection."""

from __future__ import annotations

import enum
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from playtable.compiler.live import attributes_of, is_unchangeable
from playtable.rules.actions.domains import notation_of, writes_itself
from playtable.rules.boards import Grid, Topology
from playtable.rules.boards.topology import MAX_CELLS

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


SCALARS: Final = (Kind.FLAG, Kind.NUMBER, Kind.SEAT, Kind.TEXT, Kind.ENUM, Kind.OPAQUE)
"""The kinds of part that are one word or number, or nothing."""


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
    is_spelled_out: bool = False
    """For text, whether the rules look at its letters one by one."""
    length: int | None = None
    """For a list, its length if that is known never to change."""
    is_resized: bool = False
    """Whether the rules add to it or take from it."""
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
    hides_length: bool = False
    """Whether those who cannot see into it do not learn how much it holds either."""
    title: str = ""
    """What people call it, where its path does not say."""
    address: str = ""
    """What actions call a pile, or write before the names of a board's cells."""

    @property
    def path(self) -> str:
        """Where it lies, as in `clans[].goods`."""
        return "".join(step if step == ITEM else f".{step}" for step in self.steps).removeprefix(".")

    @functools.cached_property
    def attribute(self) -> str:
        """The name of the nearest attribute that holds it."""
        return next((step for step in reversed(self.steps) if step.isidentifier()), "")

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


@dataclass(slots=True, eq=False)
class Part:
    """One value in a projection, with what it holds."""

    kind: Kind
    """That of the value itself. None, and whatever is never sent, is `OPAQUE`."""
    node: Node
    value: Any
    """The live value. Read it only where there are no `parts`: a pile's is there to tell piles apart."""
    owner: int | None = None
    parts: Sequence[Part | None] = ()
    """Its items or fields, with None for each that the seat has not seen. A set secret has one."""
    keys: Sequence[Any] | None = None
    """For each of `parts`, its field's name, its cell or its key. Lists, sets and piles have none."""
    name: str = ""
    """The notation of an object that is known by it, such as a card."""

    @property
    def topology(self) -> Topology:
        """A board's."""
        return self.node.topology if self.value is None and self.node.topology else self.value.topology

    @property
    def is_constant(self) -> bool:
        """Whether the value is frozen all through."""
        return is_unchangeable(self.value)

    @property
    def label(self) -> str:
        """What an object may be called: its own `str`, unless that could spell out what is hidden in it."""
        hides = any(name[0] == "_" for name in attributes_of(self.value)) and not self.is_constant
        hides = hides or any(part.node.is_shuffled for _, part in self.walk())
        name = type(self.value).__name__
        return str(self.value) if writes_itself(self.value) and not hides else titled(name)

    def as_board(self) -> Part | None:
        """Return a list of equal rows as a board, unless they are rows of cards with no gaps."""
        rows = [row for _, row in self.items() if row.kind is Kind.LIST and type(row.value) is not tuple]
        if (
            self.kind is not Kind.LIST
            or len(rows) != len(self.parts)
            or len(rows) < 3
            or rows[0].node.is_resized
        ):
            return None
        width, entries = len(rows[0].parts), [entry for row in rows for entry in row.parts]
        if not 3 <= width <= MAX_CELLS // len(rows) or any(len(row.parts) != width for row in rows):
            return None
        if not all(entry and (entry.kind in SCALARS or entry.node.may_be_none) for entry in entries):
            return None
        grid = plain_grid(width, len(rows))
        pieces = {
            grid.cell(at): entry
            for at, entry in enumerate(entries)
            if entry and entry.kind is not Kind.OPAQUE
        }
        node = Node(Kind.BOARD, self.node.steps, item=rows[0].node.item, topology=grid)
        return Part(Kind.BOARD, node, None, self.owner, list(pieces.values()), list(pieces))

    def items(self) -> Iterator[tuple[Any, Part]]:
        """Yield each part that is seen, after its key or else its place."""
        for key, part in zip(self.keys or range(len(self.parts)), self.parts, strict=True):
            if part is not None:
                yield key, part

    def walk(self, path: str = "") -> Iterator[tuple[str, Part]]:
        """Yield this part and all within it, after paths such as `clans[1].goods`. A card is not entered."""
        yield path, self
        for key, part in () if self.name else self.items():
            step = f".{key}" if self.kind is Kind.RECORD else f"[{notation_of(key)}]"
            yield from part.walk((path + step).removeprefix("."))


@functools.lru_cache(maxsize=4096)
@functools.lru_cache(maxsize=4096)
def titled(name: str) -> str:
    """Return `last_trick` or `lastTrick` as `Last trick`."""
    words = re.sub(r"(?<=[a-z])([A-Z])(?=[a-z])", lambda found: " " + found[1].lower(), name)
    words = " ".join(words.replace("_", " ").split())
    return words[:1].upper() + words[1:]


@functools.lru_cache(maxsize=64)
def plain_grid(width: int, height: int) -> Grid:
    """Return the topology of a board that the rules keep in some other way, such as a list of rows."""
    return Grid(width, height, top_down=True)
