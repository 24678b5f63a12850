"""The named parts of an observation, and where each lies in the flat array."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias

Content: TypeAlias = Literal["flags", "fractions", "counts", "numbers"]

LARGEST: Final = 1e30
"""Numbers are clamped to this, which a 32-bit float can hold."""
BOUNDS: Final[dict[Content, tuple[float, float]]] = {
    "flags": (0, 1),
    "fractions": (0, 1),
    "counts": (0, LARGEST),
    "numbers": (-LARGEST, LARGEST),
}
MOST_ENTRIES: Final = 1 << 20


class Unobservable(Exception):
    """An attribute has no fixed-size form. The message says why."""


@dataclass(frozen=True)
class Part:
    """`observation[part.start : part.stop].reshape(part.shape)` is this part."""

    name: str
    start: int
    shape: tuple[int, ...]
    content: Content
    labels: tuple[str, ...] = field(default=(), repr=False)
    """What each place of the last axis stands for, unless that axis is a board's or a list's."""

    @property
    def stop(self) -> int:
        return self.start + math.prod(self.shape)


class Layout:
    def __init__(self) -> None:
        self.parts: list[Part] = []
        self.omitted: dict[str, str] = {}

    @property
    def size(self) -> int:
        return self.parts[-1].stop if self.parts else 0

    def add(self, name: str, shape: Sequence[int], content: Content, labels: Sequence[str] = ()) -> int:
        """Make room for a part, and say where it starts."""
        while any(part.name == name for part in self.parts):
            name += "_"
        part = Part(name, self.size, tuple(shape) or (1,), content, tuple(labels))
        if part.stop > MOST_ENTRIES:
            raise Unobservable(f"it would take the observation past {MOST_ENTRIES:,} numbers")
        self.parts.append(part)
        return part.start


def seat_labels(players: int) -> tuple[str, ...]:
    return ("me", *(f"+{distance}" for distance in range(1, players)))
