"""What bots are told about good play. None of it changes the rules."""

from __future__ import annotations

import math
from typing import Final

from playtable.games.shapes_and_tiles.shapes import Kind, Shape, opponent
from playtable.games.shapes_and_tiles.table import Table
from playtable.rules import Cell, Seat

LOOKAHEAD: Final = 0
PASS_WEIGHT: Final = 0.05
USE_WEIGHT: Final = 2.0


def conversion_weight(game: Table, old: Kind, new: Kind) -> float:
    return 0.02


def placement_weight(game: Table, kind: Kind, position: Cell) -> float:
    return 1.0


def trump_weight(game: Table, kind: Kind, position: Cell, weaker: Shape) -> float:
    return 0.1 if weaker.owner == game.current else 2.0


def estimate(game: Table, seat: Seat) -> float:
    return math.tanh((_worth(game, seat) - _worth(game, opponent(seat))) / 20)


def _worth(game: Table, seat: Seat) -> float:
    """A player's score, with the Final effects as they stand."""
    finals = sum(site.tile.final_score(site) for site in game.board.sites if site.ruler == seat)
    return game.sides[seat].score + finals
