"""Moving every member of a bit set at once, which is where the boards get their speed.

Nothing here knows a board's shape. Steps that add the same amount to a cell's index share one shift:
a direction on a grid needs one, and a direction that wraps round needs two.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.compiler.primitives import Bits, bit, has_bit

WORD: Final = 64
"""Up to this many cells, work on a whole set is cheaper than a walk over a few of its cells."""

VECTOR: Final = 1024
"""Up to this many cells, a fixed number of shifts is cheaper than a loop that stops when it can."""

NOWHERE: Final = -1
"""The index of a cell that is off the board."""


@dataclass(frozen=True, slots=True)
class Shift:
    """Adds `left - right` to the index of each cell of `sources`, and drops the other cells."""

    sources: Bits
    left: int
    right: int

    def apply(self, bits: Bits) -> Bits:
        return (bits & self.sources) << self.left >> self.right


@dataclass(frozen=True, slots=True)
class Leap:
    """Takes each cell to the cells that it is paired with."""

    shifts: tuple[Shift, ...]

    @staticmethod
    def between(pairs: Iterable[tuple[int, int]]) -> Leap:
        sources: defaultdict[int, int] = defaultdict(int)
        for source, target in pairs:
            if target != NOWHERE:
                sources[target - source] |= bit(source)
        return Leap(tuple(Shift(sources[by], max(by, 0), max(-by, 0)) for by in sorted(sources)))

    def apply(self, bits: Bits) -> Bits:
        moved: Bits = 0
        for shift in self.shifts:
            moved |= shift.apply(bits)
        return moved


@dataclass(frozen=True, slots=True)
class Heading:
    """One direction of one topology."""

    targets: tuple[int, ...]
    """Where a step from each cell lands. Empty if the topology lacks this direction."""
    step: Leap
    doublings: tuple[Leap, ...]
    """Leaps of 1, 2, 4... steps, enough to cross the board. Empty on boards wider than `VECTOR`."""

    @staticmethod
    def along(targets: Sequence[int]) -> Heading:
        doublings = []
        if len(targets) <= VECTOR:
            longest = max((_steps_from(start, targets) for start in range(len(targets))), default=0)
            landings = targets
            for _ in range(longest.bit_length()):
                doublings.append(Leap.between(enumerate(landings)))
                landings = [NOWHERE if index == NOWHERE else landings[index] for index in landings]
        return Heading(tuple(targets), Leap.between(enumerate(targets)), tuple(doublings))

    def slide(self, bits: Bits, through: Bits) -> Bits:
        """`bits`, and every cell that they reach by stepping only on cells of `through`."""
        if len(self.targets) > VECTOR:
            front = bits
            while front:
                front = self.step.apply(front) & through & ~bits
                bits |= front
            return bits
        # A Kogge-Stone fill: each round doubles the distance covered, without a branch.
        for leap in self.doublings:
            bits |= through & leap.apply(bits)
            through &= leap.apply(through)
        return bits

    def beyond_runs(self, starts: Bits, between: Bits) -> Bits:
        """The cells one step on from a run of `between` that begins next to one of `starts`."""
        return self.step.apply(self.slide(starts, between) & between)

    def closed_run(self, start: Bits, between: Bits, ends: Bits) -> Bits:
        """`start` and the run of `between` next to it, if one of `ends` closes that run."""
        run = self.slide(start, between)
        return run if self.step.apply(run) & ends else 0

    def run_ends(self, bits: Bits, length: int) -> Bits:
        """The last cell of each run of `length`. A closed ring counts as an endless run."""
        covered = 1
        for leap in self.doublings:
            if covered <= length >> 1:
                bits &= leap.apply(bits)
                covered *= 2
        for _ in range(length - covered):
            bits &= self.step.apply(bits)
        return bits

    def count_from(self, start: int, bits: Bits) -> int:
        """How many steps from `start` stay on `bits`, short of coming back to it."""
        count = 0
        index = self.targets[start]
        while index != NOWHERE and index != start and has_bit(bits, index):
            count += 1
            index = self.targets[index]
        return count


@dataclass(frozen=True, slots=True)
class Axis:
    """Two opposite directions."""

    forward: Heading
    backward: Heading

    def run_through(self, index: int, bits: Bits) -> Bits:
        return self.forward.slide(bit(index), bits) | self.backward.slide(bit(index), bits)


def may_have_run(axes: tuple[Axis, ...], size: int, bits: Bits, index: int, length: int) -> bool:
    """A cheap test that is true whenever a run of `length` includes `index`, and seldom otherwise."""
    if length > size or not has_bit(bits, index):
        return False
    if size > VECTOR:
        for axis in axes:
            if 1 + axis.forward.count_from(index, bits) + axis.backward.count_from(index, bits) >= length:
                return True
        return False
    ends: Bits = 0
    for axis in axes:
        ends |= axis.forward.run_ends(bits, length)
    return bool(ends)


def _steps_from(start: int, targets: Sequence[int]) -> int:
    count, index = 0, targets[start]
    while index not in (NOWHERE, start):
        count, index = count + 1, targets[index]
    return count
