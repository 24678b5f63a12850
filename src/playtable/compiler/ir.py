"""The typed intermediate form: functions of basic blocks, with nothing yet said about layout."""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from playtable.compiler.primitives import Inlining
from playtable.compiler.types import NEVER, Instance, Type
from playtable.errors import CompileError


class Place(NamedTuple):
    file: str
    line: int
    function: str


class Site(NamedTuple):
    """Where something can fail. `places` holds only the author's frames, outermost first."""

    places: tuple[Place, ...]
    exception: type[BaseException] | None = None
    message: str = ""
    is_limit: bool = False
    """Whether CPython may not fail here. No `except` catches such a fault, and CPython takes over."""
    is_final: bool = False
    """Whether it is a limit that CPython is not to go past either, such as an endless loop."""


class Value:
    __slots__ = ()
    type: Type


@dataclass(slots=True, eq=False)
class Temp(Value):
    """The result of one instruction. The other fields are what lowering knows of it."""

    number: int
    type: Type
    is_new: bool = False
    """Made by this function, so changing it changes nothing that existed before."""
    is_unshared: bool = False
    """Nothing else refers to it, so a converted copy may take its place."""
    origin: object = None
    """The variable or field that it was read from, which can be widened if it proves too narrow."""
    parts: Mapping[int | str, Value] | None = None


@dataclass(slots=True, eq=False)
class Const(Value):
    value: Any
    type: Type


@dataclass(slots=True, eq=False)
class Slot:
    """A local variable."""

    type: Type


@dataclass(eq=False)
class Field:
    """An attribute that objects of `owner` hold."""

    owner: Instance
    name: str
    type: Type = NEVER
    is_annotated: bool = False
    may_be_unset: bool = False
    problem: str = ""


class Op(enum.Enum):
    """Each comment gives the operands, and then `detail`."""

    LOAD = enum.auto()  # ; slot. With a site, it may be unassigned
    STORE = enum.auto()  # value; slot
    RAW = enum.auto()  # scalars; the name of a machine operation
    CHECKED = enum.auto()  # two ints; "add", "sub" or "mul"
    CHECK = enum.auto()  # a bool that must hold
    CALL = enum.auto()  # arguments; function
    CALL_LINKED = enum.auto()  # scalars; the name of the other program's entry
    NEW = enum.auto()  # values; their fields
    GET = enum.auto()  # object; field
    SET = enum.auto()  # object, value; field
    NEW_ARRAY = enum.auto()  # length; whether every item is about to be written
    LENGTH = enum.auto()  # array or buffer
    ITEM = enum.auto()  # array or buffer, unchecked index; whether the index is of half words
    SET_ITEM = enum.auto()  # array or buffer, unchecked index, value; as for ITEM
    MOVE_ITEMS = enum.auto()  # target, start, source, start, count; whether the target is the newest object
    SEARCH = enum.auto()  # array, count, item. It gives a place before which that item is not
    PACK = enum.auto()  # the items of a tuple
    PART = enum.auto()  # tuple; index
    SELECT = enum.auto()  # bool, the value if so, the value if not
    CONVERT = enum.auto()  # a value that is known to be of the result's type too
    COPY = enum.auto()  # any value
    BEHIND = enum.auto()  # a list whose array is known to lie directly behind it
    IS_NONE = enum.auto()  # optional
    IS = enum.auto()  # two values of one type: objects, strings, enums or choices
    NUMBER = enum.auto()  # an object, string, enum or choice, as an int that never changes
    MUTATES = enum.auto()  # an object that is about to be changed
    TICK = enum.auto()  # fuel to burn. With a site, running out is a fault
    INDEPENDENT = enum.auto()  # ; an independence, which must hold for the program to compile
    CAUGHT = enum.auto()  # the failure that led to this handler

    JUMP = enum.auto()
    BRANCH = enum.auto()  # bool
    SWITCH = enum.auto()  # a choice; a list of members for each target but the last
    CLASS_SWITCH = enum.auto()  # object; a list of exact types for each target but the last
    CATCH = enum.auto()  # failure; exception classes
    PROBE = enum.auto()  # ; a Text. The first target runs it, and is taken only if it matters
    ATTEMPT = enum.auto()  # ; a Text. As PROBE, but the first target is taken unless it is refused
    TRIAL = enum.auto()  # ; the first target's code. The second is taken if that calls on a mismatch
    RETURN = enum.auto()  # value
    RAISE = enum.auto()
    RERAISE = enum.auto()  # failure
    UNREACHABLE = enum.auto()


