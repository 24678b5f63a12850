"""The seven graveyard powers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from playtable.games.shapes_and_tiles.board import GRID, Mark
from playtable.games.shapes_and_tiles.cards import Card
from playtable.games.shapes_and_tiles.players import Grave
from playtable.games.shapes_and_tiles.shapes import CIRCLE, COLOURS, SQUARE, TRIANGLE, Kind
from playtable.games.shapes_and_tiles.table import Table
from playtable.rules import Seat


class Power(Card):
    """A power's rules. `here` is the copy that belongs to `seat`."""

    required = ("slots", "accepts")

    slots: int
    accepts: ClassVar[tuple[Kind, ...]]

    @property
    def face(self) -> dict[str, object]:
        return super().face | {"kind": "Power", "accepts": self.accepts, "slots": self.slots, "copies": 2}

    def at_start(self, game: Table, here: Grave, seat: Seat) -> None:
        """The Start effect."""

    def can_use(self, game: Table, here: Grave, seat: Seat) -> bool:
        """Whether the owner meets the Use's condition and can make all its choices."""
        return False

    def use(self, game: Table, here: Grave, seat: Seat) -> None:
        """The Use effect. It asks all its choices before anything happens."""


class Well(Power):
    """Start: if full, produce {circles} circles."""

    slots = 4
    accepts = (CIRCLE,)
    circles = 2

    def at_start(self, game: Table, here: Grave, seat: Seat) -> None:
        if here.is_full:
            game.produce(self, seat, CIRCLE, self.circles)


class Garden(Power):
    """Start: if full, produce a circle."""

    slots = 3
    accepts = (CIRCLE, SQUARE)

    def at_start(self, game: Table, here: Grave, seat: Seat) -> None:
        if here.is_full:
            game.produce(self, seat, CIRCLE)


class Quarry(Power):
    """Start: if full, produce a triangle."""

    slots = 3
    accepts = (SQUARE,)

    def at_start(self, game: Table, here: Grave, seat: Seat) -> None:
        if here.is_full:
            game.produce(self, seat, TRIANGLE)


class Forge(Power):
    """Use (full): burn the circles in its last {burns} slots; produce a triangle."""

    slots = 5
    accepts = (CIRCLE,)
    burns = 2

    def can_use(self, game: Table, here: Grave, seat: Seat) -> bool:
        return here.is_full

    def use(self, game: Table, here: Grave, seat: Seat) -> None:
        here.empty_last(self.burns)
        game.log(f"{self}: {COLOURS[seat]} burns {CIRCLE.counted(self.burns)} on it.")
        game.produce(self, seat, TRIANGLE)


class Pyre(Power):
    """Use (not empty): burn everything on it. For {few}+ shapes, produce a circle; for {many}+, produce
    {circles} circles and {points:+} instead.
    """

    slots = 5
    accepts = (CIRCLE, SQUARE)
    few = 2
    many = 5
    circles = 3
    points = 2

    def can_use(self, game: Table, here: Grave, seat: Seat) -> bool:
        return here.filled > 0

    def use(self, game: Table, here: Grave, seat: Seat) -> None:
        burned = here.filled
        here.empty_last(self.slots)
        game.log(f"{self}: {COLOURS[seat]} burns everything on it ({burned}).")
        if burned >= self.many:
            game.produce(self, seat, CIRCLE, self.circles)
            game.score(self, seat, self.points)
        elif burned >= self.few:
            game.produce(self, seat, CIRCLE)


class Altar(Power):
    """Use (full, once): choose a shape of yours on any tile; burn it; {points:+}."""

    slots = 3
    accepts = (CIRCLE, SQUARE)
    points = 5

    def offerings(self, game: Table, seat: Seat) -> Iterator[Mark]:
        for site in game.board.sites:
            yield from site.marks(seat)

    def can_use(self, game: Table, here: Grave, seat: Seat) -> bool:
        return here.ready and here.is_full and any(self.offerings(game, seat))

    def use(self, game: Table, here: Grave, seat: Seat) -> None:
        offering = game.choose_shape(self, seat, "burn which shape?", self.offerings(game, seat))
        here.ready = False
        game.burn(self, offering)
        game.score(self, seat, self.points)


class Lever(Power):
    """Use (full, once): choose any tile; choose one adjacent to it; the two exchange positions."""

    slots = 2
    accepts = (SQUARE,)

    def can_use(self, game: Table, here: Grave, seat: Seat) -> bool:
        return here.ready and here.is_full

    def use(self, game: Table, here: Grave, seat: Seat) -> None:
        first = game.choose_tile(self, seat, "exchange which tile?", GRID.cells)
        second = game.choose_tile(self, seat, f"exchange {first} with which tile?", first.adjacent)
        here.ready = False
        game.exchange_tiles(self, first, second)
