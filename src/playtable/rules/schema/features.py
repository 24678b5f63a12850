"""The features of an observation: their names, where they lie, and how an encoder emits them.

An encoder emits each feature that is not zero through `put`, which either adds it to a dense row or appends
it to a sparse list. The functions here run in both engines.
"""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias, TypeVar

from playtable.compiler.primitives import Buffer, Floats, hot

Content: TypeAlias = Literal["flags", "counts", "numbers"]
Labels: TypeAlias = tuple[str, ...]
Values = TypeVar("Values", bound=Floats)
Indexes = TypeVar("Indexes", bound=Buffer | None)

LARGEST: Final = 1e30
"""Numbers are clamped to this, which a 32-bit float can hold."""
BOUNDS: Final[dict[Content, tuple[float, float]]] = {
    "flags": (0, 1),
    "counts": (0, LARGEST),
    "numbers": (-LARGEST, LARGEST),
}
MOST_ENTRIES: Final = 1 << 20


class Unobservable(Exception):
    """An attribute has no fixed-size form. The message says why."""


@dataclass(frozen=True)
class Part:
    """A block of features: `observation[part.start : part.stop].reshape(part.shape)`."""

    name: str
    start: int
    shape: tuple[int, ...]
    content: Content
    labels: Labels = field(default=(), repr=False)
    """What each place of the last axis stands for, unless that axis is a board's or a list's."""
    axes: tuple[Labels, ...] = field(default=(), repr=False)
    """The labels of every axis, with those of a board's plane as one."""

    @property
    def stop(self) -> int:
        return self.start + math.prod(self.shape)


class Layout:
    """The parts of an observation, in order, and the reason for each attribute that is left out."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.omitted: dict[str, str] = {}

    @property
    def size(self) -> int:
        return self.parts[-1].stop if self.parts else 0

    def add(
        self,
        name: str,
        shape: Sequence[int],
        content: Content,
        labels: Sequence[str] = (),
        axes: Sequence[Labels] | None = None,
    ) -> int:
        """Make room for a part, and return its start. Without `axes`, all but the last are numbered."""
        while any(part.name == name for part in self.parts):
            name += "_"
        if axes is None:
            axes = [*map(numbered, shape[:-1]), tuple(labels)] if labels else list(map(numbered, shape))
        part = Part(name, self.size, tuple(shape) or (1,), content, tuple(labels), tuple(axes))
        if part.stop > MOST_ENTRIES:
            raise Unobservable(f"it would take the observation past {MOST_ENTRIES:,} numbers")
        self.parts.append(part)
        return part.start

    def names(self) -> list[str]:
        """Return a different name for each feature, such as `hands[me, 2C]`, which outlives other edits."""
        return [
            f"{part.name}[{', '.join(labels)}]" if labels else part.name
            for part in self.parts
            for labels in itertools.product(*map(distinct, part.axes))
        ]


def distinct(labels: Sequence[str]) -> list[str]:
    """Return labels with a number after each that has come before."""
    seen, found = collections.Counter[str](), []
    for label in labels:
        seen[label] += 1
        found.append(label if seen[label] == 1 else f"{label} #{seen[label]}")
    return found


def numbered(count: int) -> Labels:
    return tuple(map(str, range(count)))


def seat_labels(players: int) -> Labels:
    return ("me", *(f"+{distance}" for distance in range(1, players)))


@hot
def put(out: Values, indexes: Indexes, at: int, index: int, value: float) -> int:
    """Emit a feature, and return the `at` for the next.

    With no `indexes`, it is added to the dense row that starts at `at`. Otherwise it becomes entry `at` of
    both arrays, unless it is zero or they are full.
    """
    if indexes is None:
        out[at + index] += value
        return at
    if value == 0:
        return at
    if at < len(indexes):
        indexes[at] = index
        out[at] = value
    return at + 1


def relative(other: int, seat: int, players: int) -> int:
    """Return how many places after the observer a seat sits, or -1 if the number is no seat."""
    if not 0 <= other < players:
        return -1
    return other - seat if other >= seat else other - seat + players


def clamped(number: float) -> float:
    """Return a number that a 32-bit float can hold. NaN becomes 0."""
    return max(-LARGEST, min(LARGEST, number)) if number == number else 0.0
