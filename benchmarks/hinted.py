"""Shapes and Tiles with hand-written hints for `mcts`, as a yardstick for bots that learn it without any."""

from __future__ import annotations

import math
from typing import Final

from playtable.games.shapes_and_tiles.game import PowerNumber, ShapesAndTiles
from playtable.games.shapes_and_tiles.shapes import Kind, Shape, opponent
from playtable.games.shapes_and_tiles.table import Table
from playtable.rules import Cell, Seat, move

LOOKAHEAD: Final = 20
"""A little more than a round, so that an imagined game nearly always meets the End effects and a bonus."""

# Against 1 for each placement, of which there are up to 27.
USE_WEIGHT: Final = 5.0
PASS_WEIGHT: Final = 0.005

# What these are worth in points during the last round. Each round still to come adds half as much again.
_STRENGTH_IN_BANK: Final = 0.3
_STRENGTH_ON_BOARD: Final = 0.45
_RULED_TILE: Final = 0.6

_CLEAR_LEAD: Final = 9.0
"""The lead in points that is estimated as about three quarters of a win."""


def conversion_weight(game: Table, old: Kind, new: Kind) -> float:
    """Converting down only loses strength."""
    return 0.02 if new > old else 0.002


def trump_weight(game: Table, kind: Kind, position: Cell, weaker: Shape) -> float:
    return 0.02 if weaker.owner == game.current else 2.0


class Hinted(ShapesAndTiles):
    """The same rules."""

    lookahead = LOOKAHEAD

    def estimate(self, seat: Seat) -> float:
        return math.tanh((_prospects(self, seat) - _prospects(self, opponent(seat))) / _CLEAR_LEAD)

    @move(legal=ShapesAndTiles.conversions, free=True, weight=conversion_weight)
    def convert(self, old: Kind, new: Kind) -> None:
        super().convert(old, new)

    @move(legal=ShapesAndTiles.trumps, weight=trump_weight)
    def trump(self, kind: Kind, position: Cell, weaker: Shape) -> None:
        super().trump(kind, position, weaker)

    @move(legal=ShapesAndTiles.usable_tiles, weight=USE_WEIGHT)
    def use(self, position: Cell) -> None:
        super().use(position)

    @move(legal=ShapesAndTiles.usable_powers, weight=USE_WEIGHT)
    def power(self, number: PowerNumber) -> None:
        super().power(number)

    @move(weight=PASS_WEIGHT)
    def pass_(self) -> None:
        super().pass_()


def _prospects(game: Table, seat: Seat) -> float:
    """A player's score, with the Final effects as they stand and what their shapes may yet earn."""
    side = game.sides[seat]
    points = side.score
    holdings = _STRENGTH_IN_BANK * sum(kind.strength * side.bank[kind] for kind in Kind)
    for site in game.board.sites:
        holdings += _STRENGTH_ON_BOARD * site.power(seat)
        if site.ruler == seat:
            holdings += _RULED_TILE
            points += site.tile.final_score(site)
    rounds_to_come = len(game.bonuses) - game.round
    return points + holdings * (1 + rounds_to_come / 2)
