"""The primitives: bit sets of any width, word arithmetic, and hints to the compiler."""

import functools
from enum import Enum, IntEnum

import pytest

from playtable.compiler.primitives import (
    Bits,
    Constant,
    Shown,
    bit,
    has_bit,
    is_compiled,
    lowest_bit,
    multiply_high,
    nth_bit,
    ordinal,
    same,
    shift_right_unsigned,
    without_lowest_bit,
    wrap,
    wrapping_add,
    wrapping_multiply,
)
from tests.compiler.harness import (
    LARGEST,
    SMALL,
    SMALLEST,
    agrees,
    assert_agrees,
    caller_of,
    compiled,
    digest,
)

WORDS = (SMALLEST, -0x61C8864680B583EB, -1, 0, 1, 2**32, 0x2545F4914F6CDD1D, LARGEST)

every_width = pytest.mark.parametrize("width", [42, 64, 100, 300, 1024, 4096])


def places(width):
    """Indexes at both ends, and on both sides of each kind of word boundary."""
    return sorted({n for n in (0, 1, 31, 32, 63, 64, 65, 128, width - 2, width - 1) if n < width})


def fingerprint(bits: Bits) -> int:
    indexes = []
    while bits:
        indexes.append(lowest_bit(bits))
        bits = without_lowest_bit(bits)
    return digest(indexes)


class Board:
    full: Bits
    stripes: Bits
    taken: Bits

    def __init__(self, width):
        self.width = width
        self.full = (1 << width) - 1
        self.stripes = sum(1 << n for n in {*range(0, width, 7), width - 1})
        self.taken = 0


@every_width
def test_set_operators_on_bits(width):
    class Root(Board):
        def run(self, i: int, j: int) -> int:
            a, b = bit(i) | bit(j), self.stripes
            results = [fingerprint(a & b), fingerprint(a | b), fingerprint(a ^ b), fingerprint(a & ~b)]
            tests = [a == bit(i), a != bit(j), bool(a & b), not a & b, a & b == 0]
            return digest([*results, *tests, (self.full & ~a).bit_count()])

    assert_agrees(functools.partial(Root, width), places(width), places(width))


@every_width
def test_shifting_bits(width):
    class Root(Board):
        def run(self, by: int) -> int:
            left = (self.stripes & (self.full >> by)) << by
            return digest(
                [fingerprint(left), fingerprint(self.stripes >> by), fingerprint(self.stripes >> 1)]
            )

    assert_agrees(functools.partial(Root, width), [*places(width), width, width + 64, 10_000])


@every_width
def test_finding_bits(width):
    class Root(Board):
        def run(self, n: int) -> int:
            rest = self.stripes >> max(n, 0)
            found = [lowest_bit(rest), nth_bit(self.stripes, n), nth_bit(self.full, n), nth_bit(rest, 0)]
            return digest([*found, has_bit(self.stripes, abs(n)), without_lowest_bit(rest).bit_count()])

    assert_agrees(functools.partial(Root, width), [-1, 7, *places(width), width, width + 64])


@every_width
def test_bits_in_state_and_containers(width):
    class Root(Board):
        def __init__(self):
            super().__init__(width)
            self.history: list[Bits] = [0]
            self.visits: dict[Bits, int] = {self.full: 1}

        def run(self, _round: int, i: int) -> int:
            self.taken ^= bit(i)
            repeated = self.taken in self.history
            self.history.append(self.taken)
            self.visits[self.taken] = self.visits.get(self.taken, 0) + 1
            return digest([repeated, fingerprint(self.history[-2]), *self.visits.values()])

    assert_agrees(Root, range(3), places(width))


@agrees(WORDS, WORDS)
def test_word_arithmetic_wraps(a: int, b: int) -> int:
    return digest([wrap(a), wrapping_add(a, b), wrapping_multiply(a, b), multiply_high(a, b)])


@agrees(WORDS, (0, 1, 32, 63))
def test_unsigned_shift_fills_with_zeros(a: int, by: int) -> int:
    return shift_right_unsigned(a, by)


class Colour(Enum):
    RED = "r"
    BLUE = "b"


class Coin(IntEnum):
    GOLD = 10
    COPPER = 1


@agrees(range(2), (1, 10))
def test_ordinal_is_the_place_not_the_value(i: int, value: int) -> int:
    return ordinal(list(Colour)[i]) * 10 + ordinal(Coin(value))


@agrees(range(2), range(2))
def test_same_is_equality_only_for_what_can_be_hashed(a: int, b: int) -> int:
    hand = [a]
    return digest([same(a, b), same((a, 1), (b, 1)), same(hand, [b]), same(hand, hand)])


def test_a_constant_object_is_read_like_any_other():
    class Map(Constant):
        def __init__(self, size):
            self.size = size
            self.links = [[(n + 1) % size, n * 2 % size] for n in range(size)]

    class Root:
        def __init__(self):
            self.maps = (Map(5), Map(7))
            self.place = 0

        def run(self, which: int, door: int) -> int:
            chart = self.maps[which]
            self.place = chart.links[self.place % chart.size][door]
            return self.place

    assert_agrees(Root, (0, 1, 1, 0), (0, 0, 1))


def test_is_compiled_rules_out_the_other_branch():
    def engine(n: int) -> int:
        if not is_compiled():
            return eval("-n")
        return n

    assert engine(3) == -3
    assert compiled(caller_of(engine)).run(3) == 3


def announce(text: Shown[str]) -> None:
    if not is_compiled():
        print(text)


@agrees(SMALL)
def test_a_shown_argument_may_be_any_python(n: int) -> int:
    announce(ascii(locals()).center(40))
    return n + 1


@agrees(SMALL, raises=[ZeroDivisionError])
def test_a_shown_argument_fails_as_under_cpython(n: int) -> int:
    announce(f"each gets {12 // n}")
    return n + 1
