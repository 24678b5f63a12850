"""Hearts, the trick-taking game."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from playtable.rules import Game, Hand, Pack, Phase, Pile, Seat, Turn, at_least, move


class Suit(enum.Enum):
    CLUBS = "C"
    DIAMONDS = "D"
    SPADES = "S"
    HEARTS = "H"


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: int
    """From 2 to 14, the ace."""

    def __str__(self) -> str:
        return "23456789TJQKA"[self.rank - 2] + self.suit.value

    @property
    def points(self) -> int:
        return 13 if self == QUEEN_OF_SPADES else int(self.suit is Suit.HEARTS)


CARDS = tuple(Card(suit, rank) for suit in Suit for rank in range(2, 15))
TWO_OF_CLUBS = Card(Suit.CLUBS, 2)
QUEEN_OF_SPADES = Card(Suit.SPADES, 12)
ALL_POINTS = 26
PASSED_CARDS = 3
PASSING = ((1, "to the left"), (3, "to the right"), (2, "across"), (0, "to nobody"))
"""For each deal in turn, how many seats further on the cards go."""


def written(cards: Sequence[Card | None]) -> str:
    words = [str(card) for card in cards if card is not None]
    if unknown := cards.count(None):
        words.append(f"({unknown} unseen)")
    return " ".join(words) or "-"


class Hearts(Game):
    """Avoid taking hearts, a point each, and the queen of spades, 13 points. The fewest points win.

    Pass three cards, then follow suit if you can. Take all 26 points and everybody else gets them instead.
    """

    players = 4
    seat_names = ("north", "east", "south", "west")

    def __init__(
        self, deals: Annotated[int, at_least(1)] = 1, limit: Annotated[int, at_least(1)] = 100
    ) -> None:
        """
        Args:
            deals: The most deals that are played.
            limit: The game also ends once somebody has this many points.
        """
        self.deals = deals
        self.limit = limit
        self.pack = Pack(self, CARDS)
        self.deck = Pile(self.pack)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]
        self.passing = [Hand(self.pack, seat) for seat in self.seats]
        self.trick: list[Card] = []
        self.last_trick: list[Card] = []
        self.deal_number = 0
        self.leader = 0
        self.tricks_played = 0
        self.hearts_broken = False
        self.taken = [0 for _ in self.seats]
        self.points = [0 for _ in self.seats]

    # Dealing and passing

    def deal(self) -> None:
        self.deck.add_all(CARDS)
        self.deck.shuffle()
        for hand in self.hands:
            self.deck.deal(hand, 13)
        self.deal_number += 1
        self.tricks_played = 0
        self.hearts_broken = False
        self.last_trick = []
        distance, direction = self.pass_direction()
        self.log(f"Deal {self.deal_number}: pass three cards {direction}.")
        if distance == 0:
            self.end_phase(next="tricks")

    def pass_direction(self) -> tuple[int, str]:
        return PASSING[(self.deal_number - 1) % len(PASSING)]

    def held_cards(self) -> Hand[Card]:
        return self.hands[self.current]

    @move(name="pass", legal=held_cards, over={"card": CARDS})
    def pass_card(self, card: Card) -> None:
        self.hands[self.current].give(card, self.passing[self.current])

    def all_have_passed(self) -> bool:
        return all(len(cards) == PASSED_CARDS for cards in self.passing)

    def exchange(self) -> None:
        distance, _ = self.pass_direction()
        for seat in self.seats:
            self.passing[seat].give_all(self.hands[(seat + distance) % 4])

    # Tricks

    def find_leader(self) -> None:
        for seat in self.seats:
            if TWO_OF_CLUBS in self.hands[seat]:
                self.leader = seat
            else:
                self.hands[seat].rule_out(lambda card: card == TWO_OF_CLUBS)
        self.give_turn(self.leader)

    def is_proper(self, card: Card) -> bool:
        """Hearts are not led until broken, nor points thrown on the first trick, if it can be helped."""
        if not self.trick:
            return self.hearts_broken or card.suit is not Suit.HEARTS
        return self.tricks_played > 0 or card.points == 0

    def playable_cards(self) -> list[Card]:
        if self.tricks_played == 0 and not self.trick:
            return [TWO_OF_CLUBS]
        cards = list(self.hands[self.current])
        following = [card for card in cards if self.trick and card.suit is self.trick[0].suit]
        return following or [card for card in cards if self.is_proper(card)] or cards

    @move(legal=playable_cards, over={"card": CARDS})
    def play(self, card: Card) -> None:
        hand = self.hands[self.current]
        hand.play(card)
        follows_suit = bool(self.trick) and card.suit is self.trick[0].suit
        if self.trick and not follows_suit:
            hand.rule_out(lambda held: held.suit is self.trick[0].suit)
        if not follows_suit and not self.is_proper(card):
            hand.rule_out(self.is_proper)
        self.trick.append(card)
        self.hearts_broken |= card.suit is Suit.HEARTS
        if len(self.trick) == 4:
            self.take_trick()

    def take_trick(self) -> None:
        best = max(
            (card for card in self.trick if card.suit is self.trick[0].suit), key=lambda card: card.rank
        )
        self.leader = (self.leader + self.trick.index(best)) % 4
        points = sum(card.points for card in self.trick)
        self.taken[self.leader] += points
        self.log(f"{self.name_of(self.leader)} takes the trick" + (f" and {points}." if points else "."))
        self.last_trick, self.trick = self.trick, []
        self.tricks_played += 1
        self.give_turn(self.leader)

    def all_tricks_played(self) -> bool:
        return self.tricks_played == 13

    def score(self) -> None:
        if ALL_POINTS in self.taken:
            self.log(f"{self.name_of(self.taken.index(ALL_POINTS))} shoots the moon.")
            self.taken = [ALL_POINTS - points for points in self.taken]
        for seat in self.seats:
            self.points[seat] += self.taken[seat]
            self.taken[seat] = 0
        if self.deal_number == self.deals or max(self.points) >= self.limit:
            fewest = [seat for seat in self.seats if self.points[seat] == min(self.points)]
            self.finish(winners=fewest if len(fewest) < 4 else [], scores=self.points)

    def describe(self, seat: Seat | None) -> str:
        lines = [f"Deal {self.deal_number} of {self.deals}"]
        if self.phase == "passing":
            lines[0] += f": pass three cards {self.pass_direction()[1]}"
        played = {(self.leader + place) % 4: card for place, card in enumerate(self.trick)}
        lines += ["", "       points  taken  trick  hand"]
        for other in self.seats:
            card, hand = str(played.get(other, "")), written(self.hands[other].known_to(seat))
            if self.passing[other]:
                hand += f"; passing {written(self.passing[other].known_to(seat))}"
            lines.append(
                f"{self.name_of(other):<7}{self.points[other]:>6}{self.taken[other]:>7}  {card:<7}{hand}"
            )
        if self.last_trick:
            lines += ["", f"Last trick: {written(self.last_trick)}"]
        return "\n".join(lines)

    phases = (
        Phase(
            "passing",
            on_begin=deal,
            moves=(pass_card,),
            turn=Turn(simultaneous=True, max_moves=PASSED_CARDS),
            end_if=all_have_passed,
            on_end=exchange,
            next="tricks",
        ),
        Phase(
            "tricks",
            on_begin=find_leader,
            moves=(play,),
            end_if=all_tricks_played,
            on_end=score,
            next="passing",
        ),
    )
