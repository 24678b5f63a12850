"""What lies on a table with no rules, and where."""

from __future__ import annotations

import enum
from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    """A row of the sheet."""

    name: str
    """What the log calls it."""
    copies: int
    cells: tuple[str, ...]
    """Each heading, followed by its cell."""

    @property
    def fields(self) -> dict[str, str | bool]:
        """Its cells by heading, as its face takes them."""
        pairs = zip(self.cells[::2], self.cells[1::2], strict=False)
        return {heading: {"TRUE": True, "FALSE": False}.get(cell, cell) for heading, cell in pairs}


class Kind(enum.Enum):
    DECK = "deck"
    DISCARDS = "discards"
    HAND = "hand"
    MIDDLE = "middle"
    AREA = "area"
    """In front of one player."""


@dataclass(frozen=True)
class Place:
    """Somewhere that a card can be put."""

    kind: Kind
    number: int = 0
    """A seat, or which deck: the sheet's come first, and then each player's own."""
    is_covered: bool = False
    """Whether a card goes under a deck, or face down on the table."""

    def __str__(self) -> str:
        name = self.kind.value if self.kind is Kind.MIDDLE else f"{self.kind.value}-{self.number}"
        if not self.is_covered:
            return name
        return f"under-{name}" if self.kind is Kind.DECK else f"{name}-face-down"

    @property
    def is_on_table(self) -> bool:
        return self.kind in (Kind.MIDDLE, Kind.AREA)

    @property
    def shows_cards(self) -> bool:
        """Whether everybody sees a card that is put here."""
        return self.kind is Kind.DISCARDS or (self.is_on_table and not self.is_covered)

    def covered(self, is_covered: bool = True) -> Place:
        return Place(self.kind, self.number, is_covered)


MIDDLE = Place(Kind.MIDDLE)


@dataclass
class Lying:
    """How a card lies on the table. Which card it is, only the pile knows."""

    number: int
    """What actions call it. No other card ever has it, so a click is safe while others move cards."""
    place: Place
    is_turned: bool = False
    tokens: int = 0
