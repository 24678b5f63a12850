"""The compiled form of `primitives.note`, which keeps its numbers outside any list."""

from __future__ import annotations

from typing import Any

from playtable.compiler import memory_map
from playtable.compiler.prelude import raw
from playtable.compiler.prelude.raw import MOST_RANKED, Limit
from playtable.compiler.primitives import bounded

_BLOCK = 32
"""Up to so many notes, ranking them is about as quick as finding that they are in order."""


def _noted(place: int, limit: int) -> int:
    return raw.noted2(memory_map.NOTES, place) if limit < 2**15 else raw.noted4(memory_map.NOTES, place)


@raw.mutates
@bounded
def keep_notes(numbers: Any, count: int, limit: int) -> None:
    if count > memory_map.MOST_NOTES:
        raise Limit(MemoryError, "there are too many actions")
    start = numbers.size
    numbers.reserve(raw.add(start, count))
    slots = numbers.slots
    for place in range(count):
        slots[raw.add(start, place)] = _noted(place, limit)
    numbers.size = raw.add(start, count)


@bounded
def _are_rising(count: int, limit: int) -> bool:
    for place in range(1, count):  # noqa: SIM110
        if _noted(place, limit) <= _noted(raw.add(place, -1), limit):
            return False
    return True


def nth_note(numbers: Any, count: int, limit: int, n: int) -> int:
    if not raw.is_below(n, count) or count > memory_map.MOST_NOTES:
        return -1
    if count == 1:
        return _noted(0, limit)
    if raw.likely(count <= _BLOCK) and limit < 2**15:
        return raw.note_of_rank(memory_map.NOTES, count, n)
    if count > _BLOCK and _are_rising(count, limit):
        return _noted(n, limit)
    if count > MOST_RANKED:
        return -1
    if limit < 2**15:
        place = raw.place_of_rank2(memory_map.NOTES, count, n)
    else:
        place = raw.place_of_rank4(memory_map.NOTES, count, n)
    return -1 if place < 0 else _noted(place, limit)
