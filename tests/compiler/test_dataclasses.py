"""Dataclasses and the methods that they write."""

import dataclasses
from dataclasses import dataclass, field, replace
from typing import ClassVar

from tests.compiler.harness import SEEDS, SMALL, agrees, digest, rolls


@dataclass(frozen=True, order=True, slots=True)
class Card:
    rank: int
    suit: str = "clubs"
    serial: int = field(default=0, compare=False)


@dataclass
class Player:
    limit: ClassVar[int] = 3
    gold: int = 2
    hand: list[Card] = field(default_factory=list)
    tracks: list[int] = field(default_factory=lambda: [0, 0])


@dataclass
class Robot(Player):
    level: int = field(default=1, kw_only=True)
    budget: int = field(init=False)

    def __post_init__(self) -> None:
        self.budget = self.gold * self.level


@dataclass(eq=False)
class Pawn:
    place: int


def deal(seed: int) -> list[Card]:
    return [Card(face % 3, "hearts" if face > 3 else "clubs", n) for n, face in enumerate(rolls(seed))]


@agrees(SMALL)
def test_positions_keywords_and_defaults(n: int) -> int:
    cards = [Card(n), Card(1, "hearts"), Card(serial=n, rank=2)]
    return digest(card.rank * 100 + len(card.suit) * 10 + card.serial for card in cards)


@agrees(SMALL)
def test_each_object_gets_its_own_default(n: int) -> int:
    first, second = Player(), Player(n)
    first.hand.append(Card(n))
    second.tracks[1] += n
    return digest([len(first.hand), len(second.hand), *first.tracks, *second.tracks, first.limit])


@agrees(SMALL)
def test_inherited_fields_and_post_init(n: int) -> int:
    return digest([Robot(n, level=3).budget, Robot().budget, len(Robot(n, [Card(1)]).hand)])


@agrees(range(3), range(3))
def test_equality_looks_inside_fields(a: int, b: int) -> int:
    hands = Player(hand=[Card(a)]) == Player(hand=[Card(b, serial=5)])
    return digest([hands, Card(a) != Card(b), Card(a) == Card(b, "hearts"), Pawn(a) == Pawn(b)])


@agrees(range(2), range(2))
def test_a_subclass_never_equals_its_base(i: int, j: int) -> bool:
    return [Player(), Robot()][i] == [Player(), Robot()][j]


@agrees(SEEDS)
def test_ordering_goes_field_by_field(seed: int) -> int:
    cards = deal(seed)
    serials = [card.serial for card in sorted(cards)]
    return digest([*serials, max(cards).serial, min(cards).serial, cards[0] <= cards[1], cards[2] > cards[3]])


@agrees(SEEDS)
def test_frozen_objects_are_keys_by_value(seed: int) -> int:
    counts: dict[Card, int] = {}
    for card in deal(seed):
        counts[card] = counts.get(card, 0) + 1
    return digest([Card(1) in set(deal(seed)), *(card.serial * 10 + n for card, n in counts.items())])


@agrees(SEEDS, raises=[ValueError])
def test_a_list_removes_the_first_equal_object(seed: int) -> int:
    hand = deal(seed)
    hand.remove(Card(1, "hearts"))
    return digest(card.serial for card in hand)


@agrees(SMALL)
def test_replace_makes_a_shallow_copy(n: int) -> int:
    card, player = Card(1, "hearts", 4), Player()
    richer = dataclasses.replace(player, gold=n)
    richer.hand.append(replace(card, rank=n))
    return digest([card.rank, player.gold, richer.gold, player.hand[0].rank, player.hand[0].serial])


@agrees(SMALL)
def test_replace_keeps_the_subclass_and_runs_post_init(n: int) -> int:
    players = [replace(player, gold=n) for player in [Player(), Robot(level=3)]]
    return digest(player.budget if isinstance(player, Robot) else -1 for player in players)
