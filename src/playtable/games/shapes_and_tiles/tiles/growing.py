"""Tiles that put new shapes on the board."""

from __future__ import annotations

from typing import ClassVar

from playtable.games.shapes_and_tiles.board import Site
from playtable.games.shapes_and_tiles.shapes import CIRCLE, SQUARE, TRIANGLE, Kind, opponent
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByCount
from playtable.rules import Seat


class Boron(RuledByCount):
    """End: each receives here a circle per square they have here. Final: ruler {final_points:+}."""

    slots = 11
    to_rule = 1
    final_points = 3

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            game.receive(self, seat, CIRCLE, here, here.count(seat, SQUARE))

    def final_score(self, here: Site) -> int:
        return self.final_points


class Carbon(RuledByCount):
    """End: each receives here a circle per circle they have here. Use ({burns}+ circles of yours here):
    burn your first {burns} circles here, then receive a triangle here. Final: ruler {final_points:+}.
    """

    slots = 9
    to_rule = 1
    burns = 3
    final_points = 3

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            game.receive(self, seat, CIRCLE, here, here.count(seat, CIRCLE))

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.count(seat, CIRCLE) >= self.burns

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        game.burn_all(self, here.marks(seat, CIRCLE)[: self.burns])
        game.receive(self, seat, TRIANGLE, here)

    def final_score(self, here: Site) -> int:
        return self.final_points


class Nitrogen(RuledByCount):
    """End: each, per triangle they have here, receives here a square and then a circle. Use (all three
    kinds of yours here): burn your first circle, first square and first triangle here; {points:+}.
    """

    slots = 11
    to_rule = 1
    points = 4

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            for _ in range(here.count(seat, TRIANGLE)):
                game.receive(self, seat, SQUARE, here)
                game.receive(self, seat, CIRCLE, here)

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return min(here.counts(seat)) > 0

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        game.burn_all(self, [mark for mark in here.marks(seat) if mark == here.first(mark.shape)])
        game.score(self, seat, self.points)


class Evolution(RuledByCount):
    """Triangles cannot be placed here. End: each burns their shapes here one by one, and for each receives
    here the next kind (circle to square, square to triangle, triangle to circle). Use ({burns}+ triangles
    of yours here): burn your first {burns} triangles here; produce {circles} circles; {points:+}.
    Final: ruler {final_points:+}.
    """

    slots = 7
    to_rule = 1
    burns = 3
    circles = 4
    points = 8
    final_points = -6

    def allows(self, kind: Kind) -> bool:
        return kind != TRIANGLE

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            for mark in here.marks(seat):
                if game.burn(self, mark):
                    game.receive(self, seat, Kind((mark.shape.kind + 1) % len(Kind)), here)

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.count(seat, TRIANGLE) >= self.burns

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        game.burn_all(self, here.marks(seat, TRIANGLE)[: self.burns])
        game.produce(self, seat, CIRCLE, self.circles)
        game.score(self, seat, self.points)

    def final_score(self, here: Site) -> int:
        return self.final_points


class Animal(RuledByCount):
    """What Chicken, Lion and Wolf share: the ruler has their Use, and the other player is paid for it."""

    consolation: ClassVar[Kind]

    def at_start(self, game: Table, here: Site) -> None:
        if here.ruler is not None:
            game.produce(self, opponent(here.ruler), self.consolation)

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ready and here.ruler == seat


class Chicken(Animal):
    """Start: if there is a ruler, the other player produces a circle. Use (ruler, once): choose an
    adjacent tile, even a full one; {points:+}; receive a circle there.
    """

    slots = 3
    to_rule = 1
    points = 1
    consolation = CIRCLE

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        there = game.choose_tile(self, seat, "receive a circle where?", here.adjacent)
        here.ready = False
        game.score(self, seat, self.points)
        game.receive(self, seat, CIRCLE, there)


class Lion(Animal):
    """Start: if there is a ruler, the other player produces a square. Use (ruler, once): choose an
    adjacent tile, even a full one; receive {circles} circles there.
    """

    slots = 3
    to_rule = 1
    circles = 2
    consolation = SQUARE

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        there = game.choose_tile(self, seat, "receive circles where?", here.adjacent)
        here.ready = False
        game.receive(self, seat, CIRCLE, there, self.circles)


class Wolf(Animal):
    """Start: if there is a ruler, the other player produces a triangle. Use (ruler, once): choose an
    adjacent tile, even a full one; receive {squares} squares there.
    """

    slots = 3
    to_rule = 1
    squares = 2
    consolation = TRIANGLE

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        there = game.choose_tile(self, seat, "receive squares where?", here.adjacent)
        here.ready = False
        game.receive(self, seat, SQUARE, there, self.squares)
