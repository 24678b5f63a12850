"""Calls, recursion, closures and functions as values."""

# ruff: noqa: RET504

from collections.abc import Callable

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, assert_agrees, digest, rolls

BONUS = 3
level = 100


def score(base: int, /, times: int = 2, *, bonus: int = BONUS, cap: int | None = None) -> int:
    total = base * times + bonus
    return total if cap is None else min(total, cap)


def weighted(weight: int, *faces: int) -> int:
    return weight * len(faces) + digest(faces)


def is_even(n: int) -> bool:
    return n == 0 or is_odd(n - 1)


def is_odd(n: int) -> bool:
    return n != 0 and is_even(n - 1)


def orders(seats: list[int]) -> list[list[int]]:
    if not seats:
        return [[]]
    return [[seat, *rest] for seat in seats for rest in orders([s for s in seats if s != seat])]


def double(n: int) -> int:
    return n * 2


def negate(n: int) -> int:
    return -n


def repeat(effect: Callable[[int], int], times: int, value: int) -> int:
    return value if times == 0 else repeat(effect, times - 1, effect(value))


def adder(amount):
    def add(n: int) -> int:
        return n + amount

    return add


ADD_TWO, ADD_NINE = adder(2), adder(9)
EFFECTS = (double, negate, lambda n: n + 1, lambda n: n - 7)


@agrees(SMALL)
def test_defaults_and_keywords(n: int) -> int:
    return digest([score(n), score(n, 5), score(n, bonus=0), score(n, cap=4, times=3)])


@agrees(SMALL)
def test_arguments_are_worked_out_as_written(n: int) -> int:
    trace = Trace()
    result = score(trace.note(n), cap=trace.note(9), bonus=trace.note(2), times=trace.note(3))
    return digest([result, trace.total])


@agrees(SMALL)
def test_an_argument_is_read_before_a_later_one_changes_it(n: int) -> int:
    def bump() -> int:
        nonlocal n
        n += 1
        return n

    return digest([score(n, bump()), n + bump() * n, n])


@agrees(SEEDS)
def test_variable_arguments(seed: int) -> int:
    pair = (seed, 4)
    return digest([weighted(seed), weighted(2, seed, 5), weighted(3, *rolls(seed), 1), score(*pair)])


@agrees(SMALL)
def test_a_default_is_fixed_when_the_function_is_defined(n: int) -> int:
    def early(extra: int = n) -> int:
        return extra

    def late() -> int:
        return n

    n += 10
    return digest([early(), early(1), late()])


@agrees(SMALL)
def test_rebinding_a_parameter_leaves_the_caller_alone(n: int) -> int:
    def spend(gold: int, hand: list[int]) -> None:
        gold -= 1
        hand.append(gold)
        hand = [0]
        hand.append(gold)

    cards = [1]
    spend(n, cards)
    return digest([n, *cards])


@agrees((0, 1, 2, 7, 400))
def test_mutual_recursion(n: int) -> bool:
    return is_even(n)


@agrees(range(5))
def test_recursion_that_builds_lists(count: int) -> int:
    return digest(digest(order) for order in orders(list(range(count))))


@agrees(SEEDS)
def test_a_nested_function_calls_itself(seed: int) -> int:
    heights, seen, steps = rolls(seed), set(), 0

    def flood(place: int) -> None:
        nonlocal steps
        steps += 1
        if 0 <= place < len(heights) and place not in seen and heights[place] > 1:
            seen.add(place)
            flood(place - 1)
            flood(place + 1)

    flood(3)
    return digest([steps, *sorted(seen)])


@agrees(SMALL)
def test_nonlocal_reaches_through_two_functions(n: int) -> int:
    total = 0

    def outer(times: int) -> None:
        def inner() -> None:
            nonlocal total
            total += n * times

        inner()
        inner()

    outer(2)
    outer(5)
    return total


@agrees(range(5))
def test_each_recursive_call_has_its_own_captured_variables(depth: int) -> int:
    def descend(remaining: int) -> int:
        gold = remaining

        def earn(amount: int) -> None:
            nonlocal gold
            gold = gold * 3 + amount

        if remaining:
            earn(descend(remaining - 1))
        return gold

    return descend(depth)


@agrees(SMALL)
def test_locals_hide_globals_builtins_and_outer_variables(n: int) -> int:
    def inner(double: int) -> int:
        n = double + 1
        return n

    level = n * 2
    max = inner(level)
    return digest([level, max, n, double(n)])


@agrees(range(4), SMALL)
def test_a_table_of_functions(which: int, n: int) -> int:
    return EFFECTS[which](n)


@agrees(BOTH, range(4))
def test_functions_are_chosen_passed_and_compared(grow: bool, times: int) -> int:
    effect = double if grow else negate
    return digest([repeat(effect, times, 3), repeat(lambda n: n + times, 2, 0), effect is double])


@agrees(SMALL)
def test_closures_made_before_play_keep_their_own_values(n: int) -> int:
    return ADD_TWO(n) * ADD_NINE(n)


@agrees(SEEDS)
def test_a_bound_method_remembers_its_object(seed: int) -> int:
    trace = first = Trace()
    note = trace.note
    trace = Trace()
    for face in rolls(seed):
        note(face)
    return digest([repeat(trace.note, 2, seed), first.total, trace.total])


def test_a_function_attribute_changes_during_play():
    class Table:
        def __init__(self):
            self.effect: Callable[[int], int] | None = None
            self.pending: list[Callable[[int], int]] = [negate]

        def run(self, n: int) -> int:
            result = n if self.effect is None else self.effect(n)
            self.pending.append(double if n % 2 else negate)
            self.effect = self.pending.pop(0)
            return result

    assert_agrees(Table, range(1, 9))


def test_methods_are_stored_as_values():
    class Table:
        def __init__(self):
            self.gold = 1
            self.moves = (Table.earn, Table.gamble)
            self.upkeep = self.earn

        def earn(self, n: int) -> None:
            self.gold += n

        def gamble(self, n: int) -> None:
            self.gold *= n

        def run(self, n: int) -> int:
            self.moves[n % 2](self, n)
            self.upkeep(1)
            self.upkeep = self.gamble if n % 3 else self.earn
            return self.gold

    assert_agrees(Table, range(1, 9))


def adder(amount):
    return lambda value, times=1: value + amount * times


@agrees(range(4))
def test_local_functions_are_stored_and_returned(place: int) -> int:
    marks = [place]
    steps = [
        adder(place),
        lambda value: value * len(marks),
        *(lambda value, by=by: value - by for by in (1, 5)),
    ]
    marks.append(0)
    return steps[place](10) + adder(2)(place, times=3)
