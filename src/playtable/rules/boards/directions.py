"""The directions in which a piece can step."""

from __future__ import annotations

import enum
from typing import Final


class Direction(enum.Enum):
    """A way to step from a cell. Each topology has some of these; UP is up as the board is drawn."""

    # Opposites are listed in pairs, which `opposite` relies on.
    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3
    UP_LEFT = 4
    DOWN_RIGHT = 5
    UP_RIGHT = 6
    DOWN_LEFT = 7
    ABOVE = 8
    BELOW = 9
    INWARD = 10
    OUTWARD = 11
    CLOCKWISE = 12
    ANTICLOCKWISE = 13

    @property
    def opposite(self) -> Direction:
        return Direction(self.value ^ 1)

    def __str__(self) -> str:
        return self.name.lower().replace("_", "-")


UP: Final = Direction.UP
DOWN: Final = Direction.DOWN
LEFT: Final = Direction.LEFT
RIGHT: Final = Direction.RIGHT
UP_LEFT: Final = Direction.UP_LEFT
DOWN_RIGHT: Final = Direction.DOWN_RIGHT
UP_RIGHT: Final = Direction.UP_RIGHT
DOWN_LEFT: Final = Direction.DOWN_LEFT
ABOVE: Final = Direction.ABOVE
BELOW: Final = Direction.BELOW
INWARD: Final = Direction.INWARD
OUTWARD: Final = Direction.OUTWARD
CLOCKWISE: Final = Direction.CLOCKWISE
ANTICLOCKWISE: Final = Direction.ANTICLOCKWISE

ORTHOGONALS: Final[tuple[Direction, ...]] = (UP, RIGHT, DOWN, LEFT)
DIAGONALS: Final[tuple[Direction, ...]] = (UP_LEFT, UP_RIGHT, DOWN_RIGHT, DOWN_LEFT)
