"""Reading a distribution from counts of values."""

from __future__ import annotations

import bisect
import collections
import itertools
import math
from collections.abc import Mapping
from typing import Final

from playtable.playtest.balance.figures import Distribution, Share
from playtable.playtest.statistics.estimates import CONFIDENCE, Estimate, rate, z_for
from playtable.playtest.statistics.measures import Row

_MOST_BINS: Final = 20


def distribution_of(rows: Mapping[str, Row], mean: Estimate | None) -> Distribution | None:
    """Return a histogram from counts by value, or None if there are none."""
    counts = sorted((float(value), count) for value, (count,) in rows.items())
    if not counts:
        return None
    games, least, most = sum(count for _, count in counts), counts[0][0], counts[-1][0]
    is_whole = all(value.is_integer() for value, _ in counts)
    width = _bin_width(most - least, is_whole)
    bins = collections.Counter[int]()
    for value, count in counts:
        bins[math.floor(round(value / width, 9))] += count
    shares = [
        Share(_bin_name(place * width, width, is_whole), bins[place], rate(bins[place], games))
        for place in range(min(bins), max(bins) + 1)
    ]
    return Distribution(games, mean, _median(counts, games), tuple(shares))


def _bin_width(spread: float, is_whole: bool) -> float:
    """Return a round width for the bins. It is never 5, which would zigzag where turns alternate."""
    least = max(spread / (_MOST_BINS - 1), 1.0 if is_whole else 0.0) or 1.0
    unit = 10.0 ** math.floor(math.log10(least))
    steps = (1, 2, 4, 10) if unit == 1 else (1, 2, 5, 10)
    return next(step * unit for step in steps if step * unit >= least)


def _bin_name(low: float, width: float, is_whole: bool) -> str:
    if is_whole and width == 1:
        return f"{low:g}"
    return f"{low:g} to {low + width - 1:g}" if is_whole else f"{low:g} to under {low + width:g}"


def _median(counts: list[tuple[float, int]], games: int) -> Estimate:
    """Return the median. Its interval is a pair of order statistics, which assumes no shape."""
    ends = list(itertools.accumulate(count for _, count in counts))

    def nth(place: int) -> float:
        return counts[bisect.bisect_left(ends, place)][0]

    middle = (nth((games + 1) // 2) + nth(games // 2 + 1)) / 2
    low = math.floor((games + 1 - z_for(1 - CONFIDENCE) * math.sqrt(games)) / 2)
    return Estimate(middle, nth(low), nth(games + 1 - low)) if low >= 1 else Estimate(middle, None, None)
