"""Eight one-byte tags in a word, which a dict searches all at once, as a Swiss table does.

A tag is the top seven bits of a key's spread hash, under a set bit. A free lane is 0.
"""

from __future__ import annotations

from playtable.compiler.prelude import raw
from playtable.compiler.primitives import shift_right_unsigned, wrap, wrapping_multiply

LANES = 8
_LOW_BITS = 0x0101010101010101
_HIGH_BITS = wrap(0x8080808080808080)


def tag_of(spread: int) -> int:
    return shift_right_unsigned(spread, 57) | 0x80


def matching(tags: int, spread: int) -> int:
    """A bit in each lane that has this hash's tag, and seldom in another that is taken."""
    differences = tags ^ wrapping_multiply(tag_of(spread), _LOW_BITS)
    return raw.add(differences, -_LOW_BITS) & ~differences & _HIGH_BITS


def first_lane(lanes: int) -> int:
    return raw.shift_right(raw.trailing_zeros(lanes), 3)


def without_first(lanes: int) -> int:
    return lanes & raw.add(lanes, -1)


def without_lane(tags: int, lane: int) -> int:
    return tags & ~raw.shift_left(0xFF, raw.shift_left(lane, 3))


def with_tag(tags: int, lane: int, spread: int) -> int:
    return tags | raw.shift_left(tag_of(spread), raw.shift_left(lane, 3))
