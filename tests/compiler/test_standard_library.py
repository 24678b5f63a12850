"""The parts of the standard library that rules reach for, beyond the builtins."""

import bisect
import copy
import enum
import functools
import heapq
import itertools
import operator
from dataclasses import dataclass, field
from operator import attrgetter, itemgetter

from tests.compiler.harness import SEEDS, SMALL, agrees, assert_agrees, digest, rolls


@dataclass
class Card:
    rank: int
    marks: list[int] = field(default_factory=list)


class Trump(Card):
    def __init__(self, rank: int) -> None:
        super().__init__(rank)
        self.bonus = 2 * rank


@agrees(SEEDS)
def test_a_heap_is_laid_out_as_in_cpython(seed: int) -> int:
    heap = rolls(seed, 20)
    heapq.heapify(heap)
    seen = heap.copy()
    for face in rolls(seed + 1):
        heapq.heappush(heap, face)
        seen += [heapq.heappop(heap), heapq.heapreplace(heap, 7 - face), heapq.heappushpop(heap, face), *heap]
    return digest(seen)


@agrees(SEEDS)
def test_a_heap_of_pairs_that_starts_empty(seed: int) -> int:
    waiting = []
    for place, face in enumerate(rolls(seed)):
        heapq.heappush(waiting, (face, place))
    return digest(heapq.heappop(waiting)[1] for _ in range(5))


@agrees(range(3), raises=[IndexError])
def test_popping_an_empty_heap(count: int) -> int:
    return heapq.heappop(rolls(1, count))


@agrees(SEEDS, range(-1, 4))
def test_the_largest_and_smallest(seed: int, count: int) -> int:
    places = heapq.nlargest(count, range(8), key=rolls(seed).__getitem__)
    return digest([*heapq.nsmallest(count, rolls(seed)), *places])


@agrees(SEEDS, range(8))
def test_bisection(seed: int, face: int) -> int:
    faces = sorted(rolls(seed))
    found = [bisect.bisect(faces, face), bisect.bisect_left(faces, face), bisect.bisect(faces, face, 2, 5)]
    bisect.insort(faces, face)
    bisect.insort_left(faces, face + 1, key=lambda each: each // 2)
    return digest([*found, *faces, bisect.bisect((1, 3, 5), face)])


BY_RANK = attrgetter("rank")


@agrees(SEEDS)
def test_getters(seed: int) -> int:
    pairs = sorted(enumerate(rolls(seed)), key=itemgetter(1, 0))
    cards = [Card(face) for face in rolls(seed)]
    ranks = map(attrgetter("rank"), sorted(cards, key=BY_RANK))
    return digest([*map(itemgetter(0), pairs), *ranks])


@agrees(SEEDS)
def test_operators_as_functions(seed: int) -> int:
    faces = rolls(seed, 4)
    sums = itertools.accumulate(map(operator.neg, faces), operator.add)
    return digest([functools.reduce(operator.mul, faces), functools.reduce(operator.sub, faces), *sums])


@agrees(SEEDS)
def test_more_of_itertools(seed: int) -> int:
    faces = rolls(seed)
    return digest(
        [
            *itertools.islice(itertools.cycle(faces[: seed % 3]), 5),
            *itertools.repeat(seed, faces[0] - 2),
            *itertools.takewhile(lambda face: face < 5, faces),
            *itertools.dropwhile(lambda face: face < 5, faces),
        ]
    )


@agrees(SMALL)
def test_a_copy_is_shallow_and_keeps_its_class(n: int) -> int:
    card = Trump(n) if n % 2 else Card(n)
    other, marks = copy.copy(card), copy.copy(card.marks)
    other.rank += 1
    other.marks.append(n)
    return digest([card.rank, other.rank, len(card.marks), len(marks), getattr(other, "bonus", 99)])


class Stamps:
    def run(self, n: int) -> int:
        had = hasattr(self, "stamp")
        if n > 0:
            self.stamp = n
        card = None if n == 2 else Trump(n) if n % 2 else Card(n)
        tests = [had, hasattr(card, "bonus"), hasattr(card, "suit"), hasattr([n], "size")]
        return digest([*tests, getattr(self, "stamp", -1)])


def test_attributes_that_may_be_missing():
    assert_agrees(Stamps, SMALL)


@dataclass(frozen=True)
class Square:
    side: int
    area: int = field(init=False, default=0)

    def __post_init__(self) -> None:
        object.__setattr__(self, "area", self.side**2)


@agrees(SMALL)
def test_a_frozen_dataclass_can_finish_itself(n: int) -> int:
    return Square(n).area


@functools.cache
def corners(square: Square, margin: int = 0) -> tuple[int, int]:
    return -margin, square.side + margin


@agrees(SMALL)
def test_a_cached_pure_function(n: int) -> int:
    return digest([*corners(Square(n)), *corners(Square(2), margin=n)])


@agrees(SMALL)
def test_a_dict_from_keywords(n: int) -> int:
    return digest(dict({"ore": 1, "wool": 2}, wood=n, ore=3).values()) + dict(clay=n)["clay"]  # noqa: C408


@agrees(SEEDS)
def test_the_keys_of_a_dict_act_as_a_set(seed: int) -> int:
    mine, theirs = dict.fromkeys(rolls(seed, 3), 0), dict.fromkeys(rolls(seed + 1, 3), 0)
    backwards = dict.fromkeys(reversed(mine), 0)
    tests = [mine.keys() == backwards.keys(), mine.keys() <= {1, 2, 3, 4, 5}, mine.items() != theirs.items()]
    return digest([*sorted(mine.keys() & theirs), *sorted({1, 2} - mine.keys()), *tests])


class Walls(enum.Flag):
    NONE = 0
    NORTH = 1
    EAST = 2
    SOUTH = 8
    CORNER = NORTH | EAST


@agrees(range(12), raises=[ValueError])
def test_flags(n: int) -> int:
    walls = Walls(n)
    more = walls | Walls.SOUTH
    more ^= Walls.NORTH
    tests = [Walls.CORNER in walls, bool(walls & Walls.EAST), walls is Walls.NONE, more == Walls.SOUTH]
    held = [wall.value for wall in Walls if wall in walls]
    return digest([*tests, *held, more.value, (~walls).value, (walls or Walls.CORNER).value])


NAMES = ("7♠", "T♥", "", "10", "-3", "aaa")


@agrees(range(6), range(-3, 3), raises=[IndexError])
def test_indexing_a_string_chosen_in_play(which: int, place: int) -> int:
    letter = NAMES[which][place]
    return digest([ord(letter), letter == "♠", letter < "8", "23456789T".find(letter), letter.isdigit()])


@agrees(range(6))
def test_looping_over_a_string_chosen_in_play(which: int) -> int:
    name = NAMES[which]
    worths = [{"a": 1, "♥": 2}.get(letter, 0) for letter in reversed(name)]
    return digest([*worths, *map(ord, name), name.count("aa"), name.count(""), len(set(name))])


@agrees(range(6), raises=[ValueError])
def test_numbers_and_places_in_a_string(which: int) -> int:
    rank, *_ = NAMES[which]
    return int(NAMES[which]) + "0123456789-".index(rank)
