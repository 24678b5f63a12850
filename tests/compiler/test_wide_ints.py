"""Bit masks of up to 128 bits stay in machine code."""

from dataclasses import dataclass

import pytest

import playtable
from playtable.rules import Game, move
from tests.compiler.harness import agrees, assert_agrees, digest

FULL = 0xFFFF_FFFF_FFFF_FFFF
FILES = tuple(0x0101_0101_0101_0101 << file for file in range(8))
PLACES = (0, 7, 31, 62, 63, 64, 65, 100)


def words(number: int) -> int:
    return digest(
        [number & 0xFFFF_FFFF, number >> 32 & 0xFFFF_FFFF, number >> 64 & 0xFFFF_FFFF, number >> 96]
    )


@agrees(PLACES, PLACES)
def test_bitwise_operators(a: int, b: int) -> int:
    one, other = 1 << a, 2**b - 1
    return digest(
        [words(one | other), words(one & other), words(one ^ other), words(~one & FULL), words(-one)]
    )


@agrees(PLACES, PLACES)
def test_arithmetic_and_comparisons(a: int, b: int) -> int:
    one, other = 1 << a, -(3 << b)
    tests = [
        one < other,
        one == -other,
        one >= 1 << 63,
        bool(one & other),
        one == 1,
        min(one, 99),
        2**b == one,
    ]
    results = [one + other, one * 5 - other, abs(other), other // 2**40, other % 2**70, sum([one, other])]
    return digest([*tests, *map(words, results), other.bit_count(), other.bit_length()])


@agrees(range(-1, 66, 11), raises=[ValueError])
def test_walking_a_mask_by_its_lowest_bit(square: int) -> int:
    mask: int = FILES[square % 8] & ~(1 << square)
    found = []
    while mask:
        lowest = mask & -mask
        found.append(lowest.bit_length() - 1)
        mask ^= lowest
    return digest(found)


@agrees(range(6))
def test_a_small_one_serves_as_an_int(n: int) -> int:
    row = [0] * (1 << n)
    row[(1 << n) - 1] = 7
    counts = {each: each for each in range(40)}
    return digest([*row, len(range(1 << n)), (1 << n) % 7, counts[1 << n], int((1 << n) / 3 * 10)])


@dataclass
class Side:
    pawns: int = 0


class Position:
    def __init__(self) -> None:
        self.sides = [Side(), Side(0xFF << 56)]
        self.seen: set[int] = set()
        self.masks: list[int] = [0, 0]
        self.noise: int = 1

    def run(self, square: int) -> int:
        self.sides[square % 2].pawns ^= 1 << square
        self.masks[0] |= self.sides[1].pawns >> 1
        self.seen.add(self.sides[1].pawns)
        self.noise = (self.noise * 6364136223846793005 + 1) & FULL
        return digest([words(self.sides[0].pawns), words(self.masks[0]), len(self.seen), self.noise >> 40])


def test_attributes_that_are_annotated_as_ints_widen():
    assert_agrees(Position, [*range(40, 70), 69, 67])


class Squares(Game):
    def __init__(self) -> None:
        self.claimed = [0, 0]

    def free(self) -> list[int]:
        return [square for square in range(56, 64) if not (self.claimed[0] | self.claimed[1]) >> square & 1]

    @move(legal=free, over={"square": range(64)})
    def claim(self, square: int) -> None:
        self.claimed[self.current] |= 1 << square
        if not self.free():
            self.finish(scores=[mask.bit_length() for mask in self.claimed])


def test_a_game_on_64_squares_needs_no_cpython():
    pytest.importorskip("llvmlite")
    batches = [
        playtable.load(Squares, engine=engine).playouts(30, 1) for engine in ("interpreted", "compiled")
    ]
    assert batches[0].returns.tolist() == batches[1].returns.tolist()
