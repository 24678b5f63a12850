"""Runs a piece of the subset under CPython and as machine code, and compares the two.

Set PLAYTABLE_OPTIMISE=1 to put every test through the optimiser.
"""

import inspect
import itertools
import linecache
import sys
import types
from collections.abc import Iterable
from dataclasses import dataclass

from playtable.compiler import NativeFault, compile_program

LARGEST = 2**63 - 1
SMALLEST = -(2**63)
BOTH = (False, True)
SEEDS = range(12)
SMALL = range(-4, 5)

_MODULUS = 999_999_999_989
_serial = itertools.count()


def digest(values: Iterable[int]) -> int:
    """One number that depends on every value and on their order. In the subset."""
    total = 1
    for value in values:
        total = (total * 1_000_003 + value % _MODULUS) % _MODULUS
    return total


def rolls(seed: int, count: int = 8) -> list[int]:
    """Throws of a die, the same for the same seed. In the subset."""
    faces: list[int] = []
    for _ in range(count):
        seed = (seed * 1_103_515_245 + 12_345) % 2_147_483_648
        faces.append(seed // 65_536 % 6 + 1)
    return faces


class Trace:
    """Remembers the order in which values were worked out. In the subset."""

    def __init__(self) -> None:
        self.total = 1

    def note(self, value: int) -> int:
        self.total = (self.total * 1_000_003 + value % _MODULUS) % _MODULUS
        return value


@dataclass(frozen=True)
class Raised:
    kind: type


def agrees(*domains, raises=()):
    """Make a test of an annotated function, with one domain of values for each parameter."""

    def decorate(function):
        return as_test(function, lambda: assert_agrees(lambda: caller_of(function), *domains, raises=raises))

    return decorate


def assert_agrees(make_root, *domains, raises=()):
    """Call `run` on a live root and on a compiled one, with every combination of the domains in turn.

    So that a slip in a test cannot pass for agreement, CPython's outcomes must vary, and its
    exceptions must be exactly those in `raises`.
    """
    calls = list(itertools.product(*domains))
    reference = make_root()
    expected = [interpreted_outcome(reference.run, arguments) for arguments in calls]
    _assert_telling(reference.run, calls, expected, raises)
    assert_outcomes(compiled(make_root()).run, calls, expected)


def assert_outcomes(entry, calls, expected):
    actual = [compiled_outcome(entry, arguments) for arguments in calls]
    # `repr` tells 1 from True and 0.0 from -0.0, and lets nan equal itself.
    differences = [
        f"{arguments}: CPython {wanted!r}, compiled {got!r}"
        for arguments, wanted, got in zip(calls, expected, actual, strict=True)
        if repr(wanted) != repr(got)
    ]
    assert not differences, "\n".join([f"{len(differences)} of {len(calls)} calls differ", *differences[:8]])


def compiled(root, entries=("run",), *, optimise=None):
    return compile_program(root, list(entries), optimise=optimise).instantiate()


def interpreted_outcome(method, arguments):
    try:
        return method(*arguments)
    except Exception as error:
        return Raised(type(error))


def compiled_outcome(entry, arguments):
    try:
        return entry(*arguments)
    except NativeFault as fault:
        return Raised(type(fault.exception()))


def caller_of(function):
    """A root whose `run` has the function's signature and calls it."""
    signature = inspect.signature(function, eval_str=True)
    parameters = "".join(f", {name}: {p.annotation.__name__}" for name, p in signature.parameters.items())
    module = load_source(
        "class Caller:\n"
        "    def __init__(self, function):\n"
        "        self.function = function\n"
        f"    def run(self{parameters}) -> {inspect.formatannotation(signature.return_annotation)}:\n"
        f"        return self.function({', '.join(signature.parameters)})\n"
    )
    return module.Caller(function)


def load_source(source):
    """A module whose text is only in `linecache`."""
    module = types.ModuleType(f"source_{next(_serial)}")
    module.__file__ = file = f"<{module.__name__}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    sys.modules[module.__name__] = module
    exec(compile(source, file, "exec"), vars(module))
    return module


def marked_lines(definition, mark):
    """The numbers of the lines of a function or class that end in the comment `# mark`."""
    lines, first = inspect.getsourcelines(definition)
    marked = [number for number, line in enumerate(lines, first) if line.rstrip().endswith(f"# {mark}")]
    assert marked, f"no line is marked `# {mark}`"
    return marked


def as_test(function, check):
    """`check` under the function's name. With `functools.wraps`, pytest would look for fixtures."""

    def test():
        check()

    test.__name__ = test.__qualname__ = function.__name__
    test.__module__ = function.__module__
    test.place_as = function
    return test


def _assert_telling(method, calls, outcomes, raises):
    signature = inspect.signature(method, eval_str=True)
    for arguments, outcome in zip(calls, outcomes, strict=True):
        assert [type(value) for value in arguments] == [p.annotation for p in signature.parameters.values()]
        if not isinstance(outcome, Raised):
            assert type(outcome) is signature.return_annotation, f"{arguments} gives {outcome!r}"
            assert type(outcome) is not int or SMALLEST <= outcome <= LARGEST
    raised = {outcome.kind for outcome in outcomes if isinstance(outcome, Raised)}
    assert raised == set(raises), f"CPython raises {raised}, but the test declares {raises}"
    assert len(set(map(repr, outcomes))) > 1, f"every call gives {outcomes[0]!r}"
