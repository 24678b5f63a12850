"""What each player has of their own: a score, a bank and a graveyard."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeAlias

from playtable.games.shapes_and_tiles.shapes import CIRCLE, SQUARE, Kind

if TYPE_CHECKING:
    from playtable.games.shapes_and_tiles.powers import Power

PowerNumber: TypeAlias = Annotated[int, range(1, 4)]


class Grave:
    """One player's copy of a power, with its shapes and its cooldown."""

    def __init__(self, power: Power) -> None:
        self.power = power
        self.ready = True
        """False while on cooldown."""
        self.slots: list[Kind | None] = [None for _ in range(power.slots)]

    @property
    def filled(self) -> int:
        return len(self.slots) - self.slots.count(None)

    @property
    def is_full(self) -> bool:
        return None not in self.slots

    def empty_last(self, count: int) -> None:
        for slot in range(len(self.slots) - count, len(self.slots)):
            self.slots[slot] = None


@dataclass(frozen=True, slots=True)
class Burial:
    """Where a trumped shape goes: to a power's first empty slot, or in place of its first circle."""

    replacing: bool
    number: PowerNumber

    def __str__(self) -> str:
        return f"{'replace' if self.replacing else 'bury'} {self.number}"

    @property
    def says(self) -> str:
        return f"{{player}} buries it on power {self.number}{', in place of a circle' * self.replacing}"


class Side:
    """One player's side of the table."""

    def __init__(self) -> None:
        self.score = 0
        self.bank = [0 for _ in Kind]
        """How many shapes of each kind."""
        self.graveyard: list[Grave] = []
        self.passed = False
        self.turns = 0
        """How many turns the player has finished this round."""

    def grave(self, number: PowerNumber) -> Grave:
        return self.graveyard[number - 1]

    def burials(self, kind: Kind) -> list[Burial]:
        """The ways to bury a shape of this kind."""
        ways = []
        for number, grave in enumerate(self.graveyard, 1):
            if kind in grave.power.accepts:
                if not grave.is_full:
                    ways.append(Burial(False, number))
                if kind == SQUARE and CIRCLE in grave.slots:
                    ways.append(Burial(True, number))
        return ways

    def bury(self, kind: Kind, burial: Burial) -> None:
        slots = self.grave(burial.number).slots
        slots[slots.index(CIRCLE if burial.replacing else None)] = kind
