"""Leduc poker: the six-card game on which poker algorithms are tried."""

from dataclasses import dataclass
from enum import Enum

from playtable.rules import Game, Hand, Pack, Pile, Slot, move

RANKS = ("jack", "queen", "king")
RAISES = (2, 4)  # In the first round, and in the second.


@dataclass(frozen=True)
class Card:
    rank: int
    suit: str

    def __str__(self) -> str:
        return f"{RANKS[self.rank]} of {self.suit}"


class Bet(Enum):
    CALL = "call"
    RAISE = "raise"


class Leduc(Game):
    """Win chips with one card of your own and one that you share.

    The pack has two jacks, two queens and two kings. Each player puts in a chip and is dealt a card.
    A round of betting follows, then a card is turned up, and there is a second round. In your turn:

    - **Call**: match what the other has put in, which may cost nothing.
    - **Raise**: match it and add 2 chips, or 4 in the second round. A round has two raises at most.
    - **Fold**, if you are behind, and lose what you have put in.

    The first player begins each round, and any call but the opening one ends it. At the showdown a pair
    with the shared card wins, and otherwise the higher card. Equal hands take their chips back.
    """

    title = "Leduc poker"

    def __init__(self) -> None:
        self.pack = Pack(self, [Card(rank, suit) for rank in range(3) for suit in ("spades", "hearts")])
        self.deck = Pile(self.pack)
        self.shared = Slot(self.pack, face_up=True)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.chips_in = [1 for _ in self.seats]
        self.first_round: list[Bet] = []
        self.second_round: list[Bet] = []

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand)

    @property
    def bets(self) -> list[Bet]:
        return self.second_round if self.shared else self.first_round

    @move(legal=lambda game: game.chips_in[game.current] < max(game.chips_in))
    def fold(self) -> None:
        self.award_pot(self.seat_after(self.current))

    @move
    def call(self) -> None:
        self.chips_in[self.current] = max(self.chips_in)
        self.bets.append(Bet.CALL)
        if len(self.bets) == 1:
            return
        if self.shared:
            self.showdown()
        self.deck.draw(self.shared)
        self.give_turn(0)

    @move(legal=lambda game: game.bets.count(Bet.RAISE) < 2)
    def raise_(self) -> None:
        self.chips_in[self.current] = max(self.chips_in) + RAISES[len(self.shared)]
        self.bets.append(Bet.RAISE)

    def strength(self, seat: int) -> tuple[bool, int]:
        [card] = self.hands[seat]
        return card.rank == self.shared[0].rank, card.rank

    def showdown(self) -> None:
        for hand in self.hands:
            hand.show_all()
        if self.strength(0) == self.strength(1):
            self.finish(returns=[0, 0])
        self.award_pot(max(self.seats, key=self.strength))

    def award_pot(self, winner: int) -> None:
        won = self.chips_in[self.seat_after(winner)]
        self.finish(returns=[won if seat == winner else -won for seat in self.seats])
