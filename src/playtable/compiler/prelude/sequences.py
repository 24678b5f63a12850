"""What lists and tuples have in common."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from playtable.compiler.prelude import raw
from playtable.compiler.prelude.ranges import positions, span
from playtable.compiler.primitives import bounded, burn, wrapping_add, wrapping_multiply

_SHORT = 8
MIX = 2_047_811_827
"""Found by search: with a dict's spreading, the points of a small area or box get buckets of their own."""


def contains(items: Any, wanted: Any) -> bool:
    return any(raw.equal(item, wanted) for item in items)


def count(items: Any, wanted: Any) -> int:
    found = 0
    for item in items:
        found = raw.add(found, raw.equal(item, wanted))
    return found


@bounded
def place_in(items: Any, wanted: Any, start: int, stop: int) -> int:
    """The first place from `start` and before `stop` that holds an item, or -1."""
    burn(stop)
    for place in range(max(start, raw.first_candidate(items, wanted)), stop):
        if raw.equal(items[place], wanted):
            return place
    return -1


def index(items: Any, wanted: Any, start: int = 0, stop: int | None = None) -> int:
    first, count = span(len(items), start, stop)
    place = place_in(items, wanted, first, raw.add(first, count))
    if place < 0:
        raise ValueError("the item is not in the sequence")
    return place


def first_difference(first: Any, second: Any) -> int:
    """Where two sequences part, or -1 if one begins with the other."""
    for place in range(min(len(first), len(second))):
        if not raw.equal(first[place], second[place]):
            return place
    return -1


def are_equal(first: Any, second: Any) -> bool:
    return len(first) == len(second) and first_difference(first, second) < 0


def is_less(first: Any, second: Any) -> bool:
    place = first_difference(first, second)
    return len(first) < len(second) if place < 0 else bool(first[place] < second[place])


def is_at_most(first: Any, second: Any) -> bool:
    place = first_difference(first, second)
    return len(first) <= len(second) if place < 0 else bool(first[place] < second[place])


def backwards(items: Any) -> Iterator[Any]:
    place = len(items) - 1
    while 0 <= place < len(items):
        yield items[place]
        place = raw.add(place, -1)


def mix_hash(so_far: int, more: int) -> int:
    return wrapping_add(wrapping_multiply(so_far, MIX), more)


def hash_all(items: Any) -> int:
    so_far = 0
    for item in items:
        so_far = mix_hash(so_far, hash(item))
    return so_far


@bounded
def _copy_into(newest: Any, at: int, source: Any, start: int, count: int) -> None:
    """A short tuple may have just been written item by item, and a wider load would wait for that."""
    if count > _SHORT:
        raw.fill_items(newest, at, source, start, count)
        burn(raw.shift_right(count, 2))
    else:
        for place in range(count):
            raw.copy_item(newest, raw.add(at, place), source, raw.add(start, place))


def slice_tuple(items: Any, start: int | None, stop: int | None, step: Any) -> Any:
    if step is None and raw.is_same_type(items, items):
        first, count = span(len(items), start, stop)
        taken = raw.new_like(items, count)
        _copy_into(taken, 0, items, first, count)
        return taken
    return tuple(items[place] for place in _as_range(len(items), start, stop, step))


def _as_range(length: int, start: int | None, stop: int | None, step: int | None) -> range:
    places = positions(length, start, stop, step)
    return range(places.start, places.stop, places.step)


def add_tuples(first: Any, second: Any) -> Any:
    if raw.is_same_type(first, second):
        joined = raw.new_like(first, raw.add(len(first), len(second)))
        _copy_into(joined, 0, first, 0, len(first))
        _copy_into(joined, len(first), second, 0, len(second))
        return joined
    return tuple([*first, *second])  # noqa: C409


def repeat_tuple(items: Any, times: int) -> Any:
    return tuple(item for _ in range(times) for item in items)
