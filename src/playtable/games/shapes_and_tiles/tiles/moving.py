"""Tiles that move shapes or other tiles."""

from __future__ import annotations

from collections.abc import Iterator

from playtable.games.shapes_and_tiles.board import GRID, Plan, Site
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByCount, RuledByPower
from playtable.rules import Seat


class Aqueduct(RuledByPower):
    """Use (ruler, once): pay; choose a shape of either owner on a tile where you are present; choose a
    different tile with room where you are present. All shapes of that owner and kind on the first tile
    move to the second, while it has room.
    """

    slots = 5
    to_rule = 3

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        if here.ready and here.ruler == seat:
            for paid in here.payments(seat):
                present = game.board.where_present(seat, paid)
                yield from game.board.journeys(present, present, paid)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        plan = game.choose_plan(self, seat, "move which shapes?", self.plans(game, here, seat))
        there = game.choose_destination(self, seat, plan)
        here.ready = False
        game.pay(self, plan)
        for mark in plan.mark.site.marks(plan.mark.shape.owner, plan.mark.shape.kind):
            game.move_shape(self, mark, there)


class Highway(RuledByPower):
    """Use (power {needs}+, once): pay, unless you are the ruler; choose any shape on any tile; move it to
    another tile.
    """

    slots = 5
    to_rule = 5
    needs = 3

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        if here.ready and here.power(seat) >= self.needs:
            if here.ruler == seat:
                yield from game.board.journeys(GRID.cells, GRID.cells)
            else:
                for paid in here.payments(seat):
                    yield from game.board.journeys(GRID.cells, GRID.cells, paid)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        plan = game.choose_plan(self, seat, "move which shape?", self.plans(game, here, seat))
        there = game.choose_destination(self, seat, plan)
        here.ready = False
        game.pay(self, plan)
        game.move_shape(self, plan.mark, there)


class Road(RuledByPower):
    """Use (power {needs}+, once): move a shape of either owner to another tile. It must come from a tile
    adjacent to Road; with power {middle_power}+, from such a tile or one where you are present; with
    {high_power}+, from any tile.
    """

    slots = 5
    to_rule = 1
    needs = 3
    middle_power = 5
    high_power = 7

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        if here.ready and here.power(seat) >= self.needs:
            reach = here.adjacent
            if here.power(seat) >= self.high_power:
                reach = GRID.cells
            elif here.power(seat) >= self.middle_power:
                reach |= game.board.where_present(seat)
            yield from game.board.journeys(reach, GRID.cells)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        plan = game.choose_plan(self, seat, "move which shape?", self.plans(game, here, seat))
        there = game.choose_destination(self, seat, plan)
        here.ready = False
        game.move_shape(self, plan.mark, there)


class TeleportingCabinet(RuledByCount):
    """Use (ruler, once): choose a shape on an adjacent tile; choose a shape on any tile but that one. The
    two, whatever their owners and kinds, exchange slots.
    """

    slots = 5
    to_rule = 1

    def plans(self, game: Table, here: Site, seat: Seat) -> Iterator[Plan]:
        # The ruler's own shape here will always do for the second choice.
        if here.ready and here.ruler == seat:
            for mark in game.board.shapes_on(here.adjacent):
                yield Plan(None, mark)

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        first = game.choose_plan(self, seat, "exchange which shape?", self.plans(game, here, seat)).mark
        others = game.board.shapes_on(GRID.cells.minus(first.site.position))
        second = game.choose_shape(self, seat, f"exchange the {first.shape.words} with which shape?", others)
        here.ready = False
        first.site.put(first.slot, second.shape)
        second.site.put(second.slot, first.shape)
        game.log(
            f"{self}: a {first.shape.words} on {first.site} and a {second.shape.words} on {second.site} "
            "exchange slots."
        )


class Orbit(RuledByCount):
    """Use (ruler, once): choose any tile. The tiles of its row shift one position left, the leftmost
    going round to the right end.
    """

    slots = 3
    to_rule = 1

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ready and here.ruler == seat

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        row = game.choose_tile(self, seat, "shift the row of which tile?", GRID.cells).position.y
        here.ready = False
        left, middle, right = [game.board[position] for position in GRID.row(row)]
        game.board.exchange(left, middle)
        game.board.exchange(left, right)
        game.log(f"{self}: the row is now {middle}, {right}, {left}.")


class RedDwarf(RuledByCount):
    """Use (present here): pay; choose any two tiles; they exchange positions."""

    slots = 3
    to_rule = 1

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.total(seat) > 0

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        paid = game.choose_payment(here, seat)
        first, second = game.choose_two_tiles(self, seat)
        game.burn(self, paid)
        game.exchange_tiles(self, first, second)


class Wormhole(RuledByCount):
    """Use ({kinds}+ different kinds of yours here, once): choose any two tiles; they exchange positions."""

    slots = 3
    to_rule = 1
    kinds = 2

    def can_use(self, game: Table, here: Site, seat: Seat) -> bool:
        return here.ready and sum(count > 0 for count in here.counts(seat)) >= self.kinds

    def use(self, game: Table, here: Site, seat: Seat) -> None:
        first, second = game.choose_two_tiles(self, seat)
        here.ready = False
        game.exchange_tiles(self, first, second)
