"""Lanterns: a co-operative game in the manner of Hanabi, in which you see every hand but your own."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Annotated

from playtable.rules import Game, Pack, Pile, Seat, Slot, move, running_score

Colour = Enum("Colour", ["RED", "YELLOW", "GREEN", "BLUE", "WHITE"])
NUMBERS = range(1, 6)
COPIES = (1, 1, 1, 2, 2, 3, 3, 4, 4, 5)
MOST_HINTS = 8


@dataclass(frozen=True)
class Card:
    colour: Colour
    number: int

    def __str__(self) -> str:
        return f"{self.colour.name.lower()} {self.number}"


@dataclass
class Clue:
    """What the hints so far leave possible for one card."""

    colours: set[Colour] = field(default_factory=lambda: set(Colour))
    numbers: set[int] = field(default_factory=lambda: set(NUMBERS))
    just_hinted: bool = False


class Lanterns(Game):
    """Together, hang five strings of lanterns, one of each colour, in order from 1 to 5.

    You hold five cards, or four with four or five players, facing away from you. In your turn:

    - **Hint**: spend a token, and point out all of another player's cards of one colour, or of one
      number. There must be at least one.
    - **Play** a card. If it is the next of its colour it is hung, and a 5 wins back a token. If not, it is
      discarded, and the team loses a life.
    - **Discard** a card to win back a token, unless the team has all eight.

    A new card replaces one that is played or discarded. When the last is drawn, everybody has one more
    turn. The team scores a point for each lantern hung, or nothing if it loses its three lives.
    """

    players = range(2, 6)

    def __init__(self) -> None:
        self.pack = Pack(self, [Card(colour, number) for colour in Colour for number in COPIES])
        self.deck = Pile(self.pack)
        self.hung = Pile(self.pack, face_up=True)
        self.discards = Pile(self.pack, face_up=True)
        self.places = range(5 if len(self.seats) < 4 else 4)
        self.hands = [
            [Slot(self.pack, seen_by=self.others(seat)) for _ in self.places] for seat in self.seats
        ]
        self.clues = [[Clue() for _ in self.places] for _ in self.seats]
        self.strings = dict.fromkeys(Colour, 0)
        self.hints = MOST_HINTS
        self.lives = 3
        self.last_turns = len(self.seats) + 1

    def setup(self) -> None:
        self.deck.add_all()
        self.deck.shuffle()
        for hand in self.hands:
            for slot in hand:
                self.deck.deal(slot)

    def others(self, seat: int) -> list[int]:
        return [other for other in self.seats if other != seat]

    def hintable(self) -> Iterator[tuple[int, Card]]:
        for seat in self.others(self.current) if self.hints else []:
            for slot in self.hands[seat]:
                for card in slot:
                    yield seat, card

    @move(legal=lambda game: [(seat, card.colour) for seat, card in game.hintable()])
    def hint_colour(self, to: Seat, colour: Colour) -> None:
        for slot, clue in zip(self.hands[to], self.clues[to], strict=True):
            clue.just_hinted = any(card.colour is colour for card in slot)
            clue.colours = {colour} if clue.just_hinted else clue.colours - {colour}
        self.hints -= 1
        self.close_turn()

    @move(legal=lambda game: [(seat, card.number) for seat, card in game.hintable()])
    def hint_number(self, to: Seat, number: Annotated[int, NUMBERS]) -> None:
        for slot, clue in zip(self.hands[to], self.clues[to], strict=True):
            clue.just_hinted = any(card.number == number for card in slot)
            clue.numbers = {number} if clue.just_hinted else clue.numbers - {number}
        self.hints -= 1
        self.close_turn()

    @move(over={"place": lambda game: game.places})
    def play(self, place: int) -> None:
        card = self.take(place)
        if card.number == self.strings[card.colour] + 1:
            self.hung.add(card)
            self.strings[card.colour] += 1
            if card.number == 5:
                self.hints = min(self.hints + 1, MOST_HINTS)
        else:
            self.discards.add(card)
            self.lives -= 1
        self.close_turn()

    @move(
        legal=lambda game: game.places if game.hints < MOST_HINTS else range(0),
        over={"place": lambda game: game.places},
    )
    def discard(self, place: int) -> None:
        self.discards.add(self.take(place))
        self.hints += 1
        self.close_turn()

    def take(self, place: int) -> Card:
        """Turn over one of the mover's cards. The newer ones close up, and a fresh one comes last."""
        hand, clues = self.hands[self.current], self.clues[self.current]
        card = hand[place].draw()
        for later in self.places[place + 1 :]:
            hand[later].deal(hand[later - 1])
        if self.deck:
            self.deck.deal(hand[-1])
        del clues[place]
        clues.append(Clue())
        return card

    @running_score
    def score(self, seat: int) -> int:
        return sum(self.strings.values()) if self.lives else 0

    def close_turn(self) -> None:
        for clue in self.clues[self.current]:
            clue.just_hinted = False
        if not self.deck:
            self.last_turns -= 1
        scores = [self.score(seat) for seat in self.seats]
        if self.lives == 0:
            self.lose(scores=scores)
        if len(self.hung) == len(Colour) * len(NUMBERS):
            self.finish(winners=self.seats, scores=scores)
        if self.last_turns == 0:
            self.finish(scores=scores)
