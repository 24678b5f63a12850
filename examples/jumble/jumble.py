"""Jumble Sale: the card game that the manual builds from a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass

from playtable.rules import Game, Pack, Pile, Sheet, move


@dataclass(frozen=True)
class Ware:
    name: str
    copies: int
    cost: int
    points: int
    income: int
    text: str = ""


WARES = Sheet("wares.csv", Ware)


class JumbleSale(Game):
    """Buy a ware from the table, or work for 2 coins and your income while the oldest ware is cleared away.

    When the box runs out, the most points win.
    """

    title = "Jumble Sale"
    players = range(2, 5)

    def __init__(self, wares: Sequence[Ware] = WARES) -> None:
        self.pack = Pack(self, [ware for ware in wares for _ in range(ware.copies)])
        self.box = Pile(self.pack)
        self.table = Pile(self.pack, face_up=True)
        self.bags = [Pile(self.pack, face_up=True) for _ in self.seats]
        self.coins = [2 for _ in self.seats]

    def setup(self) -> None:
        self.box.add_all()
        self.box.shuffle()
        self.box.deal(self.table, 4)

    def affordable(self) -> list[Ware]:
        return [ware for ware in self.table if ware.cost <= self.coins[self.current]]

    @move(legal=affordable)
    def buy(self, ware: Ware) -> None:
        self.coins[self.current] -= ware.cost
        self.table.play(ware, self.bags[self.current])
        self.restock()

    @move
    def work(self) -> None:
        self.coins[self.current] += 2 + sum(ware.income for ware in self.bags[self.current])
        self.table.draw()
        self.restock()

    def restock(self) -> None:
        if not self.box:
            self.finish(scores=[sum(ware.points for ware in bag) for bag in self.bags])
        self.box.deal(self.table)
