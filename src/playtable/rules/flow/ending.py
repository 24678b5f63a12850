"""How a game ended."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Final

PLAYING: Final = 0
WIN: Final = 1
DRAW: Final = 2
LOSS: Final = 3
CUT_OFF: Final = 4
STUCK: Final = 5
"""Nobody has a legal move, and no rule has ended the game."""


class GameOver(BaseException):
    """Unwinds the rules when the game ends. An author's `except Exception` lets it through."""


class Ending:
    """A game's result, as `finish` and `lose` leave it."""

    def __init__(self) -> None:
        self.outcome: int = PLAYING
        self.winners = 0
        """One bit per seat."""
        self.scores: list[float] = []
        self.stakes: list[float] = []
        """The `returns` that the rules gave, if they gave any."""
        self.details: Mapping[str, object] = {}
        self.highlight: object = None

    def verdict(self, seat: int) -> int:
        """Return 1 if the seat won, -1 if it lost, and otherwise 0."""
        if self.outcome == WIN:
            return 1 if self.winners >> seat & 1 else -1
        return -1 if self.outcome == LOSS else 0

    def return_to(self, seat: int) -> float:
        """Return the seat's stake, or without stakes its verdict."""
        return self.stakes[seat] if self.stakes else float(self.verdict(seat))


def best_seats(figures: list[float], eliminated: int) -> int:
    """Return, as bits, the remaining seats with the highest figure, or 0 if that is every seat."""
    best = max(-math.inf if eliminated >> seat & 1 else figure for seat, figure in enumerate(figures))
    seats = 0
    if eliminated != 0 or min(figures) < best:
        for seat, figure in enumerate(figures):
            if figure == best and not eliminated >> seat & 1:
                seats |= 1 << seat
    return seats
