"""Tiles that burn shapes on other tiles."""

from __future__ import annotations

from playtable.games.shapes_and_tiles.board import Mark, Site
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByPower
from playtable.rules import Cells, Seat


class Spear(RuledByPower):
    """Use (power {needs}+, once): pay; choose a shape of either owner on a tile where you are present;
    burn it; {points:+}. The ruler also pays, but chooses on any tile and loses no points.
    """

    slots = 5
    to_rule = 5
    needs = 3
    points = -2

    def reach(self, game: Table, here: Site, seat: Seat, paid: Mark) -> Cells:
        return game.board.with_shapes(paid) if here.ruler == seat else game.board.where_present(seat, paid)

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        if not here.ready or here.power(seat) < self.needs:
            return False
        return any(self.reach(game, here, seat, paid) for paid in here.marks(seat))

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        began_as_ruler = here.ruler == seat
        paid = game.choose_payment(here, seat)
        shapes = game.board.shapes_on(self.reach(game, here, seat, paid), paid)
        victim = game.choose_shape(self, seat, "burn which shape?", shapes)
        here.ready = False
        game.burn(self, paid)
        game.burn(self, victim)
        if not began_as_ruler:
            game.score(self, seat, self.points)


class Sword(RuledByPower):
    """Use (ruler): pay; choose a shape of either owner on an adjacent tile; burn it."""

    slots = 3
    to_rule = 2

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ruler == seat and any(game.board[position].filled > 0 for position in here.adjacent)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        paid = game.choose_payment(here, seat)
        victim = game.choose_shape(self, seat, "burn which shape?", game.board.shapes_on(here.adjacent))
        game.burn(self, paid)
        game.burn(self, victim)
