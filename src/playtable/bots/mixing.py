"""Mixed strategies for a round of sealed choices. The compiler takes this whole.

UCT's visits need not approach an equilibrium where seats choose unseen by each other (Shafiei, Sturtevant
and Schaeffer, 2009). So the search notes what each combination of choices led to. From that comes a matrix
game for each pair of seats, which is solved by regret matching+ (Tammelin, 2014).
"""

from __future__ import annotations

import math
from typing import Final, TypeVar

from playtable.bots.tree import SEAT_BITS, Node

T = TypeVar("T")

_MOST_CHOICES: Final = 128
"""Of all seats together. A round with more is too thinly searched to be solved."""
_MOST_NOTED: Final = 1 << 18
_FEWEST_REPEATS: Final = 4
_SURE_DEVIATIONS: Final = 4.0
_LEAST_SHARE: Final = 0.03
"""A choice that gets less than this part of the likeliest one's probability is left over from solving."""
_MOST_ROUNDS: Final = 1_000
_END: Final = -1


class SealedRound:
    """The choices that seats have made unseen by each other at the root of a search, and their values."""

    def __init__(self) -> None:
        self.is_open = False
        """Whether the search has met such a round."""
        self.keys: list[int] = []
        """For each choice, the key of its node."""
        self.noted: list[int] = []
        """Each iteration's choices, as places in `keys`, and then `_END`."""
        self.values: list[float] = []
        """Beside each, the value to the seat that made it."""
        self.means: list[float] = []
        self.effects: list[float] = []
        """For each pair of choices, what the second adds to the mean of the first."""
        # Compiled, nothing is ever freed, so the solver's lists are used again.
        self.counts: list[int] = []
        self.own: list[int] = []
        self.gains: list[float] = []
        self.regrets: list[float] = []
        self.shares: list[float] = []
        self.average: list[float] = []

    def clear(self) -> None:
        self.is_open = False
        self.keys.clear()
        self.noted.clear()
        self.values.clear()

    def note(self, path: list[Node], count: int, values: list[float]) -> None:
        """Note an iteration whose first `count` actions were made unseen by each other."""
        if len(self.keys) > _MOST_CHOICES:
            return
        if len(self.noted) >= _MOST_NOTED:
            # The later iterations know more of what follows the round.
            self.noted.clear()
            self.values.clear()
        seats = 0
        for place in range(count):
            node = path[place]
            if seats >> node.seat & 1:
                break
            seats |= 1 << node.seat
            if node.key not in self.keys:
                self.keys.append(node.key)
            self.noted.append(self.keys.index(node.key))
            self.values.append(values[node.seat])
        self.noted.append(_END)
        self.values.append(0.0)

    def draw(self, seat: int, fraction: float) -> int:
        """Return an action from a seat's mixed strategy, or -1 if the others' choices seem not to matter."""
        if not 0 < len(self.keys) <= _MOST_CHOICES or not self._estimate():
            return -1
        self._solve(min(_MOST_ROUNDS, len(self.noted) // 4 + 1))
        average, most = self.average, 0.0
        for choice in range(len(average)):
            average[choice] *= int(self._seat_of(choice) == seat)
            most = max(most, average[choice])
        mark = 0.0
        for choice in range(len(average)):
            average[choice] *= int(average[choice] >= _LEAST_SHARE * most)
            mark += fraction * average[choice]
        for choice in range(len(average)):
            mark -= average[choice]
            if mark < 0:
                return self.keys[choice] >> SEAT_BITS
        return -1

    def _seat_of(self, choice: int) -> int:
        return self.keys[choice] % (1 << SEAT_BITS)

    def _estimate(self) -> bool:
        """Fill `means` and `effects`, and say whether the effects stand out from the noise.

        It is an analysis of variance, by which each pair's mean is shrunk toward that of its first choice.
        """
        size, noted, values = len(self.keys), self.noted, self.values
        means, effects, counts = self.means, self.effects, self.counts
        _fill(means, size, 0.0)
        _fill(effects, size * size, 0.0)
        _fill(counts, size * size, 0)
        for place, choice in enumerate(noted):
            if choice != _END:
                counts[choice * size + choice] += 1
                means[choice] += (values[place] - means[choice]) / counts[choice * size + choice]
        start, pairs, squares = 0, 0, 0.0
        for end, mark in enumerate(noted):
            for own in range(start, end if mark == _END else start):
                for other in range(start, end):
                    if other != own:
                        cell, gain = noted[own] * size + noted[other], values[own] - means[noted[own]]
                        counts[cell] += 1
                        effects[cell] += gain
                        pairs, squares = pairs + 1, squares + gain * gain
            start = end + 1 if mark == _END else start
        cells, explained = 0, 0.0
        for cell, count in enumerate(counts):
            if count > 0 and cell % (size + 1) != 0:
                cells, explained = cells + 1, explained + effects[cell] * effects[cell] / count
        if pairs - cells < _FEWEST_REPEATS:
            return False
        noise = max(0.0, squares - explained) / (pairs - cells)
        if explained <= 1e-9 + noise * (cells + _SURE_DEVIATIONS * math.sqrt(2 * cells)):
            return False
        signal = (explained - noise * cells) / pairs
        for cell, count in enumerate(counts):
            effects[cell] /= max(1.0, count + noise / signal)
        for choice in range(size):
            # A choice that was seldom tried may only have been lucky.
            means[choice] -= math.sqrt(noise / max(1, counts[choice * size + choice]))
        return True

    def _solve(self, rounds: int) -> None:
        """Leave in `average` weights by which each seat's choices are in proportion to an equilibrium's."""
        size = len(self.keys)
        _fill(self.regrets, size, 0.0)
        _fill(self.average, size, 0.0)
        _fill(self.shares, size, 0.0)
        _fill(self.gains, size, 0.0)
        gains, last_seat = self.gains, 0
        for choice in range(size):
            last_seat = max(last_seat, self._seat_of(choice))
        for seat in range(last_seat + 1):
            self._match_regrets(self._choices_of(seat))
        for weight in range(1, rounds + 1):
            for seat in range(last_seat + 1):
                own, expected = self._choices_of(seat), 0.0
                for choice in own:
                    gain = self.means[choice]
                    for other in range(size):
                        gain += self.shares[other] * self.effects[choice * size + other]
                    gains[choice] = gain
                    expected += self.shares[choice] * gain
                for choice in own:
                    self.regrets[choice] = max(0.0, self.regrets[choice] + gains[choice] - expected)
                self._match_regrets(own)
                for choice in own:
                    self.average[choice] += weight * self.shares[choice]

    def _choices_of(self, seat: int) -> list[int]:
        self.own.clear()
        for choice in range(len(self.keys)):
            if self._seat_of(choice) == seat:
                self.own.append(choice)
        return self.own

    def _match_regrets(self, choices: list[int]) -> None:
        total = 0.0
        for choice in choices:
            total += self.regrets[choice]
        for choice in choices:
            self.shares[choice] = self.regrets[choice] / total if total > 0 else 1 / len(choices)


def _fill(items: list[T], size: int, value: T) -> None:
    items.clear()
    for _ in range(size):
        items.append(value)
