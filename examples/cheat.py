"""Cheat, with lives: a bluffing card game in which players are knocked out."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum
from itertools import combinations, combinations_with_replacement
from typing import Annotated

from playtable.rules import Game, Hand, Pack, Pile, Seat, at_least, move


class Card(Enum):
    SUN = "sun"
    MOON = "moon"
    STAR = "star"
    JOKER = "joker"


SIGNS = (Card.SUN, Card.MOON, Card.STAR)
COPIES = {Card.SUN: 8, Card.MOON: 8, Card.STAR: 8, Card.JOKER: 2}
HAND_SIZE = 5
MOST_AT_ONCE = 3


@dataclass
class Claim:
    seat: Seat
    count: int


class Cheat(Game):
    """Lay cards face down and claim that they match. Be the last with a life left.

    Each round, everybody is dealt five cards, and one sign is called: sun, moon or star.
    In your turn, do one of these:

    - **Lay** one to three cards face down, claiming that they all show the sign. A joker always does.
    - **Doubt** the last claim. Its cards are turned over. If any is wrong, the liar loses a life.
      If none is, you lose one.

    You must doubt a player who has laid their last card. After a doubt, a new round is dealt, and
    whoever lost the life begins it. A player with no lives is out, and the last one in wins.
    """

    players = range(2, 6)
    default_players = 3

    def __init__(self, lives: Annotated[int, at_least(1)] = 3) -> None:
        self.lives = dict.fromkeys(self.seats, lives)
        self.pack = Pack(self, Counter(COPIES).elements())
        self.deck = Pile(self.pack)
        self.laid = Pile(self.pack)
        self.discards = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.sign = Card.SUN
        self.claim: Claim | None = None

    def setup(self) -> None:
        self.deck.add_all()
        self.deal()

    def deal(self) -> None:
        for place in (self.laid, self.discards, *self.hands):
            place.give_all(self.deck)
        self.deck.shuffle()
        for seat in self.remaining:
            self.deck.deal(self.hands[seat], HAND_SIZE)
        self.sign = self.pick(SIGNS)
        self.claim = None
        self.log(f"The sign is the {self.sign.value}.")

    def layable(self) -> set[tuple[Card, ...]]:
        if self.claim and not self.hands[self.claim.seat]:
            return set()
        hand = list(self.hands[self.current])
        return {cards for count in range(1, MOST_AT_ONCE + 1) for cards in combinations(hand, count)}

    @move(
        legal=layable,
        over={
            "cards": [
                cards
                for count in range(1, MOST_AT_ONCE + 1)
                for cards in combinations_with_replacement(Card, count)
            ]
        },
        secret=True,
    )
    def lay(self, cards: tuple[Card, ...]) -> None:
        self.laid.give_all(self.discards)
        for card in cards:
            self.hands[self.current].give(card, self.laid)
        self.claim = Claim(self.current, len(cards))
        self.log(f"{self.name_of(self.current)} claims {len(cards)} of the {self.sign.value}.")

    @move(legal=lambda game: game.claim is not None)
    def doubt(self) -> None:
        assert self.claim is not None
        self.laid.show_all()
        lied = any(card not in (self.sign, Card.JOKER) for card in self.laid)
        shown = ", ".join(card.value for card in self.laid)
        self.log(f"The cards are {shown}: {'a lie' if lied else 'the truth'}.")
        self.lose_life(self.claim.seat if lied else self.current)

    def lose_life(self, seat: Seat) -> None:
        self.lives[seat] -= 1
        if not self.lives[seat]:
            self.log(f"{self.name_of(seat)} is out.")
            self.eliminate(seat)
        if len(self.remaining) == 1:
            [survivor] = self.remaining
            self.finish(winner=survivor)
        self.give_turn(seat)
        self.deal()
