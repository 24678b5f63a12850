"""The scale on which a search weighs stakes or a shared score. The compiler takes this whole."""

from __future__ import annotations

import math
from typing import Final

_MOST_DEVIATIONS: Final = 1_000.0
"""Keeps an infinite score finite, and a packed node's mean square within 64 bits."""


class PayoffScale:
    """Standardises each seat's payoffs by the mean and standard deviation of a few pilot games.

    The map is linear and stays fixed through a search, so the best mean value is the best expected payoff.
    """

    def __init__(self) -> None:
        self.games = 0
        self.means: list[float] = []
        self.squares = 0.0
        """The sum of squared deviations from the means, over all seats."""
        self.deviation = 0.0

    def clear(self, seats: int) -> None:
        self.games, self.squares, self.deviation = 0, 0.0, 0.0
        self.means.clear()
        for _ in range(seats):
            self.means.append(0.0)

    def observe(self, payoffs: list[float]) -> None:
        """Count a pilot game, by Welford's method."""
        for payoff in payoffs:
            if not abs(payoff) < 1e100:
                return
        self.games += 1
        for seat, payoff in enumerate(payoffs):
            step = payoff - self.means[seat]
            self.means[seat] += step / self.games
            self.squares += step * (payoff - self.means[seat])
        self.deviation = math.sqrt(self.squares / (self.games * len(payoffs)))

    def standardised(self, seat: int, payoff: float) -> float:
        """Return how many standard deviations a payoff lies above that seat's mean."""
        gain = payoff - self.means[seat]
        if gain == 0 or math.isnan(gain):
            return 0.0
        if math.isinf(gain):
            return math.copysign(_MOST_DEVIATIONS, gain)
        if self.deviation == 0:
            # All values so far were 0 on any scale, so the first that differs may set it.
            self.deviation = abs(gain)
        return max(-_MOST_DEVIATIONS, min(_MOST_DEVIATIONS, gain / self.deviation))
