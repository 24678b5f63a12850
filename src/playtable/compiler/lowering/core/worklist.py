"""The functions of a program, lowered and lowered again until the facts stop changing."""

from __future__ import annotations

import functools
import types
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from playtable.compiler.captured import Captured
from playtable.compiler.faults import internal_error
from playtable.compiler.inference.classes import Classes
from playtable.compiler.inference.facts import Facts, Retry
from playtable.compiler.ir import Function, Value
from playtable.compiler.lowering.core.builder import Builder
from playtable.compiler.lowering.core.routines import Routine
from playtable.compiler.source import Definition
from playtable.compiler.text_changes import TextChanges
from playtable.compiler.types import NEVER, Type
from playtable.errors import CompileError

Build: TypeAlias = Callable[[Builder, list[Value]], Value]

_MOST_ATTEMPTS = 300
_MOST_NESTED = 60
_UNSETTLED = (
    "The types here never settle.",
    "Annotate this function's parameters, result and empty containers.",
)


@dataclass
class Mode:
    """The choices that are changed for another try if a program is refused."""

    derives_strings: bool = False
    """Whether slices and changes of case give strings, at the cost of a table for every string."""
    could_derive: bool = False
    """Set once that would have made a difference."""
    builds_strings: bool = False
    """Whether the author's text is built, outside log lines and prompts."""
    keeps_numbers_apart: bool = False
    """Whether bools, ints and floats that meet stay what they are, at the cost of a test at each use."""
    could_keep_apart: bool = False
    """Set once something was refused since they did not."""
    sorts_sets: bool = False
    """Whether a comprehension takes a set in order even where its result cannot show that."""
    lists_refusals: bool = False
    """Whether lowering goes on past a statement that is refused."""
    widens_shifts: bool = True
    """Whether `1 << n` has 128 bits."""
    has_widened: bool = False
    """Set once that has made a difference."""


@dataclass
class Job:
    build: Build
    declared: Type | None
    notes: dict[Hashable, Any] = field(default_factory=dict)
    """What earlier attempts learned about the function's own variables."""
    attempts: int = 0


class Worklist:
    """The state of lowering one program: its functions, and what is known about its types."""

    def __init__(self, builder: type[Builder], root: object, linked: type | None, mode: Mode) -> None:
        self._root = root
        self._builder = builder
        self.linked = linked
        self.mode = mode
        self.facts = Facts()
        self.classes = Classes(self.facts, linked)
        self.classes.builds_strings = mode.builds_strings
        self.live_types = self.classes.live_types
        self.sources: list[tuple[object, str | None]] = []
        """The functions that were read, and the attributes of classes and modules."""
        self.captured: dict[Routine, type[Captured]] = {}
        """The class of each local function that is stored."""
        self.refused: set[Function] = set()
        """Kept only while refusals are listed."""
        self.members: dict[Hashable, Any] = {}
        """What each name has been found to mean on each class."""
        self._functions: dict[Hashable, Function] = {}
        self._jobs: dict[Function, Job] = {}
        self._routines: dict[Hashable, Routine] = {}
        self._active: list[Function] = []
        self._variants: dict[Hashable, int] = {}

    @functools.cached_property
    def text_changes(self) -> TextChanges:
        return TextChanges(self._root)

    def routine(self, function: types.FunctionType) -> Routine:
        if function not in self._routines:
            self._routines[function] = Routine.of(function)
            self.sources.append((function, None))
        return self._routines[function]

    def rewritten_routine(self, original: Routine, node: Definition) -> Routine:
        if (original, node) not in self._routines:
            self._routines[original, node] = Routine(node, original.function, None)
        return self._routines[original, node]

    def inner_routine(self, outer: Routine, node: Definition) -> Routine:
        if (outer, node) not in self._routines:
            self._routines[outer, node] = Routine(node, None, outer)
        return self._routines[outer, node]

    def function(
        self, key: Hashable, name: str, parameters: Sequence[Type], declared: Type | None, build: Build
    ) -> Function:
        """The function that `build` makes for these parameter types, with its result type up to date."""
        signature = (key, *parameters)
        function = self._functions.get(signature)
        if function is None:
            self._variants[key] = self._variants.get(key, 0) + 1
            if self._variants[key] > 10 * _MOST_ATTEMPTS or len(self._active) > _MOST_NESTED:
                raise CompileError(*_UNSETTLED)
            function = self._functions[signature] = Function(name, tuple(parameters), declared or NEVER)
            self._jobs[function] = Job(build, declared)
            self.facts.stale[function] = None
        if declared is None and function in self.facts.stale and function not in self._active:
            self._lower(function)
        self.facts.rely_on(function)
        return function

    def settle(self) -> None:
        while self.facts.stale:
            self._lower(next(iter(self.facts.stale)))

    def _lower(self, function: Function) -> None:
        facts, job = self.facts, self._jobs[function]
        outer, facts.reader = facts.reader, function
        self._active.append(function)
        try:
            while function in facts.stale:
                del facts.stale[function]
                job.attempts += 1
                function.refusal = CompileError(*_UNSETTLED)
                is_obsolete = any(facts.resolve(each) is not each for each in function.parameter_types)
                if not is_obsolete and job.attempts <= _MOST_ATTEMPTS:
                    self._attempt(function, job)
        finally:
            self._active.pop()
            facts.reader = outer

    def _attempt(self, function: Function, job: Job) -> None:
        builder = self._builder(self, function, job.notes)
        function.refusals = []
        had_refusal = function in self.refused
        try:
            builder.lower_function(lambda: job.build(builder, builder.parameters()), job.declared)
            builder.finish()
        except Retry:
            self.facts.stale[function] = None
        except CompileError as refusal:
            function.refusal = builder.located(refusal)
        except Exception as error:
            function.refusal = builder.located(internal_error(error))
        else:
            function.refusal = next(iter(function.refusals), None)
        if self.mode.lists_refusals and (function.refusal is not None) != had_refusal:
            self.refused ^= {function}
            self.facts.changed(function)
