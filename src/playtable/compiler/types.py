"""The compiler's types. They are interned, so `is` compares them."""

from __future__ import annotations

import enum
import threading
import weakref
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Final

_interned: weakref.WeakValueDictionary[Hashable, Any] = weakref.WeakValueDictionary()
_lock = threading.Lock()


class _Interning(type):
    def __call__(cls, *parts: Any) -> Any:
        key = (cls, *parts)
        found = _interned.get(key)
        if found is None:
            with _lock:
                found = _interned.setdefault(key, super().__call__(*parts))
        return found


class Type(metaclass=_Interning):
    pass


@dataclass(frozen=True, eq=False)
class Scalar(Type):
    name: str

    def __str__(self) -> str:
        return self.name


INT: Final = Scalar("int")
WIDE: Final = Scalar("int of 128 bits")
FLOAT: Final = Scalar("float")
BOOL: Final = Scalar("bool")
NONE: Final = Scalar("None")
STR: Final = Scalar("str")
TEXT: Final = Scalar("text made during play")
"""A string that compiled code never builds, and so cannot look at."""
BITS: Final = Scalar("Bits")
BUFFER: Final = Scalar("Buffer")
FLOATS: Final = Scalar("Floats")
FLAGS: Final = Scalar("Flags")
BUFFERS: Final[dict[Type, Type]] = {BUFFER: INT, FLOATS: FLOAT, FLAGS: BOOL}
"""The caller's arrays, each with the type of its items."""
LINKED: Final = Scalar("another program")
NEVER: Final = Scalar("Never")
STATIC: Final = Scalar("a generator or local function")
"""The type of what exists only while compiling."""


@dataclass(frozen=True, eq=False)
class Hole(Type):
    """The item type of a container that nothing has been seen to enter yet. It has no values."""

    site: Hashable

    def __str__(self) -> str:
        return "?"


@dataclass(frozen=True, eq=False)
class Enumeration(Type):
    cls: type[enum.Enum]

    def __str__(self) -> str:
        return self.cls.__name__


@dataclass(frozen=True, eq=False)
class Optional(Type):
    inner: Type

    def __str__(self) -> str:
        return f"{self.inner} | None"


@dataclass(frozen=True, eq=False)
class Union(Type):
    """A value of one of several kinds, none of which is None. It is held as a tuple of `items`."""

    members: tuple[Type, ...]

    @property
    def items(self) -> tuple[Type, ...]:
        """A place for each member. All but one hold None."""
        return tuple(map(Optional, self.members))

    def __str__(self) -> str:
        return " | ".join(map(str, self.members))


@dataclass(frozen=True, eq=False)
class Tuple(Type):
    """A tuple of known length, held by value. `cls` is `tuple`, a named tuple, or `MethodType`."""

    items: tuple[Type, ...]
    cls: type

    def __str__(self) -> str:
        return f"tuple[{', '.join(map(str, self.items))}]" if self.cls is tuple else self.cls.__name__


@dataclass(frozen=True, eq=False)
class Array(Type):
    """A tuple of any length or, if `raw`, the storage inside a container."""

    item: Type
    raw: bool

    def __str__(self) -> str:
        return f"tuple[{self.item}, ...]"


@dataclass(frozen=True, eq=False)
class Instance(Type):
    """An object of a class or its subclasses. Python's containers are classes of the prelude."""

    cls: type
    arguments: tuple[Type, ...]

    def __str__(self) -> str:
        if self.cls is object:
            return "mix of unrelated classes"
        name = getattr(self.cls, "stands_for", self.cls).__name__.replace("ListOrTuple", "list or tuple")
        return f"{name}[{', '.join(map(str, self.arguments))}]" if self.arguments else name


MIXED: Final = Instance(object, ())
"""An object of one of the classes that meet somewhere without a common base."""


@dataclass(frozen=True, eq=False)
class Symbol(Type):
    """One known function, class or module. It takes no room."""

    thing: Any

    def __str__(self) -> str:
        return f"`{getattr(self.thing, '__name__', type(self.thing).__name__)}`"


@dataclass(frozen=True, eq=False)
class Choice(Type):
    """One of several functions or classes. Which can occur is a fact, kept under this type."""

    key: Hashable

    def __str__(self) -> str:
        return f"type[{self.key.__name__}]" if isinstance(self.key, type) else "a function"


def optional(inner: Type) -> Type:
    if inner is NEVER:
        return NONE
    return inner if inner is NONE or isinstance(inner, Optional) else Optional(inner)


def present(of: Type) -> Type:
    """A type without its None."""
    if of is NONE:
        return NEVER
    return of.inner if isinstance(of, Optional) else of


def members_of(of: Type) -> tuple[Type, ...]:
    """The kinds that a value of this type can be, None apart."""
    inner = present(of)
    return inner.members if isinstance(inner, Union) else (inner,)


def is_empty(of: Type) -> bool:
    """Whether a type has no values, so that code which holds one cannot be reached."""
    return of is NEVER or isinstance(of, Hole)


def plain(of: Type) -> Type:
    """The type that a member of an `IntEnum` or `StrEnum` also is. Other types are themselves."""
    if isinstance(of, Enumeration):
        for cls, scalar in ((int, INT), (float, FLOAT), (str, STR)):
            if issubclass(of.cls, cls):
                return scalar
    return of


def is_enumerable(cls: type) -> bool:
    """Whether a class is an enum whose values compiled code can number."""
    if issubclass(cls, enum.Flag):
        return not issubclass(cls, int) and all(
            0 <= each.value < 1 << 31 for each in cls.__members__.values()
        )
    return issubclass(cls, enum.Enum) and len(cls) > 0


def is_flag(of: Type) -> bool:
    """A flag is numbered by its value, and any other member by its place."""
    return isinstance(of, Enumeration) and issubclass(of.cls, enum.Flag)


def is_number(of: Type) -> bool:
    return plain(of) in (INT, WIDE, FLOAT, BOOL)


MOST_FIELDS_BY_VALUE: Final = 5
"""A frozen dataclass with more is held by its address."""

EXACT: Final = 1 << 53
"""Up to this size, a float holds every int."""


def fits_word(value: int) -> bool:
    return -(1 << 63) <= value < 1 << 63


def type_of_int(value: int) -> Type:
    """The narrowest type that holds an int. If none does it is `INT`, and refused where it is used."""
    return WIDE if not fits_word(value) and fits_word(value >> 64) else INT
