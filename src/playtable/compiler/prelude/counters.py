"""`Counter`."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.dicts import Dict
from playtable.compiler.prelude.raw import mutates, returns_new

K = TypeVar("K")


class Counter(Dict[K, int]):
    stands_for = collections.Counter

    def __getitem__(self, key: Any) -> int:
        count: int = self.get(key, 0)
        return count

    @mutates
    def __delitem__(self, key: Any) -> None:
        self.pop(key, 0)

    def __eq__(self, other: object) -> bool:
        return self <= other <= self if isinstance(other, Counter) else super().__eq__(other)

    def __le__(self, other: Counter[K]) -> bool:
        return all(self[key] <= other[key] for key in [*self, *other])

    def _count(self, items: Any, sign: int) -> None:
        if isinstance(items, Dict):
            for key, count in items.items():
                self[key] += sign * count
        else:
            for item in items:
                self[item] += sign

    @mutates
    def update(self, other: Any) -> None:
        self._count(other, 1)

    @mutates
    def subtract(self, other: Any) -> None:
        self._count(other, -1)

    def total(self) -> int:
        return sum(self.values())

    def elements(self) -> Iterator[K]:
        for key, count in self.items():
            for _ in range(count):
                yield key

    @returns_new
    def most_common(self, count: int | None = None) -> Any:
        ranked = sorted(self.items(), key=lambda entry: entry[1], reverse=True)
        return ranked if count is None else ranked[: max(count, 0)]

    def _combined(self, other: Any, combine: Callable[[int, int], int]) -> Any:
        combined = raw.blank_like(self)
        for key, mine in self.items():
            if (count := combine(mine, other[key])) > 0:
                combined.add_new(key, count)
        for key, theirs in other.items():
            if (count := combine(0, theirs)) > 0 and key not in self:
                combined[key] = count
        return combined

    @returns_new
    def __add__(self, other: Any) -> Any:
        return self._combined(other, lambda mine, theirs: mine + theirs)

    @returns_new
    def __sub__(self, other: Any) -> Any:
        return self._combined(other, lambda mine, theirs: mine - theirs)

    @returns_new
    def __and__(self, other: Any) -> Any:
        return self._combined(other, min)

    @returns_new
    def __or__(self, other: Any) -> Any:
        return self._combined(other, max)

    @returns_new
    def __pos__(self) -> Any:
        return self._combined(self, max)

    def _become(self, other: Any) -> Any:
        self.clear()
        self.update(other)
        return self

    @mutates
    def __iadd__(self, other: Any) -> Any:
        return self._become(self + other)

    @mutates
    def __isub__(self, other: Any) -> Any:
        return self._become(self - other)

    @mutates
    def __iand__(self, other: Any) -> Any:
        return self._become(self & other)

    @mutates
    def __ior__(self, other: Any) -> Any:
        return self._become(self | other)


@returns_new
def count_items(*sources: Any) -> Any:
    counter: Any = Counter()
    for items in sources:
        counter.update(items)
    return counter
