"""Generic classes, and functions that are compiled once for each way that they are called."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar, cast

from tests.compiler.harness import SEEDS, SMALL, agrees, assert_agrees, digest, load_source, rolls

T = TypeVar("T")
U = TypeVar("U")
Place: TypeAlias = tuple[int, int]


class Pile(Generic[T]):
    def __init__(self) -> None:
        self.items: list[T] = []

    def put(self, item: T) -> None:
        self.items.append(item)

    def top(self) -> T | None:
        return self.items[-1] if self.items else None

    def __iter__(self) -> Iterator[T]:
        yield from reversed(self.items)


class Dice(Pile[int]):
    def put(self, item: int) -> None:
        super().put(min(item, 4))


@dataclass
class Pair(Generic[T, U]):
    first: T
    second: U

    def swapped(self) -> "Pair[U, T]":
        return Pair(self.second, self.first)


@dataclass
class Tile:
    points: int


@dataclass
class Temple(Tile):
    monks: int


def last(items: Sequence[T]) -> T:
    return items[len(items) - 1]


def count_where(items: Iterable[T], test: Callable[[T], bool]) -> int:
    return sum(1 for item in items if test(item))


def twice(value):
    return value + value


def richest(tiles: Iterable[T]) -> T:
    return max(tiles, key=lambda tile: tile.points)


@agrees(SMALL)
def test_a_type_variable_takes_each_callers_type(n: int) -> float:
    return last([1, n]) + last((0.5, n / 4)) + last([Tile(n)]).points + last(range(9)) + last([(1, n)])[1]


@agrees(SMALL)
def test_a_function_without_annotations(n: int) -> float:
    return twice(n) + twice(n / 8) + len(twice([n, n])) + twice(n > 0)


@agrees(SEEDS)
def test_an_iterable_parameter_takes_any_source(seed: int) -> int:
    faces = rolls(seed)
    counts = [
        count_where(faces, lambda face: face > 3),
        count_where(range(seed), lambda n: n in faces),
        count_where(dict.fromkeys(faces, 0), lambda face: face < seed),
        count_where((Tile(face) for face in faces), lambda tile: tile.points == 2),
    ]
    return digest(counts)


@agrees(SMALL)
def test_a_generic_result_keeps_its_subclass(n: int) -> int:
    return richest([Temple(n, 1), Temple(0, 2)]).monks + richest([Tile(n), Temple(1, 1)]).points * 10


@agrees(SEEDS)
def test_one_generic_class_with_several_arguments(seed: int) -> int:
    numbers = Pile[int]()
    places: Pile[Place] = Pile()
    for face in rolls(seed, seed % 4):
        numbers.put(face)
        places.put((face, -face))
    return digest([*numbers, numbers.top() or 0, *(column for _, column in places), places.top() is None])


@agrees(SEEDS)
def test_a_subclass_fixes_the_argument(seed: int) -> int:
    piles: list[Pile[int]] = [Dice(), Pile[int]()]
    for face in rolls(seed):
        for pile in piles:
            pile.put(face)
    return digest(digest(pile) for pile in piles)


@agrees(SMALL)
def test_arguments_are_inferred_from_the_constructor(n: int) -> float:
    pair = Pair(n, Pair(n / 2, [n])).swapped()
    return pair.first.first + pair.first.second[0] * 10 + pair.second * 100


def test_generic_objects_made_before_play():
    class Table:
        def __init__(self):
            self.tiles = Pile[Tile]()
            self.shares: Pile[float] = Pile()
            self.shares.put(0.5)

        def run(self, n: int) -> float:
            self.tiles.put(Temple(n, 1) if n % 2 else Tile(n))
            self.shares.put(n / 4)
            return sum(tile.points for tile in self.tiles) + sum(self.shares)

    assert_agrees(Table, range(5))


@agrees(SMALL)
def test_cast_names_a_subclass_or_rules_out_none(n: int) -> int:
    tiles: list[Tile] = [Tile(1), Temple(2, n)]
    return cast(Temple, tiles[1]).monks + cast("int", {1: 10}.get(1))


if sys.version_info >= (3, 12):

    def test_type_parameter_syntax():
        module = load_source(
            "class Box[T]:\n"
            "    def __init__(self, item: T) -> None:\n"
            "        self.item = item\n"
            "def opened[T](box: Box[T]) -> T:\n"
            "    return box.item\n"
            "class Root:\n"
            "    def run(self, n: int) -> float:\n"
            "        return opened(Box(n)) + opened(Box(n / 4))\n"
        )
        assert_agrees(module.Root, SMALL)
