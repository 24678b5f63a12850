"""A fault in compiled code is the right exception at the author's lines, and harms nothing."""

import itertools
import math
import traceback
from dataclasses import dataclass
from enum import Enum

import pytest

from playtable.compiler import NativeFault
from playtable.compiler.primitives import refuel
from tests.compiler.harness import LARGEST, SMALLEST, as_test, caller_of, compiled, marked_lines


class Foul(Exception):
    pass


class Suit(Enum):
    CLUBS = 1


@dataclass
class Card:
    rank: int

    def points(self) -> int:
        return 10

    @property
    def share(self) -> int:
        return 12 // self.rank


class Trump(Card):
    def points(self) -> int:
        return self.share + 1


@dataclass
class Holder:
    card: Card | None

    def keep(self, wanted: bool) -> None:
        if not wanted:
            self.card = None


def fault_of(entry, *arguments):
    with pytest.raises(NativeFault) as caught:
        entry(*arguments)
    return caught.value.exception()


def lines_of(error):
    """The traceback's lines in this file. Comprehensions repeat a line in some versions of Python."""
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == __file__
    ]
    return [line for line, _ in itertools.groupby(lines)]


def faults(kind, *, on, but_not):
    """A test that the function fails as it does under CPython, and then still works."""

    def check(function):
        with pytest.raises(kind) as reference:
            function(on)
        expected = lines_of(reference.value)[1:]
        native = compiled(caller_of(function))
        for _ in range(2):
            error = fault_of(native.run, on)
            assert type(error) is kind
            assert lines_of(error) == expected
            assert native.run(but_not) == function(but_not)

    return lambda function: as_test(function, lambda: check(function))


def exceeds(kind, *, on, but_not):
    """A test that the function meets a limit of the compiler at a marked line, and then still works."""

    def check(function):
        native = compiled(caller_of(function))
        error = fault_of(native.run, on)
        assert type(error) is kind
        assert lines_of(error)[-1] in marked_lines(function, "fault")
        if kind is MemoryError:  # Only a snapshot store can take garbage back.
            native = compiled(caller_of(function))
        assert native.run(but_not) == function(but_not)

    return lambda function: as_test(function, lambda: check(function))


@faults(IndexError, on=3, but_not=-3)
def test_reading_past_the_end(i: int) -> int:
    hand = [1, 2, 3]
    card = hand[i]
    return card + 1


@faults(IndexError, on=SMALLEST, but_not=0)
def test_writing_far_before_the_start(i: int) -> int:
    hand = [1, 2, 3]
    hand[i] = 9
    return hand[0]


@faults(IndexError, on=0, but_not=2)
def test_drawing_from_an_empty_deck(count: int) -> int:
    deck = list(range(count))
    return deck.pop()


@faults(KeyError, on=2, but_not=1)
def test_a_missing_key(key: int) -> int:
    prices = {1: 5}
    prices[key] += 1
    return prices[1]


@faults(ZeroDivisionError, on=0, but_not=5)
def test_a_remainder_by_zero(n: int) -> int:
    return 12 % n


@faults(ZeroDivisionError, on=-0.0, but_not=0.5)
def test_a_float_division_by_zero(x: float) -> float:
    return 1.0 / x


@faults(ZeroDivisionError, on=1, but_not=0)
def test_a_constant_fault_waits_until_it_is_reached(n: int) -> int:
    if n:
        return 1 // 0
    return 5


@faults(IndexError, on=3, but_not=0)
def test_an_unused_value_still_faults(i: int) -> int:
    _ = [1, 2, 3][i]
    return i


@faults(ValueError, on=4, but_not=1)
def test_removing_a_card_that_is_not_held(card: int) -> int:
    hand = [1, 2]
    hand.remove(card)
    return hand[0]


@faults(ValueError, on=2, but_not=1)
def test_a_value_that_no_member_has(n: int) -> int:
    return Suit(n).value


