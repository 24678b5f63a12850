"""`dict`, `defaultdict` and `OrderedDict`."""

from __future__ import annotations

import collections
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

from playtable.compiler.prelude import raw, tags
from playtable.compiler.prelude.raw import Array, Limit, mutates, returns_new, set_view, view
from playtable.compiler.primitives import bounded, burn, rare, shift_right_unsigned

K = TypeVar("K")
V = TypeVar("V")

SMALL = tags.LANES
"""Up to this many entries, one word of tags is the whole index."""
_LARGE = 32
"""The capacity that follows."""

_SPREAD = -7046029254386353131


def bucket_bits(capacity: int) -> int:
    """The logarithm of a dict's number of buckets, or 0 if it has none. A quarter at most are ever taken."""
    return 0 if capacity <= SMALL else (4 * capacity - 1).bit_length()


def _spread(key: Any) -> int:
    return raw.hash_times(key, _SPREAD)


class Dict(Generic[K, V]):
    """Entries stay in the order of insertion. A deleted one is a gap until the arrays are next rebuilt."""

    stands_for: ClassVar[type] = dict

    size: int
    used: int
    stored_keys: Array[K]
    stored_values: Array[V]
    alive: Array[bool]
    tags: int
    """In a small dict, the tag of each entry."""
    shift: int
    """What makes a bucket's number of a spread hash, or 0 in a small dict."""
    buckets: Array[int]
    """In a large dict, half words, searched by open addressing. Each is an entry's place plus 1, or 0."""

    def __init__(self) -> None:
        self.size = 0
        self.used = 0
        self.stored_keys = raw.no_items(Array[K])
        self.stored_values = raw.no_items(Array[V])
        self.alive = raw.no_items(Array[bool])
        self.tags = 0
        self.shift = 0
        self.buckets = raw.no_items(Array[int])

    def _home(self, spread: int) -> int:
        return shift_right_unsigned(spread, self.shift)

    def _after(self, bucket: int) -> int:
        return raw.add(bucket, 1) & shift_right_unsigned(-1, self.shift)

    @raw.inline
    def find(self, key: Any) -> int:
        """The place of a key's entry, or -1."""
        return self._find(key, _spread(key))

    @raw.inline
    @bounded
    def _find(self, key: Any, spread: int) -> int:
        if self.shift == 0:
            lanes = tags.matching(self.tags, spread)
            while lanes:
                if raw.likely(self._is_at(place := tags.first_lane(lanes), key)):
                    return place
                lanes = tags.without_first(lanes)
            return -1
        bucket = self._home(spread)
        while entry := raw.half_at(self.buckets, bucket):
            if self._is_at(place := raw.add(entry, -1), key) and raw.likely(self.alive[place]):
                return place
            bucket = self._after(bucket)
        return -1

    def _is_at(self, place: int, key: Any) -> bool:
        stored = self.stored_keys[place]
        return raw.equal(stored, key) and raw.hash_alike(stored, key)

    @bounded
    def _enter(self, place: int, spread: int) -> None:
        if self.shift == 0:
            self.tags = tags.with_tag(self.tags, place, spread)
            return
        bucket = self._home(spread)
        while raw.half_at(self.buckets, bucket):
            bucket = self._after(bucket)
        raw.set_half(self.buckets, bucket, raw.add(place, 1))

    @bounded
    def _forget_index(self) -> None:
        self.tags = 0
        for word in range(len(self.buckets)):
            self.buckets[word] = 0

    @bounded
    def reindex(self) -> None:
        self._forget_index()
        for place in range(self.used):
            self._enter(place, _spread(self.stored_keys[place]))

    @raw.inline
    def open_small(self) -> None:
        self.stored_keys, self.stored_values = Array[K](SMALL), Array[V](SMALL)
        self.alive = Array[bool](SMALL)

    @raw.inline
    def put_small(self, key: K, value: V, place: int) -> None:
        """After `open_small`, add the entry that has this place, under a key that is known to be missing."""
        self.stored_keys[place], self.stored_values[place], self.alive[place] = key, value, True
        self.size = self.used = raw.add(place, 1)
        self.tags = tags.with_tag(self.tags, place, _spread(key))

    @rare
    def _make_room(self) -> None:
        if raw.likely(self.used == 0):
            self.open_small()
        else:
            self.rebuild(2 * self.size)

    @rare
    @bounded
    def rebuild(self, wanted: int) -> None:
        """Close the gaps, and make room for so many entries."""
        capacity = SMALL if wanted <= SMALL else max(wanted, _LARGE)
        keys, values, alive = Array[K](capacity), Array[V](capacity), Array[bool](capacity)
        kept = 0
        for place in range(self.used):
            if self.alive[place]:
                keys[kept], values[kept], alive[kept] = (
                    self.stored_keys[place],
                    self.stored_values[place],
                    True,
                )
                kept = raw.add(kept, 1)
        self.stored_keys, self.stored_values, self.alive, self.used = keys, values, alive, kept
        self.shift = -bucket_bits(capacity) & 63
        self.buckets = Array[int](1 << bucket_bits(capacity) >> 1)
        self.reindex()
        burn(capacity)

    def add_new(self, key: K, value: V) -> None:
        """Add a key that is known to be missing."""
        self._add(key, value, _spread(key))

    @raw.inline
    def _add(self, key: K, value: V, spread: int) -> None:
        if not raw.likely(self.used != len(self.alive)):
            self._make_room()
        place = self.used
        self.stored_keys[place], self.stored_values[place], self.alive[place] = key, value, True
        self.used = raw.add(place, 1)
        self.size = raw.add(self.size, 1)
        self._enter(place, spread)

    def _take(self, place: int) -> V:
        if place < 0:
            raise KeyError("the key is missing")
        self.alive[place] = False
        if self.shift == 0:
            self.tags = tags.without_lane(self.tags, place)
        self.size -= 1
        return self.stored_values[place]

    @bounded
    def _places(self) -> Iterator[int]:
        size, used = self.size, self.used
        burn(used)
        for place in range(used):
            if self.alive[place]:
                yield place
                if self.size != size or self.used != used:
                    raise Limit(RuntimeError, "dictionary changed size during iteration")

    def __len__(self) -> int:
        return self.size

    def __contains__(self, key: Any) -> bool:
        return self.find(key) >= 0

    def __getitem__(self, key: Any) -> V:
        place = self.find(key)
        if place < 0:
            raise KeyError("the key is missing")
        return self.stored_values[place]

    @mutates
    def __setitem__(self, key: K, value: V) -> None:
        spread = _spread(key)
        place = self._find(key, spread)
        if place < 0:
            self._add(key, value, spread)
        else:
            self.stored_values[place] = value

    @mutates
    def __delitem__(self, key: Any) -> None:
        self._take(self.find(key))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dict) or self.size != other.size:
            return False
        return all(key in other and raw.equal(other[key], value) for key, value in self.items())

    def __iter__(self) -> Iterator[K]:
        for place in self._places():
            yield self.stored_keys[place]

    def __reversed__(self) -> Any:
        return reversed(list(self))

    @set_view
    def keys(self) -> Iterator[K]:
        yield from self

    @view
    def values(self) -> Iterator[V]:
        for place in self._places():
            yield self.stored_values[place]

    @set_view
    def items(self) -> Iterator[tuple[K, V]]:
        for place in self._places():
            yield self.stored_keys[place], self.stored_values[place]

    def get(self, key: Any, default: Any = None) -> Any:
        place = self.find(key)
        return default if place < 0 else self.stored_values[place]

    @mutates
    def setdefault(self, key: K, default: V) -> V:
        place = self.find(key)
        if place >= 0:
            return self.stored_values[place]
        self.add_new(key, default)
        return default

    @mutates
    def pop(self, key: Any, *default: Any) -> Any:
        place = self.find(key)
        return default[0] if len(default) > 0 and place < 0 else self._take(place)

    @mutates
    def popitem(self) -> tuple[K, V]:
        place = self.used - 1
        while place >= 0 and not self.alive[place]:
            place -= 1
        value = self._take(place)
        return self.stored_keys[place], value

    @mutates
    def update(self, other: Any) -> None:
        for key, value in pairs_of(other):
            self[key] = value

    @mutates
    def clear(self) -> None:
        burn(len(self.buckets))
        self.size = self.used = 0
        self._forget_index()

    @returns_new
    def copy(self) -> Any:
        copied = raw.blank_like(self)
        if self.size:
            copied.size, copied.used, copied.tags = self.size, self.used, self.tags
            copied.stored_keys = _copy_of(self.stored_keys)
            copied.stored_values = _copy_of(self.stored_values)
            copied.alive = _copy_of(self.alive)
            if self.shift:
                copied.shift, copied.buckets = self.shift, _copy_of(self.buckets)
            burn(self.used)
        return copied

    @returns_new
    def __or__(self, other: Any) -> Any:
        return {**self, **other}

    @mutates
    def __ior__(self, other: Any) -> Any:
        self.update(other)
        return self


