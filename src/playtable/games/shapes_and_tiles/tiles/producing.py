"""Tiles that produce shapes for the bank."""

from __future__ import annotations

from typing import ClassVar

from playtable.games.shapes_and_tiles.board import Site
from playtable.games.shapes_and_tiles.shapes import CIRCLE, SQUARE, TRIANGLE, Kind, Shape
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByCount, RuledByPower
from playtable.rules import Seat


class School(RuledByPower):
    """What Algebra, Calculus and Geometry share."""

    yields: ClassVar[Kind]
    needs: int

    def at_start(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            if here.power(seat) >= self.needs:
                game.produce(self, seat, self.yields)
        if here.ruler is not None:
            game.produce(self, here.ruler, self.yields)


class Algebra(School):
    """Start: each with power {needs}+ produces a circle. Then the ruler produces a circle."""

    slots = 3
    to_rule = 5
    needs = 3
    yields = CIRCLE


class Calculus(School):
    """Start: each with power {needs}+ produces a square. Then the ruler produces a square."""

    slots = 5
    to_rule = 8
    needs = 5
    yields = SQUARE


class Geometry(School):
    """Start: each with power {needs}+ produces a triangle. Then the ruler produces a triangle."""

    slots = 7
    to_rule = 10
    needs = 7
    yields = TRIANGLE


class Combinatorics(RuledByCount):
    """End: each produces a circle per pair of their circles here, then likewise squares and triangles.
    They get {points:+} per shape produced, times their number of sets of all three kinds here.
    """

    slots = 9
    to_rule = 1
    points = 3

    def at_end(self, game: Table, here: Site) -> None:
        for seat in game.player_order:
            circles, squares, triangles = here.counts(seat)
            game.produce(self, seat, CIRCLE, circles // 2)
            game.produce(self, seat, SQUARE, squares // 2)
            game.produce(self, seat, TRIANGLE, triangles // 2)
            produced = circles // 2 + squares // 2 + triangles // 2
            game.score(self, seat, self.points * min(circles, squares, triangles) * produced)


class Jupiter(RuledByPower):
    """Use (power {needs}+ and a square of yours here, once): the ruler, if any, gets {points:+}, whoever
    the user is; burn your first square here; produce a triangle.
    """

    slots = 5
    to_rule = 6
    needs = 4
    points = 3

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ready and here.power(seat) >= self.needs and here.count(seat, SQUARE) > 0

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        here.ready = False
        if here.ruler is not None:
            game.score(self, here.ruler, self.points)
        game.burn(self, here.first(Shape(seat, SQUARE)))
        game.produce(self, seat, TRIANGLE)


class Pluto(RuledByCount):
    """Use (ruler with {burns}+ circles here): burn your first {burns} circles here; produce a square."""

    slots = 5
    to_rule = 1
    burns = 2

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ruler == seat and here.count(seat, CIRCLE) >= self.burns

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        game.burn_all(self, here.marks(seat, CIRCLE)[: self.burns])
        game.produce(self, seat, SQUARE)


class Saturn(RuledByPower):
    """Use (ruler with a triangle here, once): burn your first triangle here; produce {squares} squares."""

    ruling = "Power {to_rule}, with a lead of {lead}+"
    slots = 5
    to_rule = 4
    lead = 2
    squares = 2

    def find_ruler(self, here: Site) -> Seat | None:
        return super().find_ruler(here) if here.lead >= self.lead else None

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ready and here.ruler == seat and here.count(seat, TRIANGLE) > 0

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        here.ready = False
        game.burn(self, here.first(Shape(seat, TRIANGLE)))
        game.produce(self, seat, SQUARE, self.squares)


class Turbine(RuledByCount):
    """Use (ruler, once): produce a circle if your peak is {circle_peak}+, a square if {square_peak}+,
    a triangle if {triangle_peak}+.
    """

    slots = 3
    to_rule = 1
    circle_peak = 6
    square_peak = 10
    triangle_peak = 14

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ready and here.ruler == seat

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        here.ready = False
        peak = game.board.peak(seat)
        if peak >= self.triangle_peak:
            game.produce(self, seat, TRIANGLE)
        elif peak >= self.square_peak:
            game.produce(self, seat, SQUARE)
        elif peak >= self.circle_peak:
            game.produce(self, seat, CIRCLE)
