"""`set` and `frozenset`. Lowering lets `members` run only where their order cannot show."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar, Generic, TypeVar

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.dicts import SMALL, Dict
from playtable.compiler.prelude.raw import mutates, returns_new
from playtable.compiler.primitives import wrapping_add, wrapping_multiply

T = TypeVar("T")


class FrozenSet(Generic[T]):
    stands_for: ClassVar[type] = frozenset

    table: Dict[T, None]

    def __init__(self) -> None:
        self.table = Dict[T, None]()

    def include(self, item: T) -> None:
        self.table[item] = None

    def members(self) -> Iterator[T]:
        yield from self.table

    def __len__(self) -> int:
        return self.table.size

    def __contains__(self, item: Any) -> bool:
        return item in self.table

    def __hash__(self) -> int:
        total = 0
        for item in self.table:
            total = wrapping_add(total, wrapping_multiply(hash(item), hash(item) | 1))
        return total

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FrozenSet) and len(self) == len(other) and self <= other

    def __le__(self, other: Any) -> bool:
        return all(item in other for item in self.table)

    def __lt__(self, other: Any) -> bool:
        return len(self) < len(other) and self.issubset(other)

    def issubset(self, other: Any) -> bool:
        return self.__le__(_searchable(other))

    def issuperset(self, other: Any) -> bool:
        return all(item in self for item in other)

    def isdisjoint(self, other: Any) -> bool:
        return not any(item in self for item in other)

    def _filtered(self, other: Any, wanted: bool) -> Any:
        result = raw.blank_like(self)
        if not wanted and len(self) > SMALL:
            result.table.rebuild(len(self))
        for item in self.table:
            if (item in other) == wanted:
                result.table.add_new(item, None)
        return result

    @returns_new
    def copy(self) -> Any:
        copied = raw.blank_like(self)
        copied.table = self.table.copy()
        return copied

    @returns_new
    def union(self, *others: Any) -> Any:
        result = self.copy()
        for other in others:
            for item in raw.unordered(other):
                result.include(item)
        return result

    @returns_new
    def intersection(self, other: Any, *more: Any) -> Any:
        result = self._filtered(_searchable(other), True)
        for each in more:
            result = result._filtered(_searchable(each), True)
        return result

    @returns_new
    def difference(self, other: Any, *more: Any) -> Any:
        result = self._filtered(_searchable(other), False)
        for each in more:
            result = result._filtered(_searchable(each), False)
        return result

    @returns_new
    def symmetric_difference(self, other: Any) -> Any:
        theirs = _as_set(other)
        return self.difference(theirs).union(theirs.difference(self))

    __or__ = union
    __and__ = intersection
    __sub__ = difference
    __xor__ = symmetric_difference


def _as_set(items: Any) -> Any:
    return items if isinstance(items, FrozenSet) else set(items)


def _searchable(items: Any) -> Any:
    return items if isinstance(items, Dict) else _as_set(items)


class Set(FrozenSet[T]):
    stands_for = set

    @mutates
    def add(self, item: T) -> None:
        self.table[item] = None

    @mutates
    def remove(self, item: Any) -> None:
        del self.table[item]

    @mutates
    def discard(self, item: Any) -> None:
        self.table.pop(item, None)

    @mutates
    def clear(self) -> None:
        self.table.clear()

    @mutates
    def update(self, *others: Any) -> None:
        for other in others:
            for item in raw.unordered(other):
                self.include(item)

    @mutates
    def intersection_update(self, other: Any) -> None:
        self.table = self.intersection(other).table

    @mutates
    def difference_update(self, other: Any) -> None:
        if raw.is_same_type(self, other) and other is self:
            self.clear()
        else:
            for item in raw.unordered(other):
                self.discard(item)

    @mutates
    def symmetric_difference_update(self, other: Any) -> None:
        self.table = self.symmetric_difference(other).table

    @mutates
    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self

    @mutates
    def __iand__(self, other: Any) -> Any:
        self.intersection_update(other)
        return self

    @mutates
    def __isub__(self, other: Any) -> Any:
        self.difference_update(other)
        return self

    @mutates
    def __ixor__(self, other: Any) -> Any:
        self.symmetric_difference_update(other)
        return self


@returns_new
def members_in_order(members: Any) -> Any:
    result = list(raw.unordered(members))
    result.sort(key=raw.order_key)
    return result


@returns_new
def combined(sets: Any, is_union: bool) -> Any:
    """`set.union(*sets)` or `set.intersection(*sets)`."""
    if not sets:
        raise TypeError("the method needs an argument")
    result = sets[0].copy()
    for other in sets[1:]:
        result = result.union(other) if is_union else result.intersection(other)
    return result


def keys_in_order(members: Any) -> Any:
    return sorted(raw.order_key(member) for member in members)


@mutates
def pop_first(members: Any) -> Any:
    if not members:
        raise KeyError("pop from an empty set")
    first = min(list(raw.unordered(members)), key=raw.order_key)
    members.remove(first)
    return first
