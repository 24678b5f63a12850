"""What the library may say to the compiler beyond plain Python.

Each function here is the reference for a few machine instructions.
"""

from __future__ import annotations

import enum
import struct
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Protocol, TypeAlias, TypeVar

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

LANES = 32
"""How many floats the vector primitives take at a time."""

MOST_NOTED = 2**31 - 1

_WORD = (1 << 64) - 1
_SIGN = 1 << 63


class Mark(enum.Enum):
    BITS = enum.auto()
    SHOWN = enum.auto()
    AUDIENCE = enum.auto()


class Inlining(enum.Enum):
    NEVER = enum.auto()
    IF_SHORT = enum.auto()
    EAGERLY = enum.auto()
    ALWAYS = enum.auto()


Bits: TypeAlias = Annotated[int, Mark.BITS]
"""A bit set. Compiled, it is as wide as the widest one that exists when compiling.

It has `& | ^ << >> == !=`, truth and `bit_count()`, but no arithmetic. So that the width never
shows, use `~` only as in `a & ~b`, and mask before shifting left.
"""

Shown: TypeAlias = Annotated[T, Mark.SHOWN]
"""A parameter that only people see. Compiled callers do not work its argument out."""

Audience: TypeAlias = Annotated[T, Mark.SHOWN, Mark.AUDIENCE]
"""A `Shown` parameter that says who sees some text. A program that digests text works it out in full."""


class Buffer(Protocol):
    """The caller's array of 64-bit integers, as a parameter of an entry point."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


class Floats(Protocol):
    """As `Buffer`, of 32-bit floats."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> float: ...
    def __setitem__(self, index: int, value: float, /) -> None: ...


class Flags(Protocol):
    """As `Buffer`, of one-byte booleans."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> bool: ...
    def __setitem__(self, index: int, value: bool, /) -> None: ...


class Constant:
    """An object that never changes once made, nor does anything that it holds.

    Copies of a game share it, and its values are folded into the machine code.
    """

    __slots__ = ()


def rare(function: F) -> F:
    """Marks a function that is kept out of line, so that its callers stay small."""
    function.inlining = Inlining.NEVER  # type: ignore[attr-defined]
    return function


def hot(function: F) -> F:
    """Marks a function that runs on every move, and so is copied into its callers unless it is very long."""
    function.inlining = Inlining.EAGERLY  # type: ignore[attr-defined]
    return function


def bounded(function: F) -> F:
    """Marks a function whose loops surely end, and so burn no fuel at each step."""
    function.is_bounded = True  # type: ignore[attr-defined]
    return function


def burn(steps: int) -> None:
    """Pay for a `bounded` loop, or for work that is none, so that an endless loop around it is noticed."""


def is_compiled() -> bool:
    """Whether this runs as machine code. A branch that this rules out is not compiled."""
    return False


def refuel() -> None:
    """Declare progress, so that a long run is not taken for an endless loop."""


def same(first: object, second: object) -> bool:
    """Equality for values that can be hashed, and identity for the rest."""
    return first is second or (type(first).__hash__ is not None and first == second)


def in_any_order(items: Iterable[T]) -> Iterable[T]:
    """The same items, for a use in which their order cannot show. So they may be a set."""
    return items


def listed_by(function: Callable[[Any], Iterable[T]], argument: object) -> Iterable[T]:
    """`in_any_order(function(argument))`, for a loop that could as well run while the items are listed.

    Compiled, a function that only builds a list and returns it hands each item to the loop instead.
    """
    return function(argument)


def ordinal(member: enum.Enum) -> int:
    """A member's place in its enum, from 0."""
    return type(member)._member_names_.index(member.name)


def bit(index: int) -> Bits:
    return 1 << index


def has_bit(bits: Bits, index: int) -> bool:
    return bool(bits >> index & 1)


def lowest_bit(bits: Bits) -> int:
    """The index of the lowest bit, or -1 if there is none."""
    return (bits & -bits).bit_length() - 1


def without_lowest_bit(bits: Bits) -> Bits:
    return bits & (bits - 1)


