"""Counting the steps of loops inside loops, which a short file can multiply beyond any wait."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TypeVar

from playtable.bagel import limits
from playtable.bagel.runtime.faults import Excess
from playtable.compiler.primitives import is_compiled

T = TypeVar("T")


class Steps:
    def __init__(self) -> None:
        self.taken = 0
        """Since the last action."""

    def take(self, count: int) -> None:
        self.taken += count
        if self.taken > (limits.COMPILED_STEPS if is_compiled() else limits.STEPS):
            raise Excess(
                f"the searches and loops here, one inside another, take more than {limits.STEPS:,} steps "
                "for one action. Narrow them, or keep a result in a meta field."
            )

    def through(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.take(1)
            yield item
