"""The two players' colours and their shapes."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from typing import Final

from playtable.rules import Seat

RED: Final = 0
BLUE: Final = 1
COLOURS: Final = ("red", "blue")


def opponent(seat: Seat) -> Seat:
    return BLUE if seat == RED else RED


class Kind(enum.IntEnum):
    """The kinds of shape, weakest first."""

    CIRCLE = 0
    SQUARE = 1
    TRIANGLE = 2

    @property
    def strength(self) -> int:
        return self.value + 1

    def __str__(self) -> str:
        return self.name.lower()

    def counted(self, count: int) -> str:
        return f"a {self}" if count == 1 else f"{count} {self}s"


CIRCLE: Final = Kind.CIRCLE
SQUARE: Final = Kind.SQUARE
TRIANGLE: Final = Kind.TRIANGLE


@dataclass(frozen=True, slots=True)
class Shape:
    owner: Seat
    kind: Kind

    def __str__(self) -> str:
        return f"{COLOURS[self.owner]}-{self.kind}"

    @property
    def words(self) -> str:
        return f"{COLOURS[self.owner]} {self.kind}"
