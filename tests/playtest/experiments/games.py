"""A small game in which purchases pay later, with room to plant a card, and one that hides its only win."""

from dataclasses import dataclass

from playtable.rules import Game, move


@dataclass(frozen=True)
class Ware:
    name: str
    cost: int
    income: int
    points: int


WARES = (
    Ware("Stall", 2, 1, 0),
    Ware("Booth", 2, 1, 0),
    Ware("Cart", 2, 1, 0),
    Ware("Trinket", 2, -5, 0),
    Ware("Mint", 2, 1, 0),
    Ware("Statue", 9, 0, 10),
)


class Fair(Game):
    """For ten rounds, roll a die, add your income and buy one ware. Statues score, and a last roll.

    The Trinket only does harm, and the Mint gives `mint` more income than its fellows.
    """

    def __init__(self, mint: int = 0) -> None:
        self.mint = mint
        self.incomes = [0, 0]
        self.points = [0, 0]
        self.coins = 0

    def setup(self) -> None:
        self.coins = 1 + self.roll(4)

    def affordable(self) -> list[Ware]:
        return [ware for ware in WARES if ware.cost <= max(2, self.coins)]

    @move(legal=affordable, over={"ware": WARES})
    def buy(self, ware: Ware) -> None:
        self.incomes[self.current] += ware.income + (self.mint if ware.name == "Mint" else 0)
        self.points[self.current] += ware.points
        if self.turn_number == 20:
            self.finish(scores=[points + self.roll(9) for points in self.points])
        self.coins = 1 + self.roll(4) + self.incomes[1 - self.current]


class ThriftyFair(Fair):
    """The same, but a seat may buy nothing."""

    @move
    def wait(self) -> None:
        self.buy(Ware("Nothing", 0, 0, 0))


class Vault(Game):
    """The Robber wins only by dialling five digits right in a row, which no short search finds."""

    seat_names = ("Robber", "Banker")

    def __init__(self) -> None:
        self.right = 0

    @move(over={"digit": range(10)})
    def dial(self, digit: int) -> None:
        self.right += self.current == 0 and digit == 7
        if self.turn_number == 10:
            self.finish(winner=0 if self.right == 5 else 1)
