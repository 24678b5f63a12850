"""Tiles that a placement, a produce, a receive or a burn sets off."""

from __future__ import annotations

from playtable.games.shapes_and_tiles.board import GRID, Mark, Site
from playtable.games.shapes_and_tiles.shapes import CIRCLE, SQUARE, TRIANGLE, Kind
from playtable.games.shapes_and_tiles.table import Table
from playtable.games.shapes_and_tiles.tiles.base import RuledByCount, RuledByPower, Tile


class Caves(RuledByPower):
    """After a triangle is placed on an adjacent tile: the placer receives on that tile a circle with
    power {circle_power}+ here, a square with {square_power}+, a triangle with {triangle_power}+.
    """

    slots = 5
    to_rule = 1
    circle_power = 3
    square_power = 5
    triangle_power = 7

    def after_place(self, game: Table, here: Site, placed: Mark) -> None:
        if placed.shape.kind == TRIANGLE and placed.site.position in here.adjacent:
            seat = placed.shape.owner
            if here.power(seat) >= self.triangle_power:
                game.receive(self, seat, TRIANGLE, placed.site)
            elif here.power(seat) >= self.square_power:
                game.receive(self, seat, SQUARE, placed.site)
            elif here.power(seat) >= self.circle_power:
                game.receive(self, seat, CIRCLE, placed.site)


class Queen(RuledByCount):
    """After any placement here: if there is now a ruler who is not the placer, the ruler gets {points:+}.
    Final: ruler {final_points:+}.
    """

    slots = 7
    to_rule = 2
    points = 2
    final_points = 7

    def after_place(self, game: Table, here: Site, placed: Mark) -> None:
        if placed.site is here and here.ruler is not None and here.ruler != placed.shape.owner:
            game.score(self, here.ruler, self.points)

    def final_score(self, here: Site) -> int:
        return self.final_points


class Plains(RuledByCount):
    """After a tile produces a shape for either player: the ruler may choose a tile with room adjacent to
    the producing tile, and receive a circle there.
    """

    slots = 5
    to_rule = 3

    def after_produce(self, game: Table, here: Site, producer: Tile) -> None:
        if (ruler := here.ruler) is not None:
            tiles = game.board.site_of(producer).adjacent & game.board.with_room()
            if (there := game.may_choose_tile(self, ruler, "receive a circle?", tiles)) is not None:
                game.receive(self, ruler, CIRCLE, there)


class Captain(RuledByPower):
    """After the ruler receives (once): they may choose a shape of either owner on a tile adjacent to the
    tile of arrival, and burn it. Final: ruler {final_points:+}.
    """

    slots = 3
    to_rule = 1
    final_points = 2

    def after_receive(self, game: Table, here: Site, received: Mark) -> None:
        seat = received.shape.owner
        if here.ready and here.ruler == seat:
            shapes = game.board.shapes_on(received.site.adjacent)
            if (victim := game.may_choose_shape(self, seat, "burn a shape?", shapes)) is not None:
                here.ready = False
                game.burn(self, victim)

    def final_score(self, here: Site) -> int:
        return self.final_points


class Conductor(RuledByPower):
    """After a player with power {needs}+ here receives (once): if the new shape is still in its slot, they
    may move it to a tile adjacent to Conductor. The ruler may choose any tile. Final: ruler {final_points:+}.
    """

    slots = 5
    to_rule = 6
    needs = 3
    final_points = 2

    def after_receive(self, game: Table, here: Site, received: Mark) -> None:
        seat = received.shape.owner
        if here.ready and here.power(seat) >= self.needs and received.is_in_its_slot:
            reach = GRID.cells if here.ruler == seat else here.adjacent
            if (there := game.may_choose_destination(self, received, reach)) is not None:
                here.ready = False
                game.move_shape(self, received, there)

    def final_score(self, here: Site) -> int:
        return self.final_points


class Maestro(RuledByPower):
    """After the ruler receives (if not on cooldown): if the new shape is still in its slot, they may move
    it to a tile adjacent to the tile of arrival. If they do, Maestro goes on cooldown, unless their power
    here after the move is {tireless_power}+.
    """

    slots = 5
    to_rule = 3
    tireless_power = 7

    def after_receive(self, game: Table, here: Site, received: Mark) -> None:
        seat = received.shape.owner
        if here.ready and here.ruler == seat and received.is_in_its_slot:
            there = game.may_choose_destination(self, received, received.site.adjacent)
            if there is not None:
                game.move_shape(self, received, there)
                here.ready = here.power(seat) >= self.tireless_power


class Ash(RuledByPower):
    """After a burn: each who has power {needs}+ here and is still present at the tile of the burn gets
    {points:+}, or {ruler_points:+} if ruler.
    """

    slots = 5
    to_rule = 6
    needs = 2
    points = 2
    ruler_points = 5

    def after_burn(self, game: Table, here: Site, burned: Mark) -> None:
        for seat in game.player_order:
            if here.power(seat) >= self.needs and burned.site.total(seat) > 0:
                game.score(self, seat, self.ruler_points if here.ruler == seat else self.points)


class Ember(RuledByCount):
    """Nothing can be placed here. After a burn, here too: the burned shape's owner receives one of the
    same kind here. End: if Ember is full, its ruler gets {points:+} and it is emptied (not a burn).
    """

    slots = 11
    to_rule = 1
    points = 6

    def allows(self, kind: Kind) -> bool:
        return False

    def after_burn(self, game: Table, here: Site, burned: Mark) -> None:
        game.receive(self, burned.shape.owner, burned.shape.kind, here)

    def at_end(self, game: Table, here: Site) -> None:
        if not here.has_room:
            if here.ruler is not None:
                game.score(self, here.ruler, self.points)
            for slot in range(self.slots):
                here.put(slot, None)
            game.log(f"{self}: it was full, and is emptied.")


class Phoenix(RuledByCount):
    """After a burn (once): if the ruler has power {needs}+ at the tile of the burn, they receive a
    triangle there. The cooldown starts even if there is no room.
    """

    slots = 5
    to_rule = 2
    needs = 3

    def after_burn(self, game: Table, here: Site, burned: Mark) -> None:
        ruler = here.ruler
        if here.ready and ruler is not None and burned.site.power(ruler) >= self.needs:
            here.ready = False
            game.receive(self, ruler, TRIANGLE, burned.site)
