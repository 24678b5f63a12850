"""Variables, containers and results that hold several kinds of value."""

import enum
import math
from dataclasses import dataclass

import pytest

from playtable.compiler import NativeFault
from tests.compiler.harness import SEEDS, SMALL, agrees, assert_agrees, caller_of, compiled, digest, rolls


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


@dataclass
class Piece:
    power: int


def worth(thing):
    if isinstance(thing, int):
        return thing
    if isinstance(thing, str):
        return 10 * len(thing)
    if isinstance(thing, Piece):
        return thing.power
    if isinstance(thing, list | tuple):
        return sum(map(worth, thing))
    return -1 if thing is None else 100 + (thing is Colour.RED)


@agrees(range(8))
def test_a_list_holds_every_kind(place: int) -> int:
    things = [3, "pass", Piece(7), *Colour, None, [1, 2]]
    things.append((place, "go"))
    thing = things[place]
    return digest(
        [worth(thing), bool(thing), thing == "pass", thing in (3, Colour.BLUE), things.index(thing)]
    )


@agrees(SEEDS)
def test_mixed_keys_are_counted(seed: int) -> int:
    counts = {}
    for roll in rolls(seed, 30):
        face = "worm" if roll == 6 else Colour.RED if roll == 5 else (roll, "pips") if roll == 4 else roll
        counts[face] = counts.get(face, 0) + 1
    return digest(worth(face) * count for face, count in counts.items())


def plan(number):
    if number < 0:
        return ("pass",)
    return ("take", "wood") if number % 2 else ("move", number, number + 1) if number else ("take", 2)


@agrees(SMALL)
def test_tuples_of_several_shapes_are_matched(number: int) -> int:
    kind, *rest = action = plan(number)
    match action:
        case ("take", str(good)):
            found = len(good)
        case ("take", count):
            found = count + 50
        case ("move", start, end):
            found = start * end
        case _:
            found = -1
    return digest([found, len(kind), len(rest)])


class Grid:
    def __init__(self):
        self.rows = [[0] * 3 for _ in range(3)]
        self.ranks = [2, 3, "J", "Q"]
        self.last = "nothing"

    def run(self, place: int) -> int:
        row = self.rows[place % 3]
        row[place // 3] = self.ranks[place % 4]
        before, self.last = self.last, place
        return digest([worth(before), *(worth(cell) for row in self.rows for cell in row if cell != 0)])


def test_live_containers_widen_for_what_enters_them():
    assert_agrees(Grid, range(9))


@agrees(range(6))
def test_ints_that_meet_an_infinity_can_still_index(count: int) -> int:
    distances = dict.fromkeys("abc", float("inf"))
    best = math.inf
    for step in range(count):
        best = min(best, 5 - step)
        distances["ab"[step % 2]] = min(distances["a"] + 1, step)
    return digest(
        [-1 if each == math.inf else [7, 1, 2, 3, 4, 5][each] for each in [best, *distances.values()]]
    )


def test_a_kind_that_an_operation_cannot_take_is_left_to_cpython():
    def doubled(place: int) -> int:
        return [4, Piece(1), [2]][place] // 2

    run = compiled(caller_of(doubled)).run
    assert run(0) == 2
    for place in (1, 2):
        with pytest.raises(NativeFault) as caught:
            run(place)
        assert caught.value.is_limit


@agrees(range(4))
def test_numbers_that_meet_can_be_told_apart(place: int) -> int:
    numbers = [3, 1.5, 0, 0]
    numbers[3] = True
    number = numbers[place]
    match number:
        case int():
            return digest([type(number) is bool, number is True, number + 1])
    return -1


def prize(face):
    return [face] if face else "nothing"


@agrees(range(3))
def test_results_and_annotations_may_be_mixed(face: int) -> int:
    bids: list[int | str] = []
    bids += [face, "pass"]
    return len(prize(face)) + bids.index("pass")


@agrees(range(4), range(4))
def test_operators_fail_between_containers_of_different_kinds(first: int, second: int) -> int:
    things = [[1], "a", {2}, (3,)]
    try:
        return int(things[first] <= things[second]) + len(things[first % 2] + things[second % 2])
    except TypeError:
        return -1


@agrees(range(3))
def test_an_int_among_floats_and_words_is_still_an_int(place: int) -> int:
    thing = [2, "pass", 3, 0.5][place]
    return -1 if thing == "pass" else [5, 6, 7, 8][thing] + (thing & 1)
