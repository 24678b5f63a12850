"""Keeping generators as lazy as CPython's, or showing that running one early makes no difference."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Iterator, Sequence

from playtable.compiler.ir import Independence, Op, Temp, Value
from playtable.compiler.lowering.core.bindings import Environment
from playtable.compiler.lowering.core.builder import Builder, Label
from playtable.compiler.lowering.core.static_values import Body, Stream, integer
from playtable.compiler.lowering.values import iteration
from playtable.compiler.types import BOOL, INT, NONE, Instance, Optional
from playtable.errors import CompileError

CATCHES = "catches faults"
CATCHES_STOP = "catches StopIteration"
"""The fact that some `except` can tell a `StopIteration` from the `RuntimeError` that it becomes."""

_READ_AHEAD = (
    "Compiled code would run this generator ahead of its loop, and here that could show.",
    "Make it a list first, `list(...)`, or use a plain loop.",
)
_SET_ORDER = (
    "The order of a set differs between runs, and this changes something for each item.",
    "Loop over `sorted(the_set)`, or keep the items in a list or a dict.",
)


def one_of(cx: Builder, tag: Value, options: dict[int, Value]) -> Stream:
    """The iterable that a branch chose, as a generator that loops over the option with this tag."""
    if any(option.type is NONE or isinstance(option.type, Optional) for option in options.values()):
        cx.refuse("This may be a generator or None.", "Give an empty list for None, or make it a list.")
    streams = [option for option in options.values() if isinstance(option, Stream)]

    def run(body: Body, unordered: bool) -> None:
        after, first = Label(), len(cx.spent)
        spent: list[Stream] = []
        for place, (number, option) in enumerate(options.items(), 1):
            chosen, other = Label(), Label()
            if place < len(options):
                cx.branch(cx.raw("eq", BOOL, tag, integer(number)), chosen, other)
            else:
                cx.jump(chosen)
            with cx.path():
                cx.enter(chosen)
                iteration.iterate(cx, option, body, unordered=unordered)
                cx.jump(after)
            # Only one option runs, so several may draw on the same generator.
            spent += cx.spent[first:]
            del cx.spent[first:]
            if place < len(options):
                cx.enter(other)
        cx.spent += spent
        cx.enter(after)

    return Stream(
        run,
        cx.loop_depth,
        is_view=all(stream.is_view for stream in streams),
        may_be_endless=any(stream.may_be_endless for stream in streams),
        may_be_container=len(streams) < len(options)
        or any(it.may_be_container or it.is_view for it in streams),
    )


def returned(cx: Builder, stream: Stream, variables: Environment) -> Stream:
    """A generator that an inlined function gives, with that function's variables kept for when it runs."""

    def run(body: Body, unordered: bool) -> None:
        cx.environment = variables | cx.environment
        iteration.iterate(cx, stream, body, unordered=unordered)

    return dataclasses.replace(stream, run=run, loop_depth=cx.loop_depth)


def read_ahead(
    cx: Builder, read: Callable[[], Sequence[Value]], use: Callable[..., Value], *, may_change: bool = False
) -> Stream:
    """A generator over `use(*read())`, where CPython would do the reading bit by bit as the loop goes.

    It is refused unless the reading changes nothing, and the loop changes nothing that it reads. With
    `may_change`, it may also change what the loop leaves alone.
    """

    def run(body: Body, unordered: bool) -> None:
        first_new, made = cx.first_new, cx.new_objects()
        lists: list[Value] = []
        early = cx.limit(RuntimeError, "a generator that was run ahead of its loop has failed")
        with (
            _without_effects(cx, _READ_AHEAD) as (independence, variables),
            replacing_faults(cx, BaseException, lambda: cx.fail(early)),
        ):
            lists += read()
        operands = (operand for instruction in independence.early for operand in instruction.operands)
        if any(_is_shared_object(operand, made) for operand in operands):
            cx.age()
        start, accessed = len(cx.emitted), len(cx.accesses)
        # A fault in the loop would stop the generator short, which an `except` could then see.
        bodies = independence.bodies = [] if may_change and not cx.facts.get(CATCHES) else None

        def noted(item: Value) -> None:
            begun = cx.block
            end = Label()
            if bodies is not None and begun is not None:
                bodies.append((begun, end.block))
            body(item)
            cx.jump(end)
            cx.enter(end)

        try:
            iteration.iterate(cx, use(*lists), noted)
        finally:
            cx.first_new = first_new
            independence.meanwhile += cx.emitted[start:]
            independence.is_broken |= any(
                is_write and variable in variables for variable, is_write in cx.accesses[accessed:]
            )

    return Stream(run, cx.loop_depth)


def _is_shared_object(operand: Value, numbers: set[int]) -> bool:
    is_object = isinstance(operand, Temp) and isinstance(operand.type, Instance) and not operand.is_unshared
    return is_object and isinstance(operand, Temp) and operand.number in numbers


def in_order_of_set(cx: Builder, outer_sets: int) -> contextlib.AbstractContextManager[object]:
    """A context for part of a comprehension, which must change nothing if a set decides when it runs."""
    return _without_effects(cx, _SET_ORDER) if cx.open_sets > outer_sets else contextlib.nullcontext()


@contextlib.contextmanager
def _without_effects(cx: Builder, refusal: tuple[str, str]) -> Iterator[tuple[Independence, set[object]]]:
    """Refuse the code lowered inside if it changes anything. The set gets the variables that it reads."""
    independence, read = Independence(cx.located(CompileError(*refusal))), set[object]()
    cx.emit(Op.INDEPENDENT, NONE, detail=independence)
    outside, first_new = cx.environment, cx.first_new
    start, accessed = len(cx.emitted), len(cx.accesses)
    cx.age()
    try:
        yield independence, read
    finally:
        cx.first_new = first_new
        independence.early += cx.emitted[start:]
        for variable, is_write in cx.accesses[accessed:]:
            read.add(variable)
            independence.is_broken |= is_write and variable in outside


@contextlib.contextmanager
def replacing_faults(cx: Builder, caught: type[BaseException], fail: Callable[[], object]) -> Iterator[None]:
    """A context in which a fault of this class becomes the one that `fail` raises."""
    handler, after = Label(), Label()
    with cx.path():
        cx.handler = handler
        yield
        cx.jump(after)
    with cx.path():
        cx.enter(handler)
        cx.catch(cx.emit(Op.CAUGHT, INT), (caught,))
        fail()
    cx.enter(after)


def as_generator_body(cx: Builder) -> contextlib.AbstractContextManager[None]:
    """A context for running the author's generator, out of which a `StopIteration` cannot come."""
    if not cx.facts.get(CATCHES_STOP):
        return contextlib.nullcontext()
    site = cx.site(RuntimeError, "generator raised StopIteration")
    return replacing_faults(cx, StopIteration, lambda: cx.fail(site))
