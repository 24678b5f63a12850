"""The names and shapes of the sums that measuring writes and the report reads."""

from __future__ import annotations

import functools
import json
import math
from fractions import Fraction
from typing import Final

from playtable.playtest.statistics.estimates import Moments
from playtable.playtest.statistics.measures import Row
from playtable.playtest.statistics.tally import LARGEST_SCORE

UNIT: Final = 1 << 20
"""A fraction is summed as a whole number of these parts."""
STAGES: Final = 10
"""Leads are looked at after each tenth of a game's actions."""
CHOICE_BINS: Final = (1, 2, 3, 4, 5, 7, 10, 15, 25, 50, 100)
"""The least count of actions in each class of decision."""

_EXACT_BELOW: Final = 2_000


@functools.lru_cache(maxsize=4096)
def table(*parts: str | int) -> str:
    """One name from several, which may hold any text."""
    return json.dumps(parts)


def is_figure(value: float) -> bool:
    """Return whether a value is finite, and small enough to be summed."""
    return abs(value) <= LARGEST_SCORE


def observation(value: float) -> Row:
    """A count, a sum and a sum of squares."""
    parts = round(value * UNIT)
    return 1, parts, parts * parts


def moments_of(row: Row | None) -> Moments:
    """Return the moments that a row of summed `observation`s holds."""
    if row is None:
        return Moments()
    return Moments(row[0], Fraction(row[1], UNIT), Fraction(row[2], UNIT * UNIT))


def bucket(value: float) -> str:
    """A histogram's row: the number itself if it is small and whole, or else its first three digits."""
    if abs(value) < _EXACT_BELOW and value == math.floor(value):
        return str(int(value))
    return f"{value:.3g}"
