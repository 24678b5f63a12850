"""What `iter` makes of a list or a tuple. This is compiled in place of Python's own."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from playtable.errors import CompileError

T = TypeVar("T")


class ListIterator(Generic[T]):
    refusal_if_kept = CompileError(
        "An iterator is kept in the game, which cannot be copied with it.", "Keep the list and a place in it."
    )

    def __init__(self, items: T) -> None:
        self.items: T = items
        self.place = 0

    def __iter__(self) -> Iterator[Any]:
        items: Any = self.items
        while 0 <= self.place < len(items):
            self.place += 1
            yield items[self.place - 1]
        self.place = -1
