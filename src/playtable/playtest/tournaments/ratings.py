"""Elo ratings from the rounds of a tournament, with intervals from a Bayesian bootstrap.

Whole rounds are reweighted (Rubin, 1981), since the games of one share a seed. Each pair also has half
a round won and half a round lost (Jeffreys' prior), which keeps a clean sweep's rating finite and unsure.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playtable.playtest.statistics.estimates import CONFIDENCE, Estimate

Floats: TypeAlias = NDArray[np.float64]

_ELO: Final = 400 / math.log(10)
_PRIOR: Final = 0.5
_DRAWS: Final = 4_000
_WAYS_AT_ONCE: Final = 256
_MOST_STEPS: Final = 200
_LONGEST_STEP: Final = 1.0
_PRECISION: Final = 1e-6


class Ratings:
    """The Elo ratings of a tournament's bots.

    Row 0 of each array is the estimate itself, and each other row a draw from the posterior.
    """

    def __init__(self, pairs: Sequence[tuple[int, int]], rounds: Mapping[tuple[Fraction, ...], int]) -> None:
        """`rounds` counts the ways that rounds went. A way has, for each pair, the first one's score."""
        self._pairs = list(pairs)
        ways = sorted(rounds)
        scores, counts = np.array(ways, np.float64), np.array([rounds[way] for way in ways], np.float64)
        self._observed = counts @ scores / counts.sum()
        rng = np.random.default_rng(0)
        won, lost = (_weights(np.full(len(pairs), _PRIOR), rng) for _ in range(2))
        for start in range(0, len(ways), _WAYS_AT_ONCE):
            part = slice(start, start + _WAYS_AT_ONCE)
            weights = _weights(counts[part], rng)
            won, lost = won + weights @ scores[part], lost + weights @ (1 - scores[part])
        self._shares = won / (won + lost)
        self._elo = _ELO * _strengths(pairs, won, lost)

    def of(self, entrant: int) -> Estimate:
        """Return a bot's rating. The ratings have a mean of 0."""
        return _summed_up(self._elo[:, entrant], 1)

    def lead(self, entrant: int, other: int) -> Estimate:
        return _summed_up(self._elo[:, entrant] - self._elo[:, other], 1)

    def score(self, entrant: int, opponents: Sequence[int]) -> Estimate:
        """The share of the points that it took from these."""
        places = [self._pairs.index((min(entrant, other), max(entrant, other))) for other in opponents]
        is_first = np.array(opponents) > entrant
        shares = np.vstack([self._observed, self._shares[1:]])[:, places]
        found = _summed_up(np.where(is_first, shares, 1 - shares).mean(axis=1), 4)
        assert found.low is not None and found.high is not None
        return Estimate(found.value, min(found.low, found.value), max(found.high, found.value))


def _weights(counts: Floats, rng: np.random.Generator) -> Floats:
    return np.vstack([counts, rng.gamma(counts, size=(_DRAWS, len(counts)))])


def _summed_up(values: Floats, places: int) -> Estimate:
    low, high = np.quantile(values[1:], [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return Estimate(*(round(float(value), places) + 0.0 for value in (values[0], low, high)))


def _strengths(pairs: Sequence[tuple[int, int]], won: Floats, lost: Floats) -> Floats:
    """The Bradley-Terry model's most likely log-odds for each row, by Newton's method."""
    count = max(map(max, pairs)) + 1
    first, second = np.array(pairs).T
    sides = np.eye(count)[first] - np.eye(count)[second]
    strengths = np.zeros((len(won), count))
    for _ in range(_MOST_STEPS):
        expected = 1 / (1 + np.exp(-strengths @ sides.T))
        slope = (won - (won + lost) * expected) @ sides
        bend = (won + lost) * expected * (1 - expected)
        curvature = np.zeros((len(won), count, count))
        curvature[:, first, second] = curvature[:, second, first] = -bend
        curvature[:, range(count), range(count)] = bend @ np.abs(sides)
        # Only differences matter. Adding 1 throughout pins the mean at 0.
        step = np.linalg.solve(curvature + 1, slope[..., None])[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        strengths += step / np.maximum(1, longest / _LONGEST_STEP)
        if longest.max() < _PRECISION:
            break
    return strengths