def _copy_of(items: Any) -> Any:
    copied = raw.new_like(items, len(items))
    raw.fill_items(copied, 0, items, 0, len(items))
    return copied


def pairs_of(source: Any) -> Iterator[Any]:
    if isinstance(source, Dict):
        yield from source.items()
    else:
        yield from source


@returns_new
def fromkeys(keys: Any, value: Any = None) -> Any:
    return {key: value for key in keys}  # noqa: C420


class DefaultDict(Dict[K, V]):
    stands_for = collections.defaultdict

    factory: Callable[[], V]

    @mutates
    def __getitem__(self, key: K) -> V:
        place = self.find(key)
        return self.stored_values[place] if place >= 0 else self.setdefault(key, self.factory())

    @returns_new
    def copy(self) -> Any:
        copied = super().copy()
        copied.factory = self.factory
        return copied


class OrderedDict(Dict[K, V]):
    stands_for = collections.OrderedDict

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and not (isinstance(other, OrderedDict) and list(self) != list(other))

    @mutates
    def popitem(self, last: bool = True) -> tuple[K, V]:
        if last or not self.size:
            return super().popitem()
        key = next(iter(self))
        return key, self.pop(key)

    @mutates
    def move_to_end(self, key: K, last: bool = True) -> None:
        self[key] = self.pop(key)
        for other in [] if last else list(self)[:-1]:
            self[other] = self.pop(other)


def member_with(by_value: Any, value: Any) -> Any:
    if value not in by_value:
        raise ValueError("no member of the enum has that value")
    return by_value[value]


@returns_new
def with_factory(empty: Any, factory: Any) -> Any:
    empty.factory = factory
    return empty


@returns_new
def copy_with_parts(whole: Any) -> Any:
    """A list or dict with a copy of each container in it. One that is there twice is copied once."""
    copied = whole.copy()
    keys = list(whole if isinstance(whole, Dict) else range(len(whole)))
    for place, key in enumerate(keys):
        first = next(at for at in range(place + 1) if whole[keys[at]] is whole[key])
        copied[key] = whole[key].copy() if first == place else copied[keys[first]]
    return copied