@dataclass(slots=True, eq=False)
class Instruction:
    op: Op
    result: Temp | None
    operands: tuple[Value, ...]
    detail: Any = None
    site: Site | None = None
    handler: Block | None = None
    targets: tuple[Block, ...] = ()
    guard: Value | None = None
    """A bool without which the instruction does not fail."""
    is_authors: bool = False
    """Whether it is a branch in code outside the library."""
    is_repeated: bool = False
    """Whether it is a call in one of the author's loops, and so the more worth inlining."""


@dataclass(eq=False)
class Text:
    """The code that works out a piece of text, which compiled code may leave out."""

    instructions: list[Instruction]
    lost_change: Callable[[], CompileError | None]
    """Gives the refusal if the text, which does not compile, might change something."""


@dataclass(eq=False)
class Independence:
    """The claim that it makes no difference when some code runs."""

    refusal: CompileError
    early: list[Instruction] = field(default_factory=list)
    meanwhile: list[Instruction] = field(default_factory=list)
    """The code that CPython would run between its steps."""
    bodies: list[tuple[Block, Block]] | None = None
    """If the early code may change things, where each copy of the loop's body begins and ends."""
    is_broken: bool = False
    """Whether local variables already show the claim to be false."""


@dataclass(slots=True, eq=False)
class Block:
    instructions: list[Instruction] = field(default_factory=list)

    def successors(self) -> Iterator[Block]:
        yield from self.instructions[-1].targets
        yield from (each.handler for each in self.instructions if each.handler is not None)


@dataclass(eq=False)
class Function:
    name: str
    parameter_types: tuple[Type, ...]
    returns: Type = NEVER
    parameters: list[Temp] = field(default_factory=list)
    entry: Block = field(default_factory=Block)
    refusal: CompileError | None = None
    """Why it could not be lowered. That matters only if it proves to be reachable."""
    refusals: list[CompileError] = field(default_factory=list)
    """Those of the statements that were skipped, if lowering goes on past them."""
    inlining: Inlining = Inlining.IF_SHORT
    is_listing: bool = False
    """Whether it lists a game's legal moves."""
    is_prelude: bool = False
    """If so it changes its arguments with no MUTATES, which is left to its callers."""
    gives_generator: bool = False
    """If so it is never called. Callers lower it inline, which keeps the generator lazy."""

    def blocks(self) -> Iterator[Block]:
        """The reachable blocks, each after those that dominate it."""
        seen = {self.entry}
        pending = [self.entry]
        while pending:
            block = pending.pop()
            yield block
            for instruction in block.instructions:
                following = instruction.targets
                if instruction.handler is not None:
                    following = (*following, instruction.handler)
                for target in reversed(following):
                    if target not in seen:
                        seen.add(target)
                        pending.append(target)

    def loops(self) -> dict[Block, set[Block]]:
        """The blocks of each loop, by its head."""
        before: dict[Block, list[Block]] = {}
        latches: dict[Block, list[Block]] = {}
        path, stack = {self.entry}, [(self.entry, self.entry.successors())]
        while stack:
            block, following = stack[-1]
            if (target := next(following, None)) is None:
                path.remove(stack.pop()[0])
                continue
            if target in path:
                latches.setdefault(target, []).append(block)
            elif target not in before:
                path.add(target)
                stack.append((target, target.successors()))
            before.setdefault(target, []).append(block)
        found = {}
        for head, pending in latches.items():
            found[head] = inside = {head}
            while pending:
                if (block := pending.pop()) not in inside:
                    inside.add(block)
                    pending += before.get(block, ())
        return found
