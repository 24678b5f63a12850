"""Python outside the subset is refused with its file, its line and a remedy.

The line to blame ends in `# refused`. Where two lines conflict, either may be blamed.
"""

# ruff: noqa: F821, RUF012, RUF015

import asyncio
import contextlib
import functools
import importlib
import random
import time
from collections.abc import Iterator

import pytest

from playtable.compiler.primitives import Bits, bit
from playtable.errors import CompileError
from tests.compiler.harness import as_test, caller_of, compiled, marked_lines

games_played = 0
HIGH_SCORES = [0]


class Dealer:
    deals = 0
    discards = [0]

    def __init__(self):
        self.tips = 0


HOUSE = Dealer()


def assert_refused(root, definition, word=""):
    with pytest.raises(CompileError) as caught:
        compiled(root)
    error = caught.value
    assert error.file == __file__
    assert error.line in marked_lines(definition, "refused"), str(error)
    assert error.problem.strip()
    assert error.__cause__ is None, str(error)
    assert error.remedy.strip()
    assert word in f"{error.problem} {error.remedy}".lower()


def refused(word=""):
    """A test that CPython runs a function, and that the compiler refuses it."""

    def check(function):
        function(1)
        assert_refused(caller_of(function), function, word)

    return lambda function: as_test(function, lambda: check(function))


@refused("sorted")
def test_looping_over_a_set(n: int) -> int:
    total = 0
    for face in {n, 8, 33}:  # refused
        total = total * 10 + face
    return total


@refused("sorted")
def test_listing_a_set(n: int) -> int:
    faces = {n, 8, 33}
    return list(faces)[0]  # refused


@refused("sorted")
def test_a_list_comprehension_over_a_frozen_set(n: int) -> int:
    faces = frozenset([n, 8, 33])
    doubled = [face * 2 for face in faces]  # refused
    return doubled[0]


@refused("set")
def test_unpacking_a_set(n: int) -> int:
    first, second = {n, 8}  # refused
    return first - second


@refused("set")
def test_popping_from_a_set(n: int) -> int:
    faces = {n, 8, 33}
    return faces.pop()  # refused


@refused("global")
def test_assigning_a_global(n: int) -> int:
    global games_played  # refused
    games_played += n  # refused
    return games_played


@refused()
def test_changing_a_global_list(n: int) -> int:
    HIGH_SCORES.append(n)  # refused
    return len(HIGH_SCORES)


@refused()
def test_changing_a_global_list_through_an_alias(n: int) -> int:
    scores = HIGH_SCORES  # refused
    scores[0] = n  # refused
    return scores[0]


@refused()
def test_changing_a_global_object(n: int) -> int:
    HOUSE.tips += n  # refused
    return HOUSE.tips


@refused("class")
def test_assigning_a_class_attribute(n: int) -> int:
    Dealer.deals += n  # refused
    return Dealer.deals


@refused()
def test_changing_a_class_attributes_list_through_an_instance(n: int) -> int:
    dealer = Dealer()
    dealer.discards.append(n)  # refused
    return len(dealer.discards)


@refused("roll")
def test_random(n: int) -> int:
    return n + random.randint(1, 6)  # refused


@refused("time")
def test_time(n: int) -> float:
    return n + time.time()  # refused


@refused()
def test_files(n: int) -> int:
    if n > 1:
        open(__file__).close()  # refused
    return n


@refused("generator")
def test_a_generator_in_a_container(n: int) -> int:
    waiting = [(face for face in range(n))]  # refused
    return sum(waiting[0])


def test_a_generator_in_an_attribute():
    class Table:
        def run(self, n: int) -> int:
            self.waiting = (face for face in range(n))  # refused
            return sum(self.waiting)

    assert_refused(Table(), Table, "generator")


@refused("face=face")
def test_a_stored_function_whose_variable_changes(n: int) -> int:
    effects = [lambda: face for face in range(n)]  # noqa: B023  # refused
    return effects[0]()


def test_a_function_in_an_attribute_that_uses_what_can_change():
    class Table:
        def run(self, n: int) -> int:
            self.last = n
            self.effect = lambda gold: gold + self.last  # refused
            return self.effect(1)

    assert_refused(Table(), Table, "copies")


def test_every_refused_line_is_listed_once_and_what_follows_from_one_is_not():
    def luck():
        return random.random()  # refused

    def play(n: int) -> float:
        bonus = luck()
        late = time.time() > 0  # refused
        if late and bonus:
            print(n)  # refused
        for _ in range(n):
            HIGH_SCORES.append(n)  # refused
        return n + bonus

    with pytest.raises(CompileError) as caught:
        compiled(caller_of(play))
    listed = [caught.value, *caught.value.others]
    assert [each.line for each in listed] == [*marked_lines(luck, "refused"), *marked_lines(play, "refused")]
    assert all(f":{each.line}: {each.problem}\n    {each.remedy}" in str(caught.value) for each in listed)