@faults(OverflowError, on=1000.0, but_not=1.0)
def test_a_real_function_that_overflows(x: float) -> float:
    return math.exp(x)


@faults(AttributeError, on=0, but_not=1)
def test_reading_an_attribute_of_none(n: int) -> int:
    card = Card(n) if n else None
    return card.rank


@faults(AttributeError, on=0, but_not=1)
def test_writing_an_attribute_of_none(n: int) -> int:
    card = Card(n) if n else None
    card.rank = 3
    return n


@faults(AttributeError, on=0, but_not=1)
def test_calling_a_method_of_none(n: int) -> int:
    card = Card(n) if n else None
    return card.points()


@faults(AttributeError, on=0, but_not=1)
def test_an_attribute_that_became_none_after_its_test(n: int) -> int:
    holder = Holder(Card(4))
    if holder.card is not None:
        holder.keep(n > 0)
        return holder.card.rank
    return -1


@faults(TypeError, on=0, but_not=1)
def test_arithmetic_on_none(n: int) -> int:
    return {1: 5}.get(n) + 1


@faults(TypeError, on=0, but_not=1)
def test_indexing_none(n: int) -> int:
    hand = [n] if n else None
    return hand[0]


@faults(TypeError, on=0, but_not=1)
def test_looping_over_none(n: int) -> int:
    hand = [n] if n else None
    for card in hand:
        n += card
    return n


@faults(AssertionError, on=0, but_not=1)
def test_a_failed_assertion(n: int) -> int:
    assert n > 0, "nobody is seated"
    return n


@faults(UnboundLocalError, on=0, but_not=1)
def test_a_variable_that_was_never_set(n: int) -> int:
    if n:
        card = Card(n)
    return card.rank


@faults(Foul, on=0, but_not=1)
def test_the_authors_own_exception(n: int) -> int:
    if n == 0:
        raise Foul(f"seat {n} is out")
    return n


@faults(ZeroDivisionError, on=0, but_not=1)
def test_the_line_within_a_long_statement(n: int) -> int:
    return max(
        n + 1,
        12 // n,
        n + 2,
    )


def total_points(cards: list[Card]) -> int:
    total = 0
    for card in cards:
        total += card.points()
    return total


@faults(ZeroDivisionError, on=0, but_not=1)
def test_frames_through_a_function_an_override_and_a_property(n: int) -> int:
    safe = total_points([Trump(1)])
    risky = total_points([Card(n), Trump(n)])
    return safe + risky


@faults(ZeroDivisionError, on=0, but_not=1)
def test_frames_through_a_sort_key(n: int) -> int:
    def worth(card: Card) -> int:
        return card.share

    return sorted([Card(2), Card(n)], key=worth)[0].rank


def shares(count: int):
    for rank in range(2, 2 - count, -1):
        yield Card(rank).share


@faults(ZeroDivisionError, on=3, but_not=2)
def test_frames_through_a_generator_and_a_comprehension(count: int) -> int:
    doubled = [share * 2 for share in shares(count)]
    return sum(doubled)


@faults(IndexError, on=2, but_not=1)
def test_a_fault_in_a_loops_body_leaves_the_generator_out(count: int) -> int:
    total = 0
    for share in shares(count):
        total += list(range(10))[share]
    return total


@faults(KeyError, on=0, but_not=1)
def test_a_caught_fault_leaves_no_frames_behind(n: int) -> int:
    try:
        total = total_points([Trump(0)])
    except ZeroDivisionError:
        total = 0
    return total + {1: 5}[n]


def test_frames_name_their_functions():
    def deal(n: int) -> int:
        return total_points([Trump(n)])

    error = fault_of(compiled(caller_of(deal)).run, 0)
    names = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
    assert names[-4:] == ["deal", "total_points", "points", "share"]


def test_a_constant_message_is_kept():
    def play(n: int) -> None:
        if n:
            raise Foul("must follow suit")

    assert str(fault_of(compiled(caller_of(play)).run, 1)) == "must follow suit"


