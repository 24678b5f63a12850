"""Rates and means, each with its 95 % confidence interval."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import Any, Final, NamedTuple

CONFIDENCE: Final = 0.95
_Z: Final = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_STUDENT: Final = (12.7062, 4.3027, 3.1824, 2.7764, 2.5706)
"""Student's t for 1 to 5 degrees of freedom, where the series in `_student` is too rough."""


@dataclass(frozen=True)
class Estimate:
    """A figure and its interval. A mean of one observation has no interval."""

    value: float
    low: float | None
    high: float | None


def low_of(estimate: Estimate | None) -> float:
    """Return an interval's low end, which is minus infinity if there is no interval."""
    return -math.inf if estimate is None or estimate.low is None else estimate.low


def high_of(estimate: Estimate | None) -> float:
    """Return an interval's high end, which is infinity if there is no interval."""
    return math.inf if estimate is None or estimate.high is None else estimate.high


def z_for(risk: float, comparisons: int = 1) -> float:
    """How many standard errors keep the chance of any false alarm among these comparisons below `risk`."""
    return -NormalDist().inv_cdf(risk / max(comparisons, 1) / 2)


def widened(estimate: Estimate, z: float) -> Estimate:
    """Return an estimate whose interval reaches this many standard errors, in place of the usual."""
    low, high = (
        None if end is None else estimate.value + (end - estimate.value) * z / _Z
        for end in (estimate.low, estimate.high)
    )
    return Estimate(estimate.value, low, high)


def rate(hits: float, trials: float, z: float = _Z) -> Estimate | None:
    """A share with its Wilson score interval, which stays honest near 0 and 1."""
    if trials == 0:
        return None
    centre = (hits + z**2 / 2) / (trials + z**2)
    reach = z * math.sqrt(hits * (trials - hits) / trials + z**2 / 4) / (trials + z**2)
    return Estimate(hits / trials, centre - reach if hits else 0.0, centre + reach if hits < trials else 1.0)


class Ratio(NamedTuple):
    """Hits among trials that come in games, within which they need not be independent."""

    games: int
    hits: int
    trials: int
    hit_squares: int
    trial_squares: int
    products: int
    """This and the squares are of each game's own counts."""

    def _variance(self) -> Fraction:
        ratio = Fraction(self.hits, self.trials)
        spread = self.hit_squares - 2 * ratio * self.products + ratio**2 * self.trial_squares
        return spread * self.games / (self.games - 1) / self.trials**2

    def rate(self, z: float = _Z) -> Estimate | None:
        """Wilson's interval, for as many independent trials as the games are worth."""
        if self.trials == 0:
            return None
        value, worth = self.hits / self.trials, float(self.games)
        if self.games > 1 and 0 < value < 1:
            variance = self._variance()
            worth = min(self.trials, value * (1 - value) / variance) if variance else self.trials
            # The variance is itself uncertain when games are few.
            worth *= (_Z / _student(self.games - 1)) ** 2
        found = rate(value * worth, worth, z)
        return found and Estimate(value, found.low, found.high)

    def mean(self) -> Estimate | None:
        """For hits that may outnumber their trials."""
        if self.trials == 0:
            return None
        value = self.hits / self.trials
        if self.games == 1:
            return Estimate(value, None, None)
        reach = _student(self.games - 1) * math.sqrt(self._variance())
        return Estimate(value, max(0.0, value - reach), value + reach)


@dataclass(frozen=True)
class Moments:
    """Exact sums over observations, so that the order of adding them cannot change a digit."""

    count: int = 0
    total: Fraction = Fraction(0)
    squares: Fraction = Fraction(0)
    least: float = math.inf
    most: float = -math.inf

    @classmethod
    def of(cls, values: Sequence[float], counts: Sequence[int]) -> Moments:
        """The moments of finite `values`, each observed as often as its entry in `counts` says."""
        if not values:
            return cls()
        exact = [int(value) if value == int(value) else Fraction(value) for value in values]
        total = sum(value * count for value, count in zip(exact, counts, strict=True))
        squares = sum(value * value * count for value, count in zip(exact, counts, strict=True))
        return cls(sum(counts), Fraction(total), Fraction(squares), min(values), max(values))

    def __add__(self, other: Moments) -> Moments:
        return Moments(
            self.count + other.count,
            self.total + other.total,
            self.squares + other.squares,
            min(self.least, other.least),
            max(self.most, other.most),
        )

    def as_json(self) -> list[Any]:
        ends = [self.least, self.most] if self.count else []
        return [self.count, str(self.total), str(self.squares), *ends]

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Moments:
        count, total, squares, *ends = data
        return cls(int(count), Fraction(total), Fraction(squares), *map(float, ends))

    def mean(self) -> Estimate | None:
        """The mean with its Student's t interval."""
        if self.count == 0:
            return None
        mean = float(self.total / self.count)
        if self.count == 1:
            return Estimate(mean, None, None)
        reach = _student(self.count - 1) * math.sqrt(self.variance() / self.count)
        return Estimate(mean, mean - reach, mean + reach)

    def count_mean(self) -> Estimate | None:
        """The same for observations that are never negative, with the interval cut at zero."""
        mean = self.mean()
        return mean and Estimate(mean.value, None if mean.low is None else max(0.0, mean.low), mean.high)

    def variance(self) -> Fraction:
        """Return the sample variance, or 0 for fewer than two observations."""
        if self.count < 2:
            return Fraction(0)
        return max(Fraction(0), (self.squares - self.total**2 / self.count) / (self.count - 1))

    def share(self, z: float = _Z) -> Estimate | None:
        """The mean of observations from 0 to 1, by Agresti and Coull: as if with a few more at each end."""
        if self.count == 0:
            return None
        count = self.count + z**2
        centre = (self.total + z**2 / 2) / count
        reach = z * math.sqrt(((self.squares + z**2 / 2) / count - centre**2) / count)
        return Estimate(float(self.total / self.count), max(0.0, centre - reach), min(1.0, centre + reach))


def _student(freedom: int) -> float:
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    # The Cornish-Fisher expansion of t about the normal quantile.
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return _Z + sum(term / freedom**power for power, term in enumerate(terms, 1))
