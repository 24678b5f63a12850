"""Cells, cards and items of lists are found as entities, and arguments name them, however rules hold them."""

import pytest

import playtable
from playtable.learning.encoding import Encoding
from playtable.rules import Game, Hand, Pack, move
from tests.learning.games import Herd


class Rows(Game):
    def __init__(self) -> None:
        self.marks = [[0] * 4 for _ in range(3)]

    @move(over={"row": range(3), "column": range(4)})
    def mark(self, row: int, column: int) -> None:
        self.marks[row][column] += 1
        if self.marks[row][column] == 2:
            self.finish(winner=self.current)


class Lettered(Game):
    def __init__(self) -> None:
        self.marks = [[0] * 4 for _ in range(3)]

    @move(over={"name": [f"{letter}{row}" for row in "123" for letter in "abcd"]})
    def mark(self, name: str) -> None:
        self.marks[int(name[1]) - 1]["abcd".index(name[0])] += 1
        if max(map(max, self.marks)) == 2:
            self.finish(winner=self.current)


class Flat(Game):
    def __init__(self) -> None:
        self.marks = [0] * 25

    @move(over={"square": range(25)})
    def mark(self, square: int) -> None:
        self.marks[square] += 1
        if self.marks[square] == 2:
            self.finish(winner=self.current)


class Cards(Game):
    def __init__(self) -> None:
        self.pack = Pack(self, ["ant", "bee", "cat", "dog"] * 2)
        self.hands = [Hand(self.pack, seat) for seat in self.seats]

    @move(over={"card": ["dog", "cat", "bee", "ant"]})
    def take(self, card: str) -> None:
        self.hands[self.current].add(card)
        if len(self.hands[1]) == 1:
            self.finish(winner=0)


def encoded(rules):
    return Encoding.of(playtable.load(rules, engine="interpreted"))


@pytest.mark.parametrize(
    ("rules", "shape", "digit", "feature"),
    [
        (Rows, (3, 4), 1 * 4 + 2, "marks[1, 2]"),
        (Lettered, (3, 4), 1 * 4 + 2, "marks[1, 2]"),
        (Flat, (5, 5), 7, "marks[7]"),
        (Cards, (), 1, "hands[me, cat]"),
        (Herd, (4, 4), 6, "grass[c2]"),
    ],
)
def test_an_argument_names_the_entity_that_a_feature_is_of(rules, shape, digit, feature):
    encoding = encoded(rules)
    slot = next(iter(encoding.entities.slots.values()))[0]
    assert slot.kind.shape == shape
    assert (
        slot.kind.first + slot.places[digit] == encoding.entities.entity_of[encoding.features.index(feature)]
    )


def test_an_object_with_a_cell_shares_its_channels_with_its_like():
    encoding = encoded(Herd)
    first, second = (encoding.features.index(f"goats.fed[{goat}]") for goat in (0, 1))
    name, kind = encoding.entities.channels[encoding.entities.channel_of[first]]
    assert (name, kind.shape) == ("goats.fed[*]", (4, 4))
    assert encoding.entities.channel_of[first] == encoding.entities.channel_of[second]


def test_a_cell_s_features_reach_its_nearest_neighbours_first():
    [kind] = encoded(Flat).entities.kinds
    reached = [place for _, place in list(kind.neighbours())[12]]
    assert (reached[0], set(reached[1:5]), set(reached[5:9])) == (12, {7, 11, 13, 17}, {6, 8, 16, 18})
