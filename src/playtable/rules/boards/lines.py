"""Finding the named lines that a bit set covers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playtable.compiler.primitives import Bits, bit, has_bit
from playtable.rules.boards.shifts import VECTOR, WORD


@dataclass(frozen=True, slots=True)
class LineTable:
    """A topology's lines by number, and its cells by index."""

    members: tuple[tuple[int, ...], ...]
    """The cells of each line."""
    through: tuple[tuple[int, ...], ...]
    """The lines through each cell."""
    masks: tuple[Bits, ...]
    """`stride` lines for each cell, some repeated, so that the test is a loop of fixed length."""
    stride: int
    on_a_line: Bits
    wholes: tuple[Bits, ...]
    """Each line as a set. Empty on boards wider than `VECTOR`, where its few cells are tested instead."""

    @staticmethod
    def of(lines: Sequence[Sequence[int]], size: int) -> LineTable:
        through: list[list[int]] = [[] for _ in range(size)]
        for number, line in enumerate(lines):
            for index in set(line):
                through[index].append(number)
        stride = max(map(len, through)) if size <= WORD else 0
        wholes = tuple(sum(map(bit, set(line))) for line in (lines if size <= VECTOR else ()))
        masks = [
            wholes[numbers[place % len(numbers)]] if numbers else 0
            for numbers in through
            for place in range(stride)
        ]
        on_a_line = sum(bit(index) for index, numbers in enumerate(through) if numbers)
        members = tuple(map(tuple, lines))
        return LineTable(members, tuple(map(tuple, through)), tuple(masks), stride, on_a_line, wholes)

    def any_covered(self, bits: Bits, index: int) -> bool:
        """Whether `bits` holds all of some line through the cell."""
        if len(self.through) > WORD:
            return any(self._is_covered(number, bits) for number in self.through[index])
        first = index * self.stride
        found = False
        for place in range(self.stride):
            found |= not self.masks[first + place] & ~bits
        return found and has_bit(self.on_a_line, index)

    def covered(self, bits: Bits, index: int) -> Iterator[int]:
        for number in self.through[index]:
            if self._is_covered(number, bits):
                yield number

    def _is_covered(self, number: int, bits: Bits) -> bool:
        if len(self.through) <= VECTOR:
            return not self.wholes[number] & ~bits
        return all(has_bit(bits, index) for index in self.members[number])
