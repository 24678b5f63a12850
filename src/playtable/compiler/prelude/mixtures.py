"""What is a list at one time and a tuple at another."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from playtable.compiler.prelude import sequences
from playtable.compiler.prelude.lists import List

T = TypeVar("T")


class ListOrTuple(Generic[T]):
    """A list itself, or a tuple's items in a list that nothing changes. Other methods go to `as_list`."""

    items: List[T]
    is_tuple: bool

    def __init__(self, items: Any, is_tuple: bool) -> None:
        self.items = items
        self.is_tuple = is_tuple

    def as_list(self) -> Any:
        if self.is_tuple:
            raise AttributeError("a tuple has none of the methods that change a list")
        return self.items

    def as_changeable(self) -> Any:
        if self.is_tuple:
            raise TypeError("a tuple's items cannot be changed")
        return self.items

    def __len__(self) -> int:
        return self.items.size

    def __getitem__(self, index: int) -> T:
        return self.items[index]

    def __iter__(self) -> Iterator[T]:
        yield from self.items

    def __hash__(self) -> int:
        if not self.is_tuple:
            raise TypeError("unhashable type: 'list'")
        return sequences.hash_all(self.items)

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, list | tuple):
            return False
        return self._is_like(other) and sequences.are_equal(self, other)

    def _is_like(self, other: Any) -> bool:
        return isinstance(other, tuple) == self.is_tuple

    def _alike(self, other: Any) -> Any:
        if not self._is_like(other):
            raise TypeError("one of these is a list and the other a tuple")
        return other

    def __lt__(self, other: Any) -> bool:
        return sequences.is_less(self, self._alike(other))

    def __le__(self, other: Any) -> bool:
        return sequences.is_at_most(self, self._alike(other))

    def __gt__(self, other: Any) -> bool:
        return sequences.is_less(self._alike(other), self)

    def __ge__(self, other: Any) -> bool:
        return sequences.is_at_most(self._alike(other), self)

    def __add__(self, other: Any) -> Any:
        return ListOrTuple([*self.items, *self._alike(other)], self.is_tuple)

    def __radd__(self, other: Any) -> Any:
        return ListOrTuple([*self._alike(other), *self.items], self.is_tuple)

    def __mul__(self, times: int) -> Any:
        return ListOrTuple(self.items * times, self.is_tuple)

    def sliced(self, start: int | None, stop: int | None, step: int | None) -> Any:
        return ListOrTuple(self.items.sliced(start, stop, step), self.is_tuple)

    __rmul__ = __mul__
    __contains__ = sequences.contains
    __reversed__ = sequences.backwards
    count = sequences.count
    index = sequences.index
