"""How a game ended."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final

PLAYING: Final = 0
WIN: Final = 1
DRAW: Final = 2
LOSS: Final = 3
CUT_OFF: Final = 4


class GameOver(BaseException):
    """Unwinds the rules when the game ends. An author's `except Exception` lets it through."""


class Ending:
    def __init__(self) -> None:
        self.outcome: int = PLAYING
        self.winners = 0
        """One bit per seat."""
        self.scores: list[float] = []
        self.details: Mapping[str, object] = {}
        self.highlight: object = None

    def return_to(self, seat: int) -> int:
        if self.outcome == WIN:
            return 1 if self.winners >> seat & 1 else -1
        return -1 if self.outcome == LOSS else 0
