"""Branches, loops, short circuits and the order of evaluation."""

# ruff: noqa: B007, F821, F841

from typing import TYPE_CHECKING

from tests.compiler.harness import BOTH, SEEDS, SMALL, Trace, agrees, digest, rolls


@agrees(range(-2, 13))
def test_a_chain_of_branches(total: int) -> int:
    """A docstring is not code."""
    if total < 2:
        return -1
    if total == 7:
        prize = 0
    elif total in (2, 12):
        prize = 30
    elif total % 2:
        prize = 5 if total > 7 else 4 if total > 3 else 3
    else:
        prize = total
    return prize


@agrees(SEEDS)
def test_for_with_break_continue_and_else(seed: int) -> int:
    total = 0
    for face in rolls(seed, 4):
        if face == 1:
            break
        if face % 2:
            continue
        total += face
    else:
        total += 100
    return total


@agrees(range(12))
def test_while_with_break_continue_and_else(n: int) -> int:
    steps = 0
    while n > 1:
        steps += 1
        if n % 2 == 0:
            n //= 2
            continue
        if n == 3:
            break
        n -= 1
    else:
        steps = -steps
    return steps


@agrees(range(14))
def test_break_in_an_inner_else_leaves_the_outer_loop(wanted: int) -> int:
    trace = Trace()
    for row in range(4):
        for column in range(4):
            if trace.note(row + column) * 2 >= wanted + row * 3:
                break
        else:
            break
        trace.note(-1)
    return trace.total


@agrees(SEEDS)
def test_an_endless_loop_left_by_return(seed: int) -> int:
    while True:
        seed += 1
        if rolls(seed, 2)[1] == 6:
            return seed


@agrees(range(5))
def test_the_loop_variable_keeps_its_last_value(count: int) -> int:
    seat = -1
    for seat in range(count):
        pass
    return seat


@agrees(range(5))
def test_assigning_to_the_variable_or_bound_does_not_steer_the_loop(count: int) -> int:
    trace = Trace()
    for n in range(count):
        trace.note(n)
        n += 2
        count -= 1
        trace.note(n)
    return digest([trace.total, count])


@agrees(range(3), raises=[UnboundLocalError])
def test_a_variable_set_only_inside_a_loop(count: int) -> int:
    for n in range(count):
        last = n * 2
    return last


@agrees(SEEDS)
def test_a_variable_set_later_in_the_loop(seed: int) -> int:
    rises = 0
    for turn, face in enumerate(rolls(seed)):
        if turn > 0 and face > previous:
            rises += 1
        previous = face
    return rises


@agrees(SMALL, SMALL)
def test_and_and_or_give_an_operand(a: int, b: int) -> int:
    return digest([a and b, a or b, (a and b) or 9, a and (b or 9), not a, len(rolls(1, a) or [b])])


@agrees(range(2), range(2), range(2))
def test_short_circuits_skip_side_effects(a: int, b: int, c: int) -> int:
    trace = Trace()
    if (trace.note(a) and trace.note(b * 2)) or not trace.note(c * 3):
        trace.note(7)
    chosen = trace.note(4) if trace.note(a) else trace.note(5)
    return digest([chosen, trace.total])


@agrees(range(4), BOTH)
def test_conditions_mix_unrelated_types(count: int, ready: bool) -> int:
    hand, name, share = rolls(1, count), ("", "red")[count % 2], count / 2 - 1
    if hand and ready and name:
        return 1
    return 2 if share or ready else 3


@agrees(range(3), range(3), range(3))
def test_a_chained_comparison_works_each_operand_out_at_most_once(a: int, b: int, c: int) -> int:
    trace = Trace()
    result = trace.note(a) < trace.note(b) <= trace.note(c)
    return digest([result, trace.total])


@agrees(range(3))
def test_operands_and_displays_go_from_left_to_right(n: int) -> int:
    trace = Trace()
    value = trace.note(n) - trace.note(2) * trace.note(3)
    table = {trace.note(4): trace.note(5), trace.note(6): trace.note(7)}
    found = trace.note(1) in (trace.note(n), trace.note(8), trace.note(9))
    return digest([value, table.get(4, trace.note(10)), found, trace.total])


@agrees(range(3))
def test_assignment_works_out_the_value_first_and_an_augmented_target_once(n: int) -> int:
    trace, grid = Trace(), [[0, 0, 0], [0, 0, 0]]
    grid[trace.note(1)][trace.note(n)] = trace.note(7)
    grid[trace.note(0)][trace.note(n)] += trace.note(8)
    trace.total += trace.note(9)
    return digest([*grid[0], *grid[1], trace.total])


@agrees(SMALL)
def test_chained_assignment_shares_one_value(n: int) -> int:
    first = second = [n]
    a = first[0] = b = n + 1
    return digest([a, b, *second])


@agrees(SEEDS)
def test_assignment_expressions(seed: int) -> int:
    deck, total = rolls(seed), 0
    while deck and (card := deck.pop()) != 1:
        total += card
    return total + (total := 1000) + total


@agrees(SMALL)
def test_a_local_is_reused_for_another_type(n: int) -> int:
    total = 0
    for item in range(n):
        total += item
    for item in [(1, n), (n, 3)]:
        total += item[0] * item[1]
    return total


@agrees(SMALL)
def test_declarations_and_statements_that_do_nothing(n: int) -> int:
    prize: int
    if TYPE_CHECKING:
        ...
    prize = n * 2
    return prize
