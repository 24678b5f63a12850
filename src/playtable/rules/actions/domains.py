"""The finite sets of values that a move's argument or an answer can take.

A domain numbers its values, writes them in notation, and gives the source text of the expressions
that convert between a value and its number during play.
"""

from __future__ import annotations

import collections
import dataclasses
import enum
import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from playtable.rules.boards import Topology

if TYPE_CHECKING:
    from playtable.rules.english import Mention


_MOST_COMPARED = 20_000
"""Namesakes are looked for only among so many values, to keep loading quick."""


class Names(Protocol):
    """Gives generated code its names for objects and functions, since no author's text may enter it."""

    def constant(self, value: object) -> str: ...
    def state(self, value: object) -> str: ...
    def function(self, owner: object, parameters: str, body: Sequence[str]) -> str: ...


def notation_of(value: object) -> str:
    """Return a value as players type it: its own `str` if it has one, else its name or its parts."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, type):
        return hyphenated(value.__name__)
    if writes_itself(value):
        return str(value)
    if isinstance(value, enum.Enum):
        return str(value.name).lower().replace("_", "-")
    if isinstance(value, int | float):
        return str(value)
    if isinstance(name := getattr(value, "name", None), str) and name.strip():
        return "-".join(name.lower().split())
    if isinstance(value, tuple):
        return " ".join(notation_of(part) for part in value)
    if isinstance(value, frozenset):
        return " ".join(sorted(notation_of(part) for part in value))
    if dataclasses.is_dataclass(value) and dataclasses.fields(value):
        text = " ".join(notation_of(getattr(value, field.name)) for field in dataclasses.fields(value))
        return (
            text
            if getattr(value, "name", None) != ""
            else " ".join([hyphenated(type(value).__name__), *text.split()])
        )
    return hyphenated(type(value).__name__)


def is_nameless(value: object) -> bool:
    """Return whether all that a value's notation says is its class."""
    named = writes_itself(value) or isinstance(getattr(value, "name", None), str)
    return not named and notation_of(value) == hyphenated(type(value).__name__)


def writes_itself(value: object) -> bool:
    """Return whether a value has a `__str__` other than those that every object and enum inherits."""
    writer: object = type(value).__str__
    if isinstance(value, enum.Enum):
        return getattr(writer, "__module__", "enum") != "enum"
    return writer is not object.__str__


