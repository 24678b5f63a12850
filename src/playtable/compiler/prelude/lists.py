"""`list` and `deque`."""

from __future__ import annotations

import collections
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

from playtable.compiler.prelude import raw, sequences
from playtable.compiler.prelude.ranges import position, positions, span
from playtable.compiler.prelude.raw import Array, mutates, returns_new
from playtable.compiler.prelude.sorting import sorted_order
from playtable.compiler.primitives import bounded, burn, rare

T = TypeVar("T")

_FIRST_CAPACITY = 8
_SECOND_CAPACITY = 32


class List(Generic[T]):
    stands_for: ClassVar[type] = list

    size: int
    slots: Array[T]

    def __init__(self) -> None:
        self.size = 0
        self.slots = raw.no_items(Array[T])

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> T:
        return self.slots[position(index, self.size)]

    @mutates
    def __setitem__(self, index: int, item: T) -> None:
        self.slots[position(index, self.size)] = item

    @mutates
    def __delitem__(self, index: int) -> None:
        self._remove_at(position(index, self.size))

    def __iter__(self) -> Iterator[T]:
        index = 0
        while index < self.size:
            yield self.slots[index]
            index = raw.add(index, 1)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and sequences.are_equal(self, other)

    def __contains__(self, wanted: Any) -> bool:
        return sequences.place_in(self, wanted, 0, self.size) >= 0

    __lt__ = sequences.is_less
    __le__ = sequences.is_at_most
    __reversed__ = sequences.backwards
    count = sequences.count
    index = sequences.index

    @returns_new
    def __add__(self, other: Any) -> Any:
        if raw.is_same_type(self, other):
            joined = raw.blank_like(self)
            joined.reserve(self.size + other.size)
            joined.extend(self)
            joined.extend(other)
            return joined
        return [*self, *other]

    @mutates
    def __iadd__(self, other: Iterable[T]) -> List[T]:
        self.extend(other)
        return self

    @returns_new
    def __mul__(self, times: int) -> Any:
        repeated = raw.blank_like(self)
        repeated.reserve(self.size * max(times, 0))
        for _ in range(times if self.size else 0):
            for item in self:
                repeated.append(item)
        return repeated

    __rmul__ = __mul__

    @mutates
    def __imul__(self, times: int) -> Any:
        self.assign_slice(None, None, None, self * times)
        return self

    @raw.inline
    def open_small(self) -> None:
        """Give a new list the room that its first `append` would."""
        self.slots = Array[T](_FIRST_CAPACITY)

    def reserve(self, capacity: int) -> None:
        if capacity > len(self.slots):
            self._grow(capacity)

    @rare
    def _grow(self, capacity: int) -> None:
        if capacity <= _FIRST_CAPACITY and len(self.slots) == 0:
            # Of a constant size, it is cleared without a call.
            self.slots = Array[T](_FIRST_CAPACITY)
            return
        least = _SECOND_CAPACITY if len(self.slots) == _FIRST_CAPACITY else _FIRST_CAPACITY
        slots = Array[T](max(capacity, 2 * len(self.slots), least))
        raw.move_items(slots, 0, self.slots, 0, self.size)
        self.slots = slots

    def _remove_at(self, place: int) -> None:
        self.size = last = raw.add(self.size, -1)
        if place != last:
            raw.move_items(self.slots, place, self.slots, raw.add(place, 1), last - place)
            burn(raw.shift_right(last, 4))

    def _replace(self, start: int, removed: int, added: int) -> None:
        """Turn `removed` items from `start` on into room for `added`."""
        size = self.size - removed + added
        self.reserve(size)
        if start + removed < self.size:
            raw.move_items(self.slots, start + added, self.slots, start + removed, size - start - added)
            burn(raw.shift_right(size, 4))
        self.size = size

    @mutates
    def append(self, item: T) -> None:
        size = self.size
        if not raw.likely(size != len(self.slots)):
            self._grow(0)
        self.slots[size] = item
        self.size = raw.add(size, 1)

    @mutates
    def extend(self, items: Any) -> None:
        if raw.is_same_type(self, items):
            size, more = self.size, items.size
            self.reserve(raw.add(size, more))
            raw.move_items(self.slots, size, items.slots, 0, more)
            burn(raw.shift_right(more, 2))
            self.size = raw.add(size, more)
        elif isinstance(items, List):
            for index in range(items.size):
                self.append(items.slots[index])
        else:
            for item in items:
                self.append(item)

    @mutates
    def insert(self, index: int, item: T) -> None:
        place = positions(self.size, index, None, 1).start
        self._replace(place, 0, 1)
        self.slots[place] = item

    @mutates
    def pop(self, index: int = -1) -> T:
        place = position(index, self.size)
        item = self.slots[place]
        self._remove_at(place)
        return item

    @mutates
    def remove(self, item: Any) -> None:
        self._remove_at(sequences.index(self, item))

    @mutates
    def clear(self) -> None:
        self.size = 0

    @returns_new
    def copy(self) -> Any:
        return self._part(0, self.size)

    def _part(self, start: int, count: int) -> Any:
        taken = raw.blank_like(self)
        if count:
            taken.slots = raw.new_like(self.slots, count)
            raw.fill_items(taken.slots, 0, self.slots, start, count)
            burn(raw.shift_right(count, 2))
            taken.size = count
        return taken

    @mutates
    def reverse(self) -> None:
        slots, last = self.slots, self.size - 1
        for index in range(self.size // 2):
            slots[index], slots[last - index] = slots[last - index], slots[index]

    @returns_new
    def sliced(self, start: int | None, stop: int | None, step: Any) -> Any:
        if step is None:
            return self._part(*span(self.size, start, stop))
        places = positions(self.size, start, stop, step)
        taken = raw.blank_like(self)
        taken.reserve(len(places))
        for place in range(places.start, places.stop, places.step):
            taken.append(self.slots[place])
        return taken

    @mutates
    def assign_slice(self, start: int | None, stop: int | None, step: Any, items: Any) -> None:
        if step is None and raw.is_same_type(self, items):
            source = items.copy() if items is self else items
            first, count = span(self.size, start, stop)
            if count != source.size:
                self._replace(first, count, source.size)
            raw.move_items(self.slots, first, source.slots, 0, source.size)
            burn(raw.shift_right(source.size, 2))
            return
        new = raw.blank_like(self)
        new.extend(items)
        places = positions(self.size, start, stop, step)
        if places.step == 1:
            self._replace(places.start, len(places), new.size)
        elif len(places) != new.size:
            raise ValueError("attempt to assign a sequence to an extended slice of another size")
        for index in range(new.size):
            self.slots[places.start + index * places.step] = new.slots[index]

    @mutates
    def delete_slice(self, start: int | None, stop: int | None, step: Any) -> None:
        if step is None:
            self._replace(*span(self.size, start, stop), 0)
            return
        places = positions(self.size, start, stop, step)
        kept = 0
        for index in range(self.size):
            if index not in places:
                self.slots[kept] = self.slots[index]
                kept += 1
        self.size = kept

    @mutates
    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        if key is None:
            self._sort_by(self, reverse)
        else:
            self._sort_by([key(item) for item in self], reverse)

    @bounded
    def _sort_by(self, keys: Any, reverse: bool) -> None:
        size = self.size
        if len(keys) != size:
            raise ValueError("list modified during sort")
        if size > 1:
            before = self.copy()
            order = sorted_order(keys, reverse)
            if self.size != size:
                raise ValueError("list modified during sort")
            for index in range(size):
                self.slots[index] = before.slots[order[index]]


class Deque(List[T]):
    """Taking from the front moves the rest, which is the faster way at the sizes that games have."""

    stands_for = collections.deque

    maxlen: int | None
    changes: int
    """It goes up with each change that CPython would notice inside a loop."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlen = None
        self.changes = 0

    def _replace(self, start: int, removed: int, added: int) -> None:
        super()._replace(start, removed, added)
        self.changes += 1

    def _remove_at(self, place: int) -> None:
        super()._remove_at(place)
        self.changes += 1

    @mutates
    def clear(self) -> None:
        self._replace(0, self.size, 0)

    @mutates
    def reverse(self) -> None:
        super().reverse()
        self.changes += 1

    def limit_to(self, maxlen: int | None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self.maxlen = maxlen
        self._drop_excess(0)

    def _drop_excess(self, end: int) -> None:
        while self.maxlen is not None and self.size > self.maxlen:
            self.pop(end)

    @mutates
    def append(self, item: T) -> None:
        super().append(item)
        self.changes += 1
        self._drop_excess(0)

    @mutates
    def appendleft(self, item: T) -> None:
        super().insert(0, item)
        self._drop_excess(-1)

    @mutates
    def insert(self, index: int, item: T) -> None:
        if self.size == self.maxlen:
            raise IndexError("deque already at its maximum size")
        super().insert(index, item)

    @returns_new
    def copy(self) -> Any:
        copied = super().copy()
        copied.maxlen = self.maxlen
        return copied

    @mutates
    def popleft(self) -> T:
        return self.pop(0)

    @mutates
    def extend(self, items: Any) -> None:
        super().extend(list(items) if isinstance(items, Deque) else items)

    @mutates
    def extendleft(self, items: Iterable[T]) -> None:
        for item in list(items):
            self.appendleft(item)

    @mutates
    def rotate(self, steps: int = 1) -> None:
        before = self.copy()
        self.changes += 1
        for index in range(self.size):
            self.slots[(index + steps) % self.size] = before.slots[index]
