"""Appending instructions to a function, and keeping track of where in the source that is."""

from __future__ import annotations

import ast
import itertools
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from playtable.compiler.code import Code
from playtable.compiler.faults import Mismatch, refusal_at
from playtable.compiler.inference.hints import Reader
from playtable.compiler.ir import Block, Const, Function, Instruction, Op, Place, Site, Slot, Temp, Value
from playtable.compiler.lowering.core.bindings import Environment, Variable, merged
from playtable.compiler.lowering.core.routines import Routine
from playtable.compiler.lowering.core.spilling import spill
from playtable.compiler.lowering.core.static_values import (
    NOTHING,
    Arguments,
    Body,
    Closure,
    Operand,
    Stream,
    symbol,
)
from playtable.compiler.types import BITS, INT, NONE, STR, Scalar, Symbol, Type, fits_word, is_empty
from playtable.errors import CompileError

if TYPE_CHECKING:
    from playtable.compiler.lowering.core.worklist import Worklist


_BEFORE_VOWEL = re.compile(r"\b([Aa]) (?=int\b|[AEIO][a-z])")


class DeadEnd(Exception):
    """Nothing after this point can run, so there is no more to lower on this path."""


@dataclass(eq=False)
class Label:
    block: Block = field(default_factory=Block)
    incoming: list[Environment] = field(default_factory=list)


class Returns(Protocol):
    """Where a function's `return` statements leave their values."""

    expected: Type | None
    what: str

    def add(self, value: Value) -> None: ...


@dataclass(eq=False)
class Frame:
    """A function being lowered, one inlined into it, or a comprehension."""

    routine: Routine | None
    assignments: Counter[str]
    path: Hashable = ()
    """Names this frame across attempts."""
    parent: Frame | None = None
    """The frame whose variables this one can see."""
    caller: Frame | None = None
    reader: Reader = field(default_factory=lambda: Reader({}, {}))
    owner: type | None = None
    is_comprehension: bool = False
    node: ast.AST | None = None
    declared: dict[str, Type] = field(default_factory=dict)
    returns: Returns | None = None
    on_yield: Body | None = None
    loops: list[tuple[Label, Label]] = field(default_factory=list)
    """Where `break` and `continue` go."""
    caught: list[tuple[Value, Value | None]] = field(default_factory=list)
    """The failure that each enclosing `except` has caught, and the address of its object."""
    exceptions: dict[str | None, Callable[[], Value]] = field(default_factory=dict)
    """What reads each name after `as` in the `except` clauses that are being lowered."""
    unknown: set[str] = field(default_factory=set)
    """The variables that a refused statement would have assigned."""

    @property
    def is_prelude(self) -> bool:
        return self.routine is not None and self.routine.is_prelude

    @property
    def is_authors(self) -> bool:
        return self.routine is not None and not self.routine.is_library


class Position:
    """The builder's place. As a context, it absorbs a dead end and then restores the frame."""

    __slots__ = ("block", "builder", "environment", "first_new", "frame", "handler", "loop_depth", "node")

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.block = builder.block
        self.environment = builder.environment
        self.frame = builder.frame
        self.node = builder.frame.node
        self.handler = builder.handler
        self.loop_depth = builder.loop_depth
        self.first_new = builder.first_new

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> bool:
        if kind is None or kind is DeadEnd:
            self.restore_frame()
        return kind is DeadEnd

    def restore_frame(self) -> None:
        self.builder.frame = self.frame
        self.builder.handler = self.handler
        self.builder.loop_depth = self.loop_depth
        self.frame.node = self.node

    def resume(self) -> None:
        self.restore_frame()
        self.builder.block = self.block
        self.builder.environment = self.environment
        self.builder.first_new = self.first_new


def _known_or(temp: Temp) -> Value:
    """A value whose type has no other is a constant."""
    if isinstance(temp.type, Symbol):
        return Const(temp.type.thing, temp.type)
    return NOTHING if temp.type is NONE else temp