# The operands for each case of `operate`, below.
OVERFLOWS = [
    (LARGEST, 1),
    (SMALLEST, 1),
    (2**32, 2**31),
    (SMALLEST, -1),
    (SMALLEST, 0),
    (SMALLEST, 0),
    (1, 63),
    (1, 64),
    (2, 63),
    (10, 19),
    (LARGEST, 1),
    (21, 0),
    (LARGEST, 0),
]


def test_every_operation_notices_overflow():
    def operate(which: int, a: int, b: int) -> int:
        match which:
            case 0:
                return a + b  # fault
            case 1:
                return a - b  # fault
            case 2:
                return a * b  # fault
            case 3:
                return a // b  # fault
            case 4:
                return -a  # fault
            case 5:
                return abs(a)  # fault
            case 6:
                return (a << b) // 1  # fault
            case 7:
                return ((a + 2) << b) // 1  # fault
            case 8:
                return a**b  # fault
            case 9:
                return pow(a, b)  # fault
            case 10:
                return sum([a, b])  # fault
            case 11:
                return math.factorial(a)  # fault
            case _:
                return int(a * 1.0)  # fault

    native = compiled(caller_of(operate))
    for which, (line, operands) in enumerate(zip(marked_lines(operate, "fault"), OVERFLOWS, strict=True)):
        assert not SMALLEST <= operate(which, *operands) <= LARGEST
        error = fault_of(native.run, which, *operands)
        assert (type(error), lines_of(error)) == (OverflowError, [line])
        assert native.run(which, 5, 2) == operate(which, 5, 2)


@exceeds(RecursionError, on=1000, but_not=800)
def test_too_many_nested_calls(depth: int) -> int:
    def descend(remaining: int) -> int:
        return 0 if remaining == 0 else descend(remaining - 1) + 1  # fault

    return descend(depth)


@exceeds(TimeoutError, on=1, but_not=10)
def test_an_endless_loop(n: int) -> int:
    while n != 0:  # fault
        n = n % 2 if n < 2 else n - 2  # fault
    return n


@exceeds(MemoryError, on=100_000_000, but_not=1000)
def test_one_huge_list(count: int) -> int:
    return len([count] * count)  # fault


@exceeds(MemoryError, on=2**61, but_not=3)
def test_a_size_in_bytes_that_would_wrap_around(count: int) -> int:
    row = [count] * count  # fault
    return row[-1]


@exceeds(MemoryError, on=10_000, but_not=10)
def test_many_large_lists(count: int) -> int:
    row = list(range(50_000))
    rows = [row.copy() for _ in range(count)]  # fault
    return len(rows)


class Clock:
    def spin(self, steps: int, declare_progress: bool) -> int:
        count = 0
        while count < steps:
            count += 1
            if declare_progress and count & 0xFFFFF == 0:
                refuel()
        return count


def test_loop_steps_are_counted_from_each_call_or_refuel():
    clock = compiled(Clock(), ["spin"], optimise=True)
    assert [clock.spin(150_000_000, False) for _ in range(2)] == [150_000_000] * 2
    assert clock.spin(250_000_000, True) == 250_000_000
    assert type(fault_of(clock.spin, 250_000_000, False)) is TimeoutError


def test_state_survives_a_fault():
    class Table:
        def __init__(self):
            self.played = [1]

        def run(self, i: int) -> int:
            card = self.played[i]
            self.played.append(card * 2)
            return sum(self.played)

    table = compiled(Table())
    assert table.run(0) == 3
    assert type(fault_of(table.run, 5)) is IndexError
    assert table.run(1) == 7


def test_changing_a_constant_that_was_passed_along():
    def remember(n: int, seen: list[int] = []) -> int:  # noqa: B006
        seen.append(n)  # fault
        return len(seen)

    def play(n: int) -> int:
        return remember(n)

    error = fault_of(compiled(caller_of(play)).run, 1)
    assert "global" in str(error)
    assert lines_of(error)[-1] in marked_lines(remember, "fault")
