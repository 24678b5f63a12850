"""`range`, and the arithmetic of indexes and slices."""

from __future__ import annotations

from dataclasses import dataclass

from playtable.compiler.prelude import raw


@dataclass(frozen=True)
class Range:
    stands_for = range

    start: int
    stop: int
    step: int

    def __len__(self) -> int:
        if self.step > 0:
            return (self.stop - self.start - 1) // self.step + 1 if self.start < self.stop else 0
        return (self.start - self.stop - 1) // -self.step + 1 if self.stop < self.start else 0

    def __getitem__(self, index: int) -> int:
        return self.start + position(index, len(self)) * self.step

    def __contains__(self, number: object) -> bool:
        if not isinstance(number, int | float):
            return False
        inside = self.start <= number < self.stop if self.step > 0 else self.stop < number <= self.start
        return inside and (number - self.start) % self.step == 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Range) or len(self) != len(other):
            return False
        return len(self) == 0 or (self.start == other.start and (len(self) == 1 or self.step == other.step))

    def __reversed__(self) -> Range:
        return Range(self.start + (len(self) - 1) * self.step, self.start - self.step, -self.step)

    def index(self, number: int) -> int:
        if number not in self:
            raise ValueError("the number is not in range")
        return (number - self.start) // self.step

    def count(self, number: int) -> int:
        return int(number in self)

    def sliced(self, start: int | None, stop: int | None, step: int | None) -> Range:
        places = positions(len(self), start, stop, step)
        first = self.start + places.start * self.step
        return Range(first, self.start + places.stop * self.step, places.step * self.step)


def position(index: int, length: int) -> int:
    if raw.likely(raw.is_below(index, length)):
        return index
    from_end = raw.add(index, length)
    if not raw.is_below(from_end, length):
        raise IndexError("index out of range")
    return from_end


def _clipped(index: int, length: int, lowest: int, highest: int) -> int:
    return max(raw.add(index, length), lowest) if index < 0 else min(index, highest)


def span(length: int, start: int | None, stop: int | None) -> tuple[int, int]:
    """The first index that a slice with no step takes, and how many it takes."""
    first = 0 if start is None else _clipped(start, length, 0, length)
    end = length if stop is None else _clipped(stop, length, 0, length)
    return first, max(end - first, 0)


def positions(length: int, start: int | None, stop: int | None, step: int | None) -> Range:
    """The indexes that a slice takes."""
    stride = 1 if step is None else step
    if stride == 0:
        raise ValueError("slice step cannot be zero")
    if stride > 0:
        first = 0 if start is None else _clipped(start, length, 0, length)
        return Range(first, length if stop is None else _clipped(stop, length, 0, length), stride)
    first = length - 1 if start is None else _clipped(start, length, -1, length - 1)
    return Range(first, -1 if stop is None else _clipped(stop, length, -1, length - 1), stride)