def hyphenated(class_name: str) -> str:
    """Write a class's name in lower case with hyphens: `RedDwarf` as `red-dwarf`, `NPCCard` as `npc-card`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_+", "-", class_name.strip("_")).lower()


class Domain(ABC):
    """A finite set of values, numbered from 0 to `size - 1`."""

    size: int
    kind: type
    """The class by which an answer is known to be of this domain."""
    has_copies = False
    """Whether a number can stand for several distinct objects, so that `decode` may give the wrong one."""
    has_namesakes = False
    """Whether different numbers may be written alike."""

    @abstractmethod
    def value(self, number: int) -> object:
        """Return the value that has this number."""

    def ordinals(self, number: int) -> tuple[int, ...]:
        """Return, for each part of a value that may have namesakes, which of them it is, from 1."""
        return ()

    def mention(self, game: Any, number: int) -> Mention | None:
        """How a sentence refers to a value in this position, if the value alone does not say."""
        return None

    @abstractmethod
    def encode(self, value: str, what: str, names: Names) -> str:
        """Return source for the number of the expression `value`. `what` is source for its name in errors."""

    @abstractmethod
    def decode(self, number: str, names: Names) -> str:
        """Return source for the value of the expression `number`."""


class Numbers(Domain):
    """Consecutive integers, from `low`."""

    kind = int

    def __init__(self, low: int, size: int) -> None:
        self.low = low
        self.size = size

    def value(self, number: int) -> int:
        return self.low + number

    def encode(self, value: str, what: str, names: Names) -> str:
        return f"rank({value}, {self.low:d}, {self.size:d}, {what})"

    def decode(self, number: str, names: Names) -> str:
        return f"({number} + {self.low:d})"


class Truths(Domain):
    """False and True."""

    kind = bool
    size = 2

    def value(self, number: int) -> bool:
        return number == 1

    def encode(self, value: str, what: str, names: Names) -> str:
        return f"(1 if {value} else 0)"

    def decode(self, number: str, names: Names) -> str:
        return f"({number} == 1)"


class AllCells(Domain):
    """Every cell of a topology, by index."""

    def __init__(self, topology: Topology) -> None:
        self.topology = topology
        self.size = topology.size
        self.kind = type(topology.cell(0))

    def value(self, number: int) -> object:
        return self.topology.cell(number)

    def encode(self, value: str, what: str, names: Names) -> str:
        on_board = f"{value}.topology is {names.constant(self.topology)}"
        return f"({value}.index if {on_board} else listed(-1, {value}, {what}))"

    def decode(self, number: str, names: Names) -> str:
        return f"{names.constant(self.topology)}.cell({number})"


class Table(Domain):
    """Values that never change, found by equality."""

    def __init__(self, values: Sequence[object]) -> None:
        self.values = tuple(dict.fromkeys(values))
        self.size = len(self.values)
        self.kind = common_class(self.values)
        self._ordinals: list[int] = []
        named = (each for each in self.values if hasattr(each, "name") or writes_itself(each))
        if self.size <= _MOST_COMPARED and self.kind is not str and next(named, None) is not None:
            counts: collections.Counter[str] = collections.Counter()
            for text in map(notation_of, self.values):
                counts[text] += 1
                self._ordinals.append(counts[text])
            self.has_namesakes = len(counts) < self.size

    def value(self, number: int) -> object:
        return self.values[number]

    def ordinals(self, number: int) -> tuple[int, ...]:
        return (self._ordinals[number],) if self.has_namesakes else ()

    def encode(self, value: str, what: str, names: Names) -> str:
        if issubclass(self.kind, enum.Enum) and self.values == tuple(self.kind):
            return f"ordinal({value})"
        places = names.constant({known: place for place, known in enumerate(self.values)})
        return f"listed({places}.get({value}, -1), {value}, {what})"

    def decode(self, number: str, names: Names) -> str:
        return f"{names.constant(self.values)}[{number}]"


class EditedTable(Table):
    """A table that is kept out of the machine code, so that editing its values does not compile again."""

    def encode(self, value: str, what: str, names: Names) -> str:
        places = names.state({known: place for place, known in enumerate(self.values)})
        return f"listed({places}.get({value}, -1), {value}, {what})"

    def decode(self, number: str, names: Names) -> str:
        return f"{names.state(self.values)}[{number}]"


class Maybe(Domain):
    """Another domain, and then None."""

    def __init__(self, inner: Domain) -> None:
        self.inner = inner
        self.size = inner.size + 1
        self.kind = inner.kind
        self.has_copies = inner.has_copies
        self.has_namesakes = inner.has_namesakes

    def ordinals(self, number: int) -> tuple[int, ...]:
        return self.inner.ordinals(0 if number == self.inner.size else number)

    def value(self, number: int) -> object:
        return None if number == self.inner.size else self.inner.value(number)

    def encode(self, value: str, what: str, names: Names) -> str:
        return f"({self.inner.size:d} if {value} is None else {self.inner.encode(value, what, names)})"

    def decode(self, number: str, names: Names) -> str:
        return f"(None if {number} == {self.inner.size:d} else {self.inner.decode(number, names)})"


class Product(Domain):
    """Every combination of its parts, in mixed radix: a tuple, or a `kind` with these `fields`."""

    def __init__(self, parts: Sequence[Domain], kind: type = tuple, fields: Sequence[str] = ()) -> None:
        self.parts = tuple(parts)
        self.kind = kind
        self.fields = tuple(fields)
        self.size = math.prod(part.size for part in parts)
        self.strides = [math.prod(part.size for part in parts[place + 1 :]) for place in range(len(parts))]
        self.has_copies = any(part.has_copies for part in parts)
        self.has_namesakes = any(part.has_namesakes for part in parts)

    def ordinals(self, number: int) -> tuple[int, ...]:
        pairs = zip(self.parts, self.strides, strict=True)
        return tuple(each for part, stride in pairs for each in part.ordinals(number // stride % part.size))

    def value(self, number: int) -> Any:
        values = [
            part.value(number // stride % part.size)
            for part, stride in zip(self.parts, self.strides, strict=True)
        ]
        build: Callable[..., object] = self.kind
        return build(**dict(zip(self.fields, values, strict=True))) if self.fields else tuple(values)

    def encode(self, value: str, what: str, names: Names) -> str:
        steps = [f".{field}" for field in self.fields] or [f"[{place}]" for place in range(len(self.parts))]
        return self.encode_parts([value + step for step in steps], what, names)

    def encode_parts(self, values: Sequence[str], what: str, names: Names) -> str:
        """Return source for the number of a combination, given an expression for each part."""
        terms = [
            part.encode(value, what, names) + ("" if stride == 1 else f" * {stride:d}")
            for part, value, stride in zip(self.parts, values, self.strides, strict=True)
        ]
        return f"({' + '.join(terms) or 0})"

    def decode(self, number: str, names: Names) -> str:
        values = self.decode_parts(number, names)
        if not self.fields:
            return f"({''.join(f'{value}, ' for value in values)})"
        arguments = ", ".join(f"{field}={value}" for field, value in zip(self.fields, values, strict=True))
        return f"{names.constant(self.kind)}({arguments})"

    def decode_parts(self, number: str, names: Names) -> list[str]:
        """Return source for each part of the combination that the expression `number` stands for."""
        values = []
        for place, (part, stride) in enumerate(zip(self.parts, self.strides, strict=True)):
            digit = number if stride == 1 else f"{number} // {stride:d}"
            values.append(part.decode(f"({digit} % {part.size:d})" if place else f"({digit})", names))
        return values


def common_class(values: Sequence[object]) -> type:
    """Return the nearest class that all the values but None belong to."""
    present = [value for value in values if value is not None]
    if not present:
        return type(None)
    return next(cls for cls in type(present[0]).__mro__ if all(isinstance(value, cls) for value in present))
