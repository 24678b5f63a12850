"""Values that exist only while compiling, and the arguments of a call."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from playtable.compiler.ir import Const, Temp, Value
from playtable.compiler.types import BOOL, INT, NONE, STATIC, TEXT, Symbol, Type

if TYPE_CHECKING:
    from playtable.compiler.lowering.core.builder import Frame
    from playtable.compiler.lowering.core.routines import Routine

Body: TypeAlias = Callable[[Value], None]
Operand: TypeAlias = ast.expr | Value

SPREAD_NAMES = "**"
"""The keyword under which a call's `**` argument is kept."""

NOTHING = Const(None, NONE)
TRUE = Const(True, BOOL)
FALSE = Const(False, BOOL)
SOME_TEXT = Const("", TEXT)


def integer(value: int) -> Const:
    return Const(value, INT)


def boolean(value: object) -> Const:
    return TRUE if value else FALSE


def symbol(thing: object) -> Const:
    return Const(thing, Symbol(thing))


def shared(value: Value, origin: object = None, *, is_new: bool = False) -> Value:
    """A value as it is once something else refers to it."""
    if not isinstance(value, Temp):
        return value
    parts = value.parts and {key: shared(part) for key, part in value.parts.items()}
    return Temp(value.number, value.type, is_new and value.is_new, False, origin, parts)


@dataclass
class Arguments:
    """Syntax is lowered only once the callee is known, which may expect a type or want no value at all."""

    positional: list[Operand] = field(default_factory=list)
    keywords: dict[str, Operand] = field(default_factory=dict)

    def after(self, *first: Value) -> Arguments:
        return Arguments([*first, *self.positional], self.keywords)


class Static(Value):
    type: Type = STATIC


@dataclass(eq=False)
class Stream(Static):
    """A generator. `run` lowers its loop around a body; its second argument says that order cannot show."""

    run: Callable[[Body, bool], None]
    loop_depth: int
    is_view: bool = False
    may_be_endless: bool = False
    is_set: bool = False
    """A view that has a set's operators."""
    is_authors_function: bool = False
    """If so it is the likelier of two to change something, and so the one to keep lazy."""
    may_be_container: bool = False
    """Whether a branch may have chosen a container or a view in its place."""
    keys_of: Value | None = None
    """The dict whose keys it is a view of, which can be searched in its place."""


@dataclass(eq=False)
class Spread(Static):
    """`*items` in a call, where their number is not known."""

    items: Value


@dataclass(eq=False)
class Closure(Static):
    routine: Routine
    frame: Frame
    defaults: dict[str, Value]


@dataclass(eq=False)
class Bound(Static):
    """A method with its object. It is found by `name`, unless `function` says which it is."""

    receiver: Value
    name: str
    function: Value | None = None


@dataclass(eq=False)
class Bundle(Static):
    """A tuple with a static value among its items."""

    items: list[Value]


@dataclass(eq=False)
class Super(Static):
    receiver: Value
    after: type


@dataclass(eq=False)
class Partial(Static):
    """`functools.partial`."""

    function: Value
    given: Arguments
