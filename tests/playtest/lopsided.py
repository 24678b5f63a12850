"""A game that the first seat nearly always wins, until its options are tuned."""

from typing import Literal

from playtable.rules import Game, move


class Lopsided(Game):
    """Each rolls a die and adds a bonus. The higher total wins."""

    seat_names = ("Red", "Blue")

    def __init__(
        self,
        bonus: int = 0,
        sides: int = 100,
        rolls: int = 1,
        ties: Literal["draw", "red"] = "draw",
        weight: float = 1,
    ) -> None:
        if sides < 2:
            raise ValueError("a die needs two sides.")
        self.bonus, self.sides, self.rolls, self.weight = bonus, sides, rolls, weight
        self.edge = 0.5 if ties == "red" else 0.0

    @move
    def throw(self) -> None:
        red, blue = self.roll(self.sides) + 40 + self.edge, self.roll(self.sides) + self.bonus * self.weight
        if self.turn_number == self.rolls:
            self.finish(scores=[red, blue])
