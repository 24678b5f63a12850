"""The nine tiles as they lie on the table, and what can be read from them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Final

from playtable.games.shapes_and_tiles.shapes import BLUE, CIRCLE, RED, SQUARE, TRIANGLE, Kind, Shape
from playtable.rules import Cell, Cells, Grid, Seat

if TYPE_CHECKING:
    from playtable.games.shapes_and_tiles.tiles.base import Tile

GRID: Final = Grid(3, 3, top_down=True, names="123456789")


class Site:
    """A tile in play, with its position, its shapes and its cooldown."""

    def __init__(self, tile: Tile, position: Cell) -> None:
        self.tile = tile
        self.position = position
        self.ready = True
        """False while on cooldown."""
        self.slots: list[Shape | None] = [None for _ in range(tile.slots)]
        """Changed only by `put`, which keeps the rest in step."""
        self.filled = 0
        self.ruler: Seat | None = None
        self._tally = [0, 0, 0, 0, 0, 0]
        """Red's circles, squares and triangles, then blue's."""

    def __str__(self) -> str:
        return str(self.tile)

    @property
    def adjacent(self) -> Cells:
        return self.position.neighbours

    @property
    def has_room(self) -> bool:
        return self.filled < len(self.slots)

    @property
    def lead(self) -> int:
        """The difference in power."""
        return abs(self.power(RED) - self.power(BLUE))

    def count(self, seat: Seat, kind: Kind) -> int:
        return self._tally[3 * seat + kind]

    def counts(self, seat: Seat) -> tuple[int, int, int]:
        """A player's circles, squares and triangles."""
        return self.count(seat, CIRCLE), self.count(seat, SQUARE), self.count(seat, TRIANGLE)

    def total(self, seat: Seat) -> int:
        return sum(self.counts(seat))

    def power(self, seat: Seat) -> int:
        circles, squares, triangles = self.counts(seat)
        return circles + 2 * squares + 3 * triangles

    def marks(self, owner: Seat | None = None, kind: Kind | None = None) -> list[Mark]:
        """The shapes here, or those of one owner and kind, in slot order."""
        return [
            Mark(self, slot, shape)
            for slot, shape in enumerate(self.slots)
            if shape is not None
            and (owner is None or shape.owner == owner)
            and (kind is None or shape.kind == kind)
        ]

    def first(self, shape: Shape) -> Mark:
        return Mark(self, self.slots.index(shape), shape)

    def payments(self, seat: Seat) -> Iterator[Mark]:
        """A player's first shape of each kind here."""
        for kind in Kind:
            if self.count(seat, kind) > 0:
                yield self.first(Shape(seat, kind))

    def add(self, shape: Shape) -> Mark:
        """Put a shape in the first empty slot."""
        slot = self.slots.index(None)
        self.put(slot, shape)
        return Mark(self, slot, shape)

    def put(self, slot: int, shape: Shape | None) -> None:
        """Fill or empty a slot. This sets off nothing."""
        if (old := self.slots[slot]) is not None:
            self._tally[3 * old.owner + old.kind] -= 1
            self.filled -= 1
        if shape is not None:
            self._tally[3 * shape.owner + shape.kind] += 1
            self.filled += 1
        self.slots[slot] = shape
        self.ruler = self.tile.find_ruler(self)


@dataclass(frozen=True, slots=True)
class Mark:
    """A shape, marked by the slot in which it was seen."""

    site: Site
    slot: int
    shape: Shape

    @property
    def is_in_its_slot(self) -> bool:
        return self.site.slots[self.slot] == self.shape


@dataclass(frozen=True, slots=True)
class Plan:
    """One way to make the choices of a Use: a shape to pay with, a shape to act on, and where it may go."""

    paid: Mark | None
    mark: Mark
    destinations: Cells = GRID.no_cells


class Board:
    """The sites. A method that takes `paid` answers as if that shape were already gone."""

    def __init__(self) -> None:
        self.sites: list[Site] = []
        """In tile order."""

    def __getitem__(self, position: Cell) -> Site:
        return self.sites[position.index]

    def site_of(self, tile: Tile) -> Site:
        return next(site for site in self.sites if site.tile is tile)

    def exchange(self, first: Site, second: Site) -> None:
        first.position, second.position = second.position, first.position
        self.sites[first.position.index] = first
        self.sites[second.position.index] = second

    def with_room(self, paid: Mark | None = None) -> Cells:
        tiles = GRID.select(site.position for site in self.sites if site.has_room)
        return tiles if paid is None else tiles.plus(paid.site.position)

    def where_present(self, seat: Seat, paid: Mark | None = None) -> Cells:
        tiles = GRID.select(site.position for site in self.sites if site.total(seat) > 0)
        if paid is not None and paid.shape.owner == seat and paid.site.total(seat) == 1:
            return tiles.minus(paid.site.position)
        return tiles

    def shapes_on(self, tiles: Cells, paid: Mark | None = None) -> Iterator[Mark]:
        for position in tiles:
            site = self[position]
            for slot, shape in enumerate(site.slots):
                if shape is not None and not (paid is not None and paid.site is site and paid.slot == slot):
                    yield Mark(site, slot, shape)

    def journeys(self, origins: Cells, destinations: Cells, paid: Mark | None = None) -> Iterator[Plan]:
        """Each shape on the origins that could move to another of the destinations, which must have room."""
        with_room = destinations & self.with_room(paid)
        for mark in self.shapes_on(origins, paid):
            if ways := with_room.minus(mark.site.position):
                yield Plan(paid, mark, ways)

    def ruled_by(self, seat: Seat) -> Cells:
        return GRID.select(site.position for site in self.sites if site.ruler == seat)

    def presence(self, seat: Seat) -> int:
        return len(self.where_present(seat))

    def peak(self, seat: Seat) -> int:
        return max(site.power(seat) for site in self.sites)

    def chain(self, seat: Seat) -> int:
        """The number of tiles on the longest path through those that a player rules."""
        ruled = self.ruled_by(seat)
        return _longest_path(ruled, ruled)


def _longest_path(starts: Cells, unvisited: Cells) -> int:
    longest = 0
    for start in starts & unvisited:
        longest = max(longest, 1 + _longest_path(start.neighbours, unvisited.minus(start)))
    return longest
