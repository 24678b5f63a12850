"""Tiles that burn shapes on other tiles."""

from __future__ import annotations

from collections.abc import Iterator

from playtable.games.shapes_and_tiles.board import GRID, Plan, Site
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByPower
from playtable.rules import Seat


class Spear(RuledByPower):
    """Use (power {needs}+, once): pay; choose a shape of either owner on a tile where you are present;
    burn it; {points:+}. The ruler also pays, but chooses on any tile and loses no points.
    """

    slots = 5
    to_rule = 5
    needs = 3
    points = -2

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        if here.ready and here.power(seat) >= self.needs:
            for paid in here.payments(seat):
                reach = GRID.cells if here.ruler == seat else game.board.where_present(seat, paid)
                for victim in game.board.shapes_on(reach, paid):
                    yield Plan(paid, victim)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        began_as_ruler = here.ruler == seat
        plan = game.choose_plan(self, seat, "burn which shape?", self.plans(game, here, seat))
        here.ready = False
        game.pay(self, plan)
        game.burn(self, plan.mark)
        if not began_as_ruler:
            game.score(self, seat, self.points)


class Sword(RuledByPower):
    """Use (ruler): pay; choose a shape of either owner on an adjacent tile; burn it."""

    slots = 3
    to_rule = 2

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        if here.ruler == seat:
            for victim in game.board.shapes_on(here.adjacent):
                for paid in here.payments(seat):
                    yield Plan(paid, victim)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        plan = game.choose_plan(self, seat, "burn which shape?", self.plans(game, here, seat))
        game.pay(self, plan)
        game.burn(self, plan.mark)
