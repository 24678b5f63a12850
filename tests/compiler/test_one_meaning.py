"""Where machine code could part from CPython, it agrees, is refused, or stops at an uncatchable limit."""

import abc
import enum
import functools
import itertools
import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

import pytest

from playtable.compiler import NativeFault
from playtable.errors import CompileError
from tests.compiler.harness import SMALL, agrees, as_test, caller_of, compiled, digest, interpreted_outcome

SIX = range(6)


def refused(match):
    """A test that a function is left to CPython."""

    def decorate(function):
        def check():
            with pytest.raises(CompileError, match=match):
                compiled(caller_of(function))

        return as_test(function, check)

    return decorate


def hands_over(*where):
    """A test that a function of `SIX` stops at a limit for these arguments, and agrees for the rest."""

    def decorate(function):
        def check():
            native, stopped = compiled(caller_of(function)), []
            for n in SIX:
                try:
                    assert native.run(n) == interpreted_outcome(function, [n])
                except NativeFault as fault:
                    assert not fault.is_final
                    stopped.append(n)
            assert stopped == list(where)

        return as_test(function, check)

    return decorate


# Generators


def alive(health):
    return (unit for unit in range(4) if health[unit] > 0)


def draws(deck):
    while deck:
        yield deck.pop()


def targets(health, n):
    if n == 0:
        return [3, 2]
    if n % 2:
        step = n // 2 + 1
        return (unit for unit in range(0, 4, step) if health[unit] > 0)
    return alive(health)


def strike(health, units):
    for unit in units:
        health[(unit + 1) % 4] -= 1
    return digest(health)


@agrees(SIX)
def test_a_returned_generator_sees_what_its_loop_changes(n: int) -> int:
    health = [3, 1, n, 1]
    return strike(health, alive(health))


@agrees(SIX)
def test_one_of_several_returned_iterables_stays_lazy(n: int) -> int:
    health = [3, 1, 1, 1]
    return strike(health, targets(health, n))


@agrees(SIX)
def test_a_generator_chosen_by_an_expression_stays_lazy(n: int) -> int:
    health = [3, 1, 1, 1]
    return strike(health, alive(health) if n % 2 else (n % 4 for _ in range(n) if health[1]))


@agrees(SIX)
def test_a_generator_that_a_branch_filters_stays_lazy(n: int) -> int:
    health = [3, 1, 1, 1]
    units = alive(health)
    if n > 1:
        least = n - 2
        units = (unit for unit in units if unit >= least)
    return strike(health, units)


class Unit:
    def reach(self, health):
        return alive(health)


class Archer(Unit):
    def reach(self, health):
        return (unit for unit in (2, 3, 0) if health[unit])


UNITS = (Unit(), Archer())


@agrees(SIX)
def test_an_overridden_method_that_returns_a_generator_stays_lazy(n: int) -> int:
    health = [n, 1, 1, 1]
    return strike(health, UNITS[n % 2].reach(health))


def counts_of(goods):
    return goods.values()


@agrees(SIX)
def test_a_returned_view_follows_its_dict(n: int) -> int:
    goods = {1: 1}
    view = counts_of(goods)
    goods[n] = 7
    return sum(view) + 100 * len(view)


@agrees(SIX)
def test_zip_takes_no_more_from_a_generator_than_cpython(n: int) -> int:
    first, second = list(range(30)), list(range(30))
    total = sum(card for _, card in zip((seat for seat in range(n)), draws(first)))  # noqa: B905
    total += sum(card for card, _ in zip(draws(second), (seat for seat in range(n))))  # noqa: B905
    return digest([total, len(first), len(second)])


@agrees(SIX)
def test_zip_of_two_views_beside_a_list_that_the_loop_changes(n: int) -> int:
    prices, totals = {1: n, 0: 4}, [0, 0]
    for seat, price in prices.items():
        totals[seat] += price
    return digest(totals)


@refused("ahead of its loop")
def test_zip_of_two_generators_that_both_change_something(n: int) -> int:
    deck = list(range(30))
    return sum(a - b for a, b, _ in zip(draws(deck), draws(deck), range(n)))  # noqa: B905


@refused("ahead of its loop")
def test_zip_of_a_generator_that_reads_what_the_loop_changes(n: int) -> int:
    health, deck = [1, 1, 1, n], [1, 2, 3]
    for _, unit in zip(draws(deck), alive(health)):  # noqa: B905
        health[(unit + 1) % 4] = 0
    return digest(health)


