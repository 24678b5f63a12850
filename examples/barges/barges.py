"""Barges: a route-building game, from sheets of towns, canals and contracts. It has no drawing code."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass

from playtable.rules import Board, Deck, Game, Graph, Hand, Link, Pack, Pile, Seat, Sheet, move, running_score


class Colour(enum.Enum):
    RED = enum.auto()
    YELLOW = enum.auto()
    GREEN = enum.auto()
    BLUE = enum.auto()
    GREY = enum.auto()


@dataclass(frozen=True)
class Town:
    name: str
    x: int
    y: int


@dataclass(frozen=True)
class Canal:
    start: Town
    end: Town
    length: int
    colour: Colour


@dataclass(frozen=True)
class Contract:
    name: str
    start: Town
    end: Town
    points: int


TOWNS = Sheet("towns.csv", Town)
CANALS = Sheet("canals.csv", Canal)
CONTRACTS = Sheet("contracts.csv", Contract)
CARGO = (Colour.RED, Colour.YELLOW, Colour.GREEN, Colour.BLUE)
MARKET = 4
LONGEST_BONUS = 6


class Barges(Game):
    """Run barges along the canals, and join the towns that your contracts name.

    You begin with three cargo cards and two secret **contracts**, each of which names two towns.
    On your turn, do one of these:

    - Take a cargo card from the market, or draw one. Either way, then draw another.
    - Claim a free canal. Pay as many cards of its colour as it is long, and put that many **barges**
      on it. A grey canal takes any one colour. You may not own both of two canals side by side.
    - Sign the top contract.

    A canal scores 1 less than twice its length. When somebody has fewer than three barges left, or no
    canal is free, everybody has one more turn. Then each contract scores its points if your own canals
    join its towns, and loses them if not. The longest trail, which uses no canal twice, scores 6.
    """

    players = range(2, 5)
    default_players = 3

    def __init__(
        self,
        towns: Sequence[Town] = TOWNS,
        canals: Sequence[Canal] = CANALS,
        contracts: Sequence[Contract] = CONTRACTS,
        barges: int = 18,
    ) -> None:
        self.map = Graph(towns, links=canals)
        self.canals = Board[Seat](self.map.links)
        cargo = Pack(self, [colour for colour in CARGO for _ in range(14)])
        self.cargo = Deck(cargo)
        self.market = Pile(cargo, face_up=True)
        self.hands = [Hand(cargo, seat) for seat in self.seats]
        papers = Pack(self, contracts)
        self.unsigned = Pile(papers)
        self.contracts = [Hand(papers, seat) for seat in self.seats]
        self.barges = [barges for _ in self.seats]
        self.points = [0 for _ in self.seats]
        self.turns_left: int | None = None

    def setup(self) -> None:
        self.cargo.shuffle()
        self.unsigned.add_all()
        self.unsigned.shuffle()
        for seat in self.seats:
            self.cargo.deal(self.hands[seat], 3)
            self.unsigned.deal(self.contracts[seat], 2)
        self.refill_market()

    def refill_market(self) -> None:
        self.cargo.deal(self.market, MARKET - len(self.market))

    @move(legal=lambda game: game.market)
    def take(self, card: Colour) -> None:
        self.market.play(card, self.hands[self.current])
        self.cargo.deal(self.hands[self.current])
        self.finish_turn()

    @move(legal=lambda game: len(game.cargo) > 0)
    def draw(self) -> None:
        self.cargo.deal(self.hands[self.current], 2)
        self.finish_turn()

    def claims(self) -> list[tuple[Link, Colour]]:
        own, hand = self.canals.cells_of(self.current), list(self.hands[self.current])
        affordable = [(colour, min(hand.count(colour), self.barges[self.current])) for colour in CARGO]
        return [
            (canal, colour)
            for canal in self.canals.empty
            for colour, most in affordable
            if self.map.length(canal) <= most
            and self.map.data(canal).colour in (colour, Colour.GREY)
            and not self.map.parallel(canal) & own
        ]

    @move(legal=claims, weight=4, says="{player} claims {canal}, paying {colour}")
    def claim(self, canal: Link, colour: Colour) -> None:
        length = self.map.length(canal)
        for _ in range(length):
            self.hands[self.current].play(colour, self.cargo.discards)
        self.canals[canal] = self.current
        self.barges[self.current] -= length
        self.points[self.current] += 2 * length - 1
        if self.turns_left is None and (self.barges[self.current] < 3 or self.canals.is_full()):
            self.log("Everybody has one more turn.")
            self.turns_left = len(self.seats) + 1
        self.finish_turn()

    @move(legal=lambda game: len(game.unsigned) > 0, weight=0.05, says="{player} signs a contract")
    def sign(self) -> None:
        self.unsigned.deal(self.contracts[self.current])
        self.finish_turn()

    def finish_turn(self) -> None:
        self.refill_market()
        if self.turns_left is not None:
            self.turns_left -= 1
            if self.turns_left == 0:
                self.settle_up()

    def on_stuck(self) -> None:
        self.settle_up()

    def settle_up(self) -> None:
        trails = [self.map.longest_trail(self.canals.cells_of(seat)) for seat in self.seats]
        for seat in self.seats:
            self.contracts[seat].show_all()
            for contract in self.contracts[seat]:
                is_kept = self.map.connects(contract.start, contract.end, over=self.canals.cells_of(seat))
                self.points[seat] += contract.points if is_kept else -contract.points
                self.log(
                    f"{self.name_of(seat)} {'keeps' if is_kept else 'breaks'} the {contract.name} contract."
                )
            if trails[seat] == max(trails):
                self.points[seat] += LONGEST_BONUS
                self.log(f"{self.name_of(seat)} has the longest trail, of {trails[seat]}.")
        self.finish(scores=self.points)

    @running_score
    def score(self, seat: Seat) -> int:
        return self.points[seat]