class Builder(ABC):
    """Appends the instructions of one function.

    An operation on values may call the author's code, which is syntax again. The abstract methods are the
    only way from the lower layers back up to `syntax/`, which implements them.
    """

    def __init__(self, worklist: Worklist, function: Function, notes: dict[Hashable, Any]) -> None:
        self.worklist = worklist
        self.facts = worklist.facts
        self.classes = worklist.classes
        self.function = function
        self.notes = notes
        self.slots: dict[Hashable, Slot] = {}
        self.block: Block | None = Block()
        self.environment: Environment = {}
        self.frame = Frame(None, Counter())
        self.handler: Label | None = None
        self.loop_depth = 0
        self.has_narrowed = False
        self.has_narrowed_union = False
        """If so, a statement may be lowered for a kind of value that never reaches it."""
        self.tried: set[Instruction] = set()
        """The instructions that are part of some trial."""
        self.emitted: list[Instruction] = []
        self.accesses: list[tuple[Variable, bool]] = []
        """Each use of a local variable so far, and whether it was an assignment."""
        self.spent: list[Stream] = []
        """The generators that have been run."""
        self.open_sets = 0
        """How many loops over sets enclose this place."""
        self.is_in_text = False
        self.is_calculating = False
        """Whether a value that is being converted is used up at once."""
        self.memos: dict[Routine, Value] = {}
        """The results so far of the cached function that this is part of."""
        self.lists_refusals = worklist.mode.lists_refusals
        self.constant_loops: dict[int, Hashable] = {}
        """For each temp that goes through a few constants, the note that would have its loop unrolled."""
        self._spilled: list[range] = []
        self.first_new = 0
        """The first temp that can count as new. To a probe, all that was made before it is old."""
        function.entry = self.block
        function.parameters = [Temp(number, each) for number, each in enumerate(function.parameter_types)]
        self._temps = len(function.parameters)

    # Back to the syntax

    @abstractmethod
    def evaluate(self, operand: Operand, expected: Type | None = None) -> Value:
        """Lower an expression, unless it is a value already."""

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments, expected: Type | None = None) -> Value:
        """Lower a call of any callable value."""

    @abstractmethod
    def call_method(
        self, receiver: Value, name: str, *values: Value, otherwise: Callable[[Value], Value] | None = None
    ) -> Value:
        """Lower a call of a special method. `otherwise` stands in on classes that lack it."""

    @abstractmethod
    def store_function(self, closure: Closure) -> Value:
        """Turn a local function into a value that can be stored."""

    @abstractmethod
    def lower_function(self, body: Callable[[], Value], declared: Type | None) -> None:
        """Lower the whole function, whose result is what `body` gives."""

    def call_function(self, function: Any, *values: Value) -> Value:
        """Lower a call of a live function, such as one of the prelude."""
        return self.call(symbol(function), Arguments(list(values)))

    # Where we are

    def here(self) -> Hashable:
        """Names the expression being lowered, across attempts."""
        return self.function, self.frame.path, self.frame.node

    def places(self) -> tuple[Place, ...]:
        found: list[Place] = []
        frame: Frame | None = self.frame
        skips_next = False
        while frame is not None:
            routine = frame.routine
            if routine is not None and not routine.is_library and not skips_next:
                line = getattr(frame.node or routine.node, "lineno", 0)
                found.append(Place(routine.file, line, routine.__name__))
            skips_next = frame.is_comprehension
            frame = frame.caller
        return tuple(reversed(found))

    def site(self, exception: type[BaseException] | None = None, message: str = "") -> Site:
        return Site(self.places(), exception, message)

    def limit(self, exception: type[BaseException], message: str, *, is_final: bool = False) -> Site:
        return Site(self.places(), exception, message, is_limit=True, is_final=is_final)

    def refuse(self, problem: str, remedy: str) -> NoReturn:
        raise self.located(CompileError(_BEFORE_VOWEL.sub(r"\1n ", problem), remedy))

    def mismatch(self, problem: str, remedy: str) -> NoReturn:
        """As `refuse`. If the value is one member of a union, only that member's branch is given up."""
        raise self.located(Mismatch(_BEFORE_VOWEL.sub(r"\1n ", problem), remedy))

    def located(self, refusal: CompileError) -> CompileError:
        places = () if refusal.file else self.places()
        return refusal_at(refusal, places[-1]) if places else refusal

    def lost_change(self, text: Operand, *, with_operands: bool = True) -> Callable[[], CompileError | None]:
        """Return what finds the refusal, if leaving out some text here could lose a change to the game."""
        frame, worklist = self.frame, self.worklist
        while not frame.is_authors and isinstance(text, Value) and frame.caller is not None:
            frame = frame.caller
        node = frame.node if isinstance(text, Value) else text
        while frame.parent is not None:
            frame = frame.parent
        routine = frame.routine
        if routine is None or routine.is_library or node is None:
            return lambda: None
        return lambda: worklist.text_changes.in_expression(
            Code(routine.node, routine.file, routine.module | routine.cells),
            node,
            with_operands=with_operands,
        )

    def path(self) -> Position:
        """A context for one way through the code, which may come to a dead end."""
        return Position(self)

    # Instructions

    def emit(
        self, op: Op, result: Type, *operands: Value, detail: Any = None, site: Site | None = None
    ) -> Value:
        self._temps += 1
        temp = Temp(self._temps, result)
        self._append(Instruction(op, temp, operands, detail, site))
        if is_empty(result):
            self.unreachable()
        return _known_or(temp)

    def age(self) -> None:
        """Count nothing made so far as new, until an earlier position is resumed."""
        self.first_new = self._temps + 1

    def new_objects(self) -> set[int]:
        """The numbers of the temps that count as new."""
        return {each.result.number for each in self.emitted if each.result and each.result.is_new}

    def next_temp(self) -> int:
        return self._temps + 1

    def keep_temps(self, first: int) -> None:
        """Let later code use the temps from this number on, even those that only one branch has made."""
        self._spilled.append(range(first, self.next_temp()))

    def finish(self) -> None:
        if self._spilled:
            spill(self.function, self._spilled, itertools.count(self.next_temp()))

    def parameters(self) -> list[Value]:
        return [_known_or(parameter) for parameter in self.function.parameters]

    def raw(self, name: str, result: Type, *operands: Value) -> Value:
        return self.emit(Op.RAW, result, *operands, detail=name)

    def _append(self, instruction: Instruction) -> None:
        assert self.block is not None
        for operand in instruction.operands:
            if isinstance(operand, Const):
                if operand.type is INT and not fits_word(operand.value):
                    self.refuse(
                        f"{operand.value} is too large for compiled code.", "Use a smaller number or a float."
                    )
                if operand.type in (BITS, STR) or not isinstance(operand.type, Scalar):
                    self.classes.admit(operand.value, operand.type)
            else:
                assert isinstance(operand, Temp), operand
        if self.handler is not None and instruction.site is not None and not instruction.site.is_limit:
            instruction.handler = self.handler.block
            self.handler.incoming.append(self.environment)
        self.block.instructions.append(instruction)
        self.emitted.append(instruction)

    def require(self, holds: Value, exception: type[BaseException], message: str) -> None:
        if not isinstance(holds, Const):
            self.emit(Op.CHECK, NONE, holds, site=self.site(exception, message))
        elif not holds.value:
            self.fail(self.site(exception, message))

    def assume(self, holds: Value, exception: type[BaseException], message: str) -> None:
        """As `require`, for a condition that CPython might do without. If it fails, CPython takes over."""
        if not isinstance(holds, Const):
            self.emit(Op.CHECK, NONE, holds, site=self.limit(exception, message))
        elif not holds.value:
            self.fail(self.limit(exception, message))

    def load(self, slot: Slot, site: Site | None = None) -> Value:
        return self.emit(Op.LOAD, slot.type, detail=slot, site=site)

    def store(self, slot: Slot, value: Value) -> None:
        self.emit(Op.STORE, NONE, value, detail=slot)

    # Control

    def terminate(
        self, op: Op, *operands: Value, to: Sequence[Label] = (), detail: Any = None, site: Site | None = None
    ) -> None:
        self._append(Instruction(op, None, operands, detail, site, targets=tuple(each.block for each in to)))
        for label in to:
            label.incoming.append(self.environment)
        self.block = None

    def jump(self, label: Label) -> None:
        self.terminate(Op.JUMP, to=[label])

    def branch(self, condition: Value, if_true: Label, if_false: Label) -> None:
        if isinstance(condition, Const):
            self.jump(if_true if condition.value else if_false)
        else:
            self.terminate(Op.BRANCH, condition, to=[if_true, if_false])
            self.emitted[-1].is_authors = self.frame.is_authors

    def enter(self, label: Label) -> None:
        if not label.incoming:
            raise DeadEnd
        self.block = label.block
        self.environment = merged(label.incoming)

    def fail(self, site: Site) -> NoReturn:
        self.terminate(Op.RAISE, site=site)
        raise DeadEnd

    def catch(self, failure: Value, classes: tuple[type[BaseException], ...]) -> None:
        """Go on if a failure is of these classes, which a limit never is, and otherwise raise it again."""
        matched, unmatched = Label(), Label()
        self.terminate(Op.CATCH, failure, to=[matched, unmatched], detail=classes)
        with self.path():
            self.enter(unmatched)
            self.reraise(failure)
        self.enter(matched)

    def reraise(self, failure: Value) -> NoReturn:
        self.terminate(Op.RERAISE, failure, site=Site(()))
        raise DeadEnd

    def unreachable(self) -> NoReturn:
        self.terminate(Op.UNREACHABLE)
        raise DeadEnd

    def leave_gap(self) -> tuple[Position, Label]:
        """Go on in a new block, leaving this one open for code that depends on what is found later."""
        position, after = Position(self), Label()
        self.block = after.block
        return position, after