@refused("list")
def test_a_generator_that_calls_itself_changes_something_and_is_left_early(n: int) -> int:
    seen = []

    def countdown(start: int) -> Iterator[int]:
        seen.append(start)
        yield start
        if start:
            yield from countdown(start - 1)  # refused

    return (1 in countdown(n)) + len(seen)  # refused


@refused("with")
def test_with(n: int) -> int:
    with contextlib.nullcontext():  # refused
        return 12 // n


@refused("finally")
def test_finally_in_a_generator(n: int) -> int:
    def shares() -> Iterator[int]:
        try:  # refused
            yield 12 // n
        finally:
            pass

    return sum(shares())


@refused("sorted")
def test_filling_a_dict_from_a_set(n: int) -> int:
    owners = {}
    for face in {n, 8, 33}:  # refused
        owners[face] = n
    return next(iter(owners))


@refused("sorted")
def test_a_loop_over_a_set_that_reads_its_own_total(n: int) -> int:
    total = 0
    for face in {n, 8, 33}:  # refused
        if total < 9:
            total += face
    return total


@refused("sorted")
def test_using_the_last_item_of_a_loop_over_a_set(n: int) -> int:
    total = 0
    for face in {n, 8, 33}:  # refused
        total += face
    return total + face


@refused("sorted")
def test_returning_the_first_match_in_a_set(n: int) -> int:
    for face in {n, 8, 33}:  # refused
        if face > 1:
            return face
    return 0


@refused("isinstance")
def test_the_identity_of_a_list_or_tuple(n: int) -> bool:
    faces = [n]
    return (faces if n else ()) is faces  # refused


@refused("except")
def test_naming_an_exception(n: int) -> int:
    try:
        return 12 // n
    except ZeroDivisionError as error:
        return len(error.args)  # refused


@refused("async")
def test_async(n: int) -> int:
    async def think() -> int:  # refused
        return n

    return asyncio.run(think())


@refused()
def test_a_builtin_outside_the_subset(n: int) -> int:
    return eval("n + 1")  # refused


@refused("too large")
def test_a_literal_outside_128_bits(n: int) -> bool:
    return n * 2**127 > 0  # refused


@refused()
def test_arithmetic_on_bits(n: int) -> int:
    cells: Bits = bit(n)
    return (cells * cells).bit_count()  # refused


def test_a_misspelt_attribute():
    def tip(n: int) -> int:
        return Dealer().tps + n  # refused

    assert_refused(caller_of(tip), tip, "tps")


def test_an_unknown_name():
    def tip(n: int) -> int:
        return n + bonsu  # refused

    assert_refused(caller_of(tip), tip, "bonsu")


def test_a_call_with_a_missing_argument():
    def cost(wood: int, ore: int) -> int:
        return wood + ore

    def build(n: int) -> int:
        return cost(n)  # refused

    assert_refused(caller_of(build), build, "ore")


def test_the_line_is_in_the_helper_not_its_caller():
    def luck() -> float:
        return random.random()  # refused

    def play(n: int) -> float:
        return n + luck()

    assert_refused(caller_of(play), luck)


@refused("length")
def test_the_length_of_a_generator(n: int) -> int:
    return len(face for face in range(n)) if n > 1 else 0  # refused


@refused("try")
def test_catching_from_a_recursive_function_that_assigns_outer_variables(n: int) -> int:
    calls = 0

    def descend(depth):
        nonlocal calls
        calls += 1
        return 1 // depth + descend(depth - 1)

    try:
        return descend(n)  # refused
    except ZeroDivisionError:
        return calls


@refused("nested")
def test_tuples_that_nest_without_end(n: int) -> int:
    def double(pair, times):
        return double((pair, pair), times - 1) if times else 0  # refused

    return double(1, n)


@functools.cache
def starting_hand(size):
    return [0] * size


@refused("cache")
def test_a_cached_function_whose_result_can_change(n: int) -> int:
    return len(starting_hand(n))  # refused


class Negation:  # refused
    def run(self, n: int) -> int:
        return -n  # refused


def fail(*_arguments, **_keywords):
    raise KeyError("slip")


@pytest.mark.parametrize(
    "stage",
    [
        "lowering.values.operators.unary",
        "backend.functions.FunctionWriter.raise_if",
        "machine_code.Host.emit",
    ],
)
def test_a_fault_in_the_compiler_is_a_refusal_in_the_authors_file(stage, monkeypatch, tmp_path):
    monkeypatch.setenv("PLAYTABLE_CACHE_DIR", str(tmp_path))
    importlib.import_module("playtable.compiler.translation")
    monkeypatch.setattr(f"playtable.compiler.{stage}", fail)
    with pytest.raises(CompileError, match=r"a fault in Playtable \(KeyError") as caught:
        compiled(Negation())
    assert isinstance(caught.value.__cause__, KeyError)
    assert caught.value.file == __file__
    assert caught.value.line in marked_lines(Negation, "refused")
