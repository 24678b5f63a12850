"""Random programs give the same answers under CPython and as machine code.

PLAYTABLE_TEST_PROGRAMS=1000 tries more of them.
"""

import collections
import itertools
import os

import pytest

from playtable.compiler import NativeFault
from playtable.errors import CompileError
from tests.compiler import edges
from tests.compiler.generated import generate
from tests.compiler.harness import Raised, assert_outcomes, compiled, interpreted_outcome, load_source

PROGRAMS = int(os.environ.get("PLAYTABLE_TEST_PROGRAMS", "40"))
CALLS = list(itertools.product((-7, 0, 1, 4, 23), (-3, 0, 2, 11), (-1.25, 0.3)))


def outcomes_of(root):
    return [interpreted_outcome(root.run, arguments) for arguments in CALLS]


# Each takes seconds to compile, where one at the edges takes a fraction.
@pytest.mark.parametrize("seed", range(PROGRAMS // 3))
def test_a_generated_program_agrees(seed):
    source = generate(seed)
    # pytest shows this only on failure.
    print("\n".join(f"{number:4} {line}" for number, line in enumerate(source.splitlines(), 1)))
    module = load_source(source)
    native = compiled(module.Root(), optimise=True if seed % 8 == 7 else None)
    assert_outcomes(native.run, CALLS, outcomes_of(module.Root()))


def endings_at_the_edge(seed):
    """How each call of a program went in machine code. It fails if one gave another result than CPython."""
    source = edges.generate(seed)
    module = load_source(source)
    try:
        native = compiled(module.Root())
    except CompileError as refusal:
        assert "fault in Playtable" not in refusal.problem, source
        return ["refused"]
    endings = []
    for arguments in itertools.product((-2, 0, 1, 3, 5), (0, 2, 7)):
        expected = interpreted_outcome(module.Root().run, arguments)
        try:
            actual = native.run(*arguments)
        except NativeFault as fault:
            assert not fault.is_final, source
            actual = None if fault.is_limit else Raised(type(fault.exception()))
        assert actual in (expected, None), f"{arguments} in\n{source}"
        endings.append("handed over" if actual is None else "agreed")
    return endings


def test_programs_at_the_edges_agree_or_are_left_to_cpython():
    endings = collections.Counter(each for seed in range(PROGRAMS) for each in endings_at_the_edge(seed))
    assert endings["agreed"] > 3 * endings["handed over"] > 0
    assert 0 < endings["refused"] < PROGRAMS / 2


def test_a_seed_always_gives_the_same_program():
    assert generate(1) == generate(1) != generate(2)


def test_programs_mostly_finish_with_varied_results_and_fail_only_on_purpose():
    outcomes = [outcome for seed in range(40) for outcome in outcomes_of(load_source(generate(seed)).Root())]
    raised = [outcome.kind.__name__ for outcome in outcomes if isinstance(outcome, Raised)]
    assert 0 < len(raised) < len(outcomes) / 4
    assert set(raised) <= {
        "ZeroDivisionError",
        "IndexError",
        "KeyError",
        "ValueError",
        "AssertionError",
        "Foul",
    }
    assert len(set(outcomes)) > len(outcomes) / 2