@refused("ahead of its loop")
def test_zip_longest_of_a_generator_that_reads_a_variable_of_the_loop(n: int) -> int:
    least = 0
    for a, _ in itertools.zip_longest((each for each in range(9) if each > least), range(n), fillvalue=0):
        least = a + 1
    return least


@hands_over(1, 2, 3, 4, 5)
def test_a_fault_in_a_generator_that_ran_ahead_is_not_caught(n: int) -> int:
    try:
        return sum(a + b for a, b in zip(draws([1]), (6 // (n - k) for k in range(1, 6))))  # noqa: B905
    except ZeroDivisionError:
        return -1


@agrees(SIX)
def test_groups_of_a_sorted_list_can_fill_another(n: int) -> int:
    runs = []
    for _, group in itertools.groupby(sorted([n, 1, 2, 2, 4])):
        runs.append(len(list(group)))
    return digest(runs)


@refused("ahead of its loop")
def test_groups_of_a_list_that_the_loop_changes(n: int) -> int:
    hand = [n, 1, 2, 2, 4]
    for _, group in itertools.groupby(hand):
        for card in group:
            hand.remove(card)
    return len(hand)


@agrees(SIX)
def test_cycle_draws_only_as_it_goes(n: int) -> int:
    deck = [1, 2, 3, 4]
    return digest(itertools.islice(itertools.cycle(draws(deck)), n)) + len(deck)


def firsts(n):
    yield next(each for each in range(n) if each > 2)


@agrees(SIX, raises=[RuntimeError])
def test_stop_iteration_does_not_come_out_of_a_generator(n: int) -> int:
    try:
        return sum(firsts(n))
    except StopIteration:
        return -1


# Numbers that are held alike


class Face(enum.IntEnum):
    JACK = 11


class Point(NamedTuple):
    x: int
    y: int


@refused("asks for the class")
def test_whether_an_int_is_an_enum_member(n: int) -> int:
    return int(isinstance([9, Face.JACK][n], Face))


@refused("asks for the class")
def test_whether_a_tuple_has_a_field(n: int) -> int:
    return int(hasattr([Point(1, 2), (3, 4)][n], "x"))


@refused("asks for the class")
def test_the_value_of_a_string_that_and_has_met_with_a_bool(n: int) -> int:
    return int((n > 1 and "high") == "high")


@agrees(SIX)
def test_a_class_that_all_the_relatives_have(n: int) -> int:
    return n + isinstance([3, True][n % 2], int) + isinstance([3, 1.5][n % 2], int | float)


@hands_over(4, 5)
def test_an_int_too_large_for_the_float_that_holds_it(n: int) -> int:
    amounts = [0.5, 2**53 - 3 + n]
    return int(amounts[1])


@hands_over(4, 5)
def test_a_product_of_ints_that_are_held_as_floats(n: int) -> int:
    amounts = [0.5, 3 ** (5 * n)]
    return int(amounts[1] * amounts[1] % 10)


# Limits, which nothing catches


@hands_over(3, 4, 5)
def test_an_overflow_passes_every_handler(n: int) -> int:
    try:
        try:
            return math.factorial(18 + n) % 1_000_003
        except BaseException:
            return -1
    finally:
        if n == 4:
            return -2  # noqa: B012


def doubled(card: Unit) -> int:
    def shoot(archer: Archer) -> int:
        return 2

    return shoot(card)


@hands_over(0, 2, 4)
def test_a_wrong_annotation_is_not_caught(n: int) -> int:
    try:
        return doubled(UNITS[n % 2])
    except TypeError:
        return -1


@hands_over(1, 2, 3)
def test_changing_a_deque_inside_a_loop_over_it(n: int) -> int:
    queue = deque([1, 2, 3])
    for each in queue:
        if each == n:
            queue.rotate()
    return len(queue)


@hands_over(2)
def test_looking_for_a_nan(n: int) -> int:
    values = [1.0, 2.0, math.nan]
    return int(values[n if n < 3 else 0] in values)


NUMERALS = (" 3", "4 ", "\t-5\n", "+1_0", "1__0", "_1", "1_", "- 1", "1 2", "", " ", "X", "Ä", "007")


@agrees(range(len(NUMERALS)), raises=[ValueError])
def test_int_reads_spaces_and_underscores(n: int) -> int:
    return int(NUMERALS[n])


@hands_over(1)
def test_a_digit_of_another_script_is_not_taken_for_a_mistake(n: int) -> int:
    try:
        return int(("1", "\N{ARABIC-INDIC DIGIT THREE}", "x", "é", "2", "3")[n])
    except ValueError:
        return -1


# Objects


class Joker:
    def __eq__(self, other):
        return other is not None

    def __hash__(self):
        return 0


@dataclass(frozen=True)
class Card:
    rank: int


class Picky:
    def __init__(self, rank):
        self.rank = rank

    def __eq__(self, other):
        return self.rank == other.rank if isinstance(other, Picky) else NotImplemented

    def __hash__(self):
        return self.rank


class Careless:
    rank = 1

    def __eq__(self, other):
        return self.rank == other.rank


HAND = (Card(1), Joker(), Card(2), Picky(1), Picky(1), Card(1))


@agrees(SIX)
def test_the_right_operand_answers_for_a_dataclass(n: int) -> int:
    return int(HAND[0] == HAND[n])


@hands_over(1)
def test_not_implemented_leaves_it_to_the_other_operand(n: int) -> int:
    return int(HAND[3] == HAND[n])


@agrees(SIX)
def test_a_small_set_goes_by_hashes_too(n: int) -> int:
    return int(HAND[n] in {HAND[1]})


@agrees(SIX, raises=[AttributeError])
def test_eq_is_asked_about_none(n: int) -> int:
    return int(Careless() == (Careless() if n % 2 else None))


@agrees(SIX, raises=[TypeError])
def test_a_small_set_needs_a_hash(n: int) -> int:
    return len({Careless()}) if n % 2 else 0


class Shape(abc.ABC):
    @abc.abstractmethod
    def sides(self): ...


@agrees(SIX, raises=[TypeError])
def test_an_abstract_class_has_no_objects(n: int) -> int:
    if n % 2:
        Shape()
    return n


@functools.cache
def card_of(rank: int) -> Card:
    return Card(rank)


@refused("cached function")
def test_the_identity_of_a_cached_result(n: int) -> int:
    return int(card_of(n) is card_of(1))


# Sets


@dataclass(frozen=True)
class Played:
    rank: int
    owner: int

    def __lt__(self, other):
        return self.rank < other.rank


@dataclass(frozen=True, order=True)
class Bid:
    amount: int
    owner: int = field(compare=False)


@dataclass(frozen=True, order=True)
class Ranked:
    rank: int
    owner: int


@refused("items that tie")
def test_the_greatest_of_a_set_whose_items_may_tie(n: int) -> int:
    return max({Played(n, 0), Played(1, 1)}).owner


@refused("items that tie")
def test_sorting_what_comes_from_a_set_and_may_tie(n: int) -> int:
    return sorted(Bid(n, owner) for owner in {1, 8})[0].owner


@agrees(SIX)
def test_the_greatest_of_a_set_whose_items_cannot_tie(n: int) -> int:
    return max({Ranked(n, 0), Ranked(2, 1)}).owner + min((each % 3, each) for each in {n, 9})[1]


@refused("sum of anything but ints")
def test_a_sum_of_floats_from_a_set(n: int) -> int:
    return int(sum({0.1, 0.7, 1e16, n / 10}))


@refused("changes something for each item")
def test_a_test_over_a_set_that_changes_something(n: int) -> int:
    deck = [1, 2, 3]
    return int(any(deck.pop() == each for each in {n, 33})) + len(deck)


# Text


class Deck:
    def __init__(self):
        self.cards = [1, 2, 3]

    @property
    def burnt(self):
        return self.cards.pop()


@agrees(SIX)
def test_a_property_and_a_default_in_text_still_change_things(n: int) -> int:
    deck, goods = Deck(), defaultdict(int)
    goods[1] = 1
    _line = f"{deck.burnt} and {goods[n]}"
    return len(deck.cards) + 10 * len(goods)


NAMES = {0: "none", 1: "one", 2: "two", 3: "three", -1: "less"}


@agrees(SMALL, raises=[KeyError, IndexError, AttributeError, NameError, TypeError])
def test_a_mistake_in_text_is_a_fault(n: int) -> int:
    deck = Deck()
    _line = f"{NAMES[n]} of {deck.cards[n]}"
    if n == 0:
        _line = f"{deck.crads}"
    if n == 1:
        _line = f"{dekc}"  # noqa: F821
    if n == 2:
        _line = "card " + n
    return n