def nth_bit(bits: Bits, n: int) -> int:
    """The index of the bit that has `n` others below it, or -1 if there is none."""
    if n < 0:
        return -1
    for _ in range(min(n, bits.bit_count())):
        bits &= bits - 1
    return lowest_bit(bits)


def note(notes: list[int], count: int, limit: int, number: int) -> int:
    """Add a number from 0 to `limit - 1` to the `count` that are noted, and return the new count.

    Compiled, the notes are in a place of their own, so one list at a time may have any, until `keep_notes`
    puts them at its end. `limit` is a constant, at most `MOST_NOTED`.
    """
    notes.append(number)
    return count + 1


def keep_notes(notes: list[int], count: int, limit: int) -> None:
    """Make what is noted part of the list."""


def nth_note(notes: list[int], count: int, limit: int, n: int) -> int:
    """The note that has `n` others below it, or -1 if there is none.

    It is -1 too if any number was noted twice, and may be if there are many.
    """
    noted = sorted(notes[len(notes) - count :])
    return noted[n] if 0 <= n < count == len(set(noted)) else -1


def clear(items: Floats | Flags, start: int, count: int) -> None:
    """Zero `count` items of the caller's array."""
    if not 0 <= start <= start + count <= len(items):
        raise IndexError("index out of range")
    view = memoryview(items)[start : start + count].cast("B")  # type: ignore[arg-type]
    view[:] = bytes(len(view))


def spread(items: Floats, start: int, first: Bits, second: Bits) -> None:
    """Write the lowest eight bits of two sets, in turn, as sixteen floats of the caller's array."""
    if not 0 <= start <= len(items) - 16:
        raise IndexError("index out of range")
    for place in range(8):
        items[start + 2 * place] = first >> place & 1
        items[start + 2 * place + 1] = second >> place & 1


def add_scaled(target: Floats, at: int, source: Floats, start: int, count: int, factor: float) -> None:
    """Add `factor` times `source[start : start + count]` to as many items of `target`, from `at`.

    The two runs are the same or do not overlap. `count` is a multiple of `LANES`. Compiled, this and `dot`
    are vector instructions, whose rounding differs from CPython's and between processors.
    """
    run = _run_of(target, at, count)
    run += run.dtype.type(factor) * _run_of(source, start, count)


def dot(first: Floats, at: int, second: Floats, start: int, count: int) -> float:
    """Return the dot product of two runs of `count` floats, which is a multiple of `LANES`."""
    return float(_run_of(first, at, count) @ _run_of(second, start, count))


def positive_lanes(items: Floats, at: int) -> int:
    """Return a bit for each of `LANES` floats that is above zero."""
    return sum(1 << int(lane) for lane in (_run_of(items, at, LANES) > 0).nonzero()[0])


def keep_lanes(items: Floats, at: int, bits: int) -> None:
    """Zero each of `LANES` floats whose bit is not set."""
    _run_of(items, at, LANES)[[not bits >> lane & 1 for lane in range(LANES)]] = 0


def _run_of(items: Any, start: int, count: int) -> Any:
    import numpy as np

    if count % LANES:
        raise ValueError(f"the count must be a multiple of {LANES}")
    if not 0 <= start <= start + count <= len(items):
        raise IndexError("index out of range")
    return np.frombuffer(items, np.float32, count, 4 * start)


def float_as_word(value: float) -> int:
    """A float's 64 bits, so that it can travel in a `Buffer`."""
    word: int = struct.unpack("q", struct.pack("d", value))[0]
    return word


def wrap(value: int) -> int:
    """The signed 64-bit integer with the same low bits."""
    return ((value + _SIGN) & _WORD) - _SIGN


def wrapping_add(first: int, second: int) -> int:
    return wrap(first + second)


def wrapping_multiply(first: int, second: int) -> int:
    return wrap(first * second)


def multiply_high(first: int, second: int) -> int:
    """The upper half of the product of two words, both read as unsigned."""
    return wrap((first & _WORD) * (second & _WORD) >> 64)


def shift_right_unsigned(value: int, places: int) -> int:
    """Shift a word right by 0 to 63 places, filling with zeros."""
    return wrap((value & _WORD) >> places)
