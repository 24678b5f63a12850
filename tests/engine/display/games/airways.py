"""Route-building on a large map: tuples that are claimed by number, and tickets that name towns."""

import math
from dataclasses import dataclass

from playtable.rules import Game, Hand, Pack, Pile, move

PORTS = [
    first + second
    for first in ("Al", "Bren", "Cor", "Dun", "Esk", "Far")
    for second in ("by", "ford", "ham", "ley", "wick")
]
COLOURS = ["red", "blue", "black", "white", "green", "orange", "grey"]
HOPS = [
    (n, n + step)
    for n in range(30)
    for step in (1, 5, 6)
    if n + step < 30 and (step == 5 or n % 5 < 4) and (step < 6 or n % 3 == 0)
]
LEGS = [(PORTS[a], PORTS[b], 1 + math.isqrt(a * b) % 4, COLOURS[(a + b) % 7]) for a, b in HOPS]


@dataclass(frozen=True)
class Ticket:
    origin: str
    destination: str
    points: int


TICKETS = [Ticket(PORTS[n], PORTS[29 - n], 12 - n) for n in range(9)]


class Airways(Game):
    """Open a leg in each turn."""

    players = 3

    def __init__(self) -> None:
        self.opened_by = [None] * len(LEGS)
        pack = Pack(self, TICKETS)
        self.pile = Pile(pack)
        self.tickets = [Hand(pack, seat) for seat in self.seats]
        self.miles = [0 for _ in self.seats]

    def setup(self) -> None:
        self.pile.add_all()
        self.pile.shuffle()
        for hand in self.tickets:
            self.pile.deal(hand, 2)

    @move(
        legal=lambda game: [
            n for n, seat in enumerate(game.opened_by) if seat is None and n % 3 == game.current
        ],
        over={"leg": range(len(LEGS))},
    )
    def open(self, leg: int) -> None:
        self.opened_by[leg] = self.current
        self.miles[self.current] += LEGS[leg][2]
        if self.opened_by.count(None) < 9:
            self.finish(scores=self.miles)
