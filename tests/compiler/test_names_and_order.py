"""Attributes that a string names in play, keywords for dicts, and sets that the loader puts in order."""

from collections import Counter, defaultdict

import pytest

import playtable
from tests.compiler.harness import agrees, assert_agrees, digest

SIX = range(6)
EFFECTS = ("mine", "trade", "rest", "mine", "feast", "trade")


class Player:
    def __init__(self) -> None:
        self.wood, self.stone, self.name = 1, 5, "Ann"
        self.goods = ["wood", "stone", "clay"]

    def do_mine(self, n: int) -> None:
        self.stone += n

    def do_trade(self, n: int) -> None:
        self.wood, self.stone = self.stone, self.wood + n

    def do_rest(self, n: int) -> None:
        pass

    def do_nothing_that_compiles(self, n: int) -> None:
        print(n)


class Dispatching(Player):
    def run(self, n: int) -> int:
        getattr(self, f"do_{EFFECTS[n]}")(n)
        if hasattr(self, "do_" + EFFECTS[5 - n]):
            self.wood += 100
        return digest([self.wood, self.stone])


class Counting(Player):
    def run(self, n: int) -> int:
        good = self.goods[n % 2]
        setattr(self, good, getattr(self, good) + n)
        return digest([self.wood, self.stone, getattr(self, self.goods[n % 3], -1)])


def test_a_method_is_found_by_a_prefix_and_a_string():
    assert_agrees(Dispatching, SIX, raises=[AttributeError])


def test_attributes_are_read_and_assigned_by_a_string():
    assert_agrees(Counting, SIX)


@agrees(SIX)
def test_dicts_take_keywords(n: int) -> int:
    goods, prices = Counter(coin=1, clay=n), {"wood": 1}
    goods.update(clay=2, wood=n)
    goods.subtract(["coin"], wood=1)
    prices.update(clay=n)
    stock = defaultdict(int, prices)
    stock["coin"] += Counter(["coin"], coin=n)["coin"]
    return digest([*goods.values(), *prices.values(), *stock.values()])


RULES = """
import enum
from dataclasses import dataclass
from playtable.rules import Game, move

@dataclass(frozen=True)
class Spot:
    x: int
    y: int | None

class Suit(enum.Enum):
    SPADES, HEARTS, CLUBS = "shc"

class Rules(Game):
    def __init__(self):
        self.goods, self.suits, self.total = {"wood", "clay"}, {Suit.CLUBS}, 0

    def note(self, number):
        self.total = (self.total * 31 + number) % 1_000_003

    @move(over={"n": range(3)})
    def go(self, n: int):
        self.goods.add(("ore", "brick", "wheat")[n])
        self.suits.add(list(Suit)[n])
        for good in self.goods:
            self.note(ord(good[1]))
            self.goods.add("salt")
        for place, suit in enumerate(self.suits):
            self.note(place * ord(suit.value))
        self.note([len(good) for good in self.goods][1])
        self.note(list({(good, len(good)) for good in self.goods})[0][1])
        numbers, spots = {33, 8, n, -n}, {Spot(9, n), Spot(9, None), Spot(n, 40)}
        first, *rest = numbers
        for number in [first, numbers.pop(), *numbers, max(numbers, key=lambda number: number % 5)]:
            self.note(number)
        for spot in spots:
            self.note(spot.y or 7)
        for low, high in {frozenset((n, 16)), frozenset((8, 33))}:
            self.note(low - high)
        self.note(sum(self.roll(6) * x for x, _ in {(8, n), (1, 0), (33, 1)}))
        if self.turn_number == 2:
            self.finish(scores=[self.total, 0])
"""


def test_sets_come_in_the_loaders_order(tmp_path):
    pytest.importorskip("llvmlite")
    (tmp_path / "rules.py").write_text(RULES)

    def totals(engine):
        game = playtable.load(tmp_path / "rules.py", engine=engine)
        for n in range(9):
            state = game.start(seed=1)
            state.apply(f"go {n // 3}")
            state.apply(f"go {n % 3}")
            yield state.result.scores[0]

    expected = list(totals("interpreted"))
    assert list(totals("compiled")) == expected
    assert len(set(expected)) == 9
