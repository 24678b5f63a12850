"""Stable sorting: by rank where the keys are small numbers, and otherwise by merging."""

from __future__ import annotations

from typing import Any

from playtable.compiler.memory_map import SORT_KEYS, SORT_RANKS
from playtable.compiler.prelude import raw
from playtable.compiler.prelude.raw import MOST_RANKED, Array
from playtable.compiler.primitives import bounded, burn, wrapping_multiply

_RUN = 8
"""Runs of this length are sorted by insertion before they are merged."""
_KEY_BITS = 22
"""What is left of a ranked number once it holds the key's place too."""
_PLACE_BITS = 8


@bounded
def sorted_order(keys: Any, reverse: bool) -> Array[int]:
    """The indexes of a list of at least two keys, in stable sorted order."""
    size = keys.size
    if raw.is_of_ints(keys) and size <= MOST_RANKED:
        beyond, flip = 0, -1 if reverse else 0
        for place in range(size):
            key, excess = _packed(keys.slots[place])
            beyond |= excess
            raw.note4(SORT_KEYS, place, raw.shift_left(key ^ flip, _PLACE_BITS) | place)
        if beyond == 0:
            raw.rank_notes(SORT_KEYS, size, SORT_RANKS)
            order = Array[int](size)
            for place in range(size):
                order[raw.noted4(SORT_RANKS, place)] = place
            burn(size)
            return order
    return _merged_order(keys, reverse)


def _packed(key: Any) -> tuple[int, int]:
    """A number that sorts as an int or a tuple of ints does, and another that is 0 unless it is too large."""
    parts = key if isinstance(key, tuple) else (key,)
    bits = _KEY_BITS // len(parts)
    packed = excess = 0
    for part in parts:
        raised = raw.add(part, 1 << bits - 1)
        excess |= raw.shift_right(raised, bits)
        packed = raw.add(wrapping_multiply(packed, 1 << bits), raised)
    return packed, excess


def _merged_order(keys: Any, reverse: bool) -> Array[int]:
    def precedes(first: int, second: int) -> bool:
        return bool(keys[second if reverse else first] < keys[first if reverse else second])

    size = len(keys)
    order = Array[int](size)
    for index in range(size):
        place = index
        while place % _RUN and precedes(index, order[place - 1]):
            order[place] = order[place - 1]
            place -= 1
        order[place] = index
    width = _RUN
    while width < size:
        merged = Array[int](size)
        for start in range(0, size, 2 * width):
            middle, end = min(start + width, size), min(start + 2 * width, size)
            left, right = start, middle
            for place in range(start, end):
                if left == middle or (right < end and precedes(order[right], order[left])):
                    merged[place] = order[right]
                    right += 1
                else:
                    merged[place] = order[left]
                    left += 1
        order = merged
        width *= 2
    return order
