"""What each seat is rewarded with at the end of a game. The compiler takes this whole."""

from __future__ import annotations

import math
from typing import Final

from playtable.compiler.primitives import Buffer, Floats
from playtable.rl.stepper import Stepper
from playtable.rules.flow.ending import CUT_OFF

_MARGIN_SHARE: Final = 0.5
"""How much of a contest's reward is for the margin, which tells a near miss from a rout."""
_WIDEST_MARGIN: Final = 4.0
_MOST_DEVIATIONS: Final = 10.0
_LARGEST: Final = 1e15


class Payout:
    """Turns an ending into rewards of about -1 to 1, on the scale that `Rewards` keeps.

    Stakes are rewarded in proportion, and so is the score where all seats share one fate. Otherwise the
    reward is the verdict and the margin. A game that is cut off is lost, or all might stall.
    """

    def __init__(self) -> None:
        self.running_score = -1
        """Its first feature, or -1."""
        self.is_contested = False
        self.mean = 0.0
        self.deviation = 1.0
        self.lenience = 0.0
        """Where all share one fate, this share of a fall from the highest running score is forgiven.

        A beginner who loses everything for a mistake learns only to attempt nothing.
        """
        self.greed = 0.0
        """In a contest, this share of the reward is for the margin alone, in proportion.

        A seat that is routed while it learns a new strategy then still feels each step that it makes.
        """
        self.peak = -math.inf
        # For each seat:
        self.scores: list[float] = []
        """The final score, or else the running score, or NaN."""
        self.figures: list[float] = []
        """What is scaled: the stake, or else the margin or the shared score, or NaN."""
        self.rewards: list[float] = []

    def set_scale(self, running_score: int, is_contested: bool, mean: float, deviation: float) -> None:
        self.running_score, self.is_contested = running_score, is_contested
        self.mean, self.deviation, self.lenience, self.greed = mean, deviation, 0.0, 0.0

    def note_running_score(self, observation: list[float]) -> None:
        if self.running_score >= 0:
            self.peak = max(self.peak, _bounded(observation[self.running_score]))

    def settle(self, game: Stepper, indexes: Buffer, tape: Floats) -> None:
        """Fill in the lists for a game that has ended."""
        self._read_scores(game, indexes, tape)
        self.figures.clear()
        self.rewards.clear()
        for seat in range(game.seat_count()):
            reward = float(game.verdict(seat))
            if game.has_stakes():
                figure = _bounded(game.return_to(seat))
                reward = self._gain(figure)
            elif math.isnan(self.scores[seat]):
                figure = math.nan
            elif self.is_contested:
                figure = self._margin(game, seat)
                margin = figure / (self.deviation + abs(self.mean))
                reward += _MARGIN_SHARE * (math.tanh(margin) - reward)
                reward += self.greed * (max(-_WIDEST_MARGIN, min(_WIDEST_MARGIN, margin)) / 2 - reward)
            else:
                figure = sum(self.scores) / len(self.scores)
                figure += self.lenience * max(0.0, self.peak - figure)
                reward = self._gain(figure) + reward / 4
            self.figures.append(figure)
            self.rewards.append(min(reward, 0.0) - 1 if game.outcome() == CUT_OFF else reward)

    def _read_scores(self, game: Stepper, indexes: Buffer, tape: Floats) -> None:
        self.scores.clear()
        for seat in range(game.seat_count()):
            unscored = math.nan if self.running_score < 0 else 0.0
            self.scores.append(_bounded(game.score(seat)) if game.has_scores() else unscored)
        if self.running_score >= 0 and not game.has_scores():
            for place in range(min(game.list_features(0, indexes, tape), len(indexes))):
                if 0 <= (seat := indexes[place] - self.running_score) < len(self.scores):
                    self.scores[seat] += _bounded(tape[place])

    def _margin(self, game: Stepper, seat: int) -> float:
        """Return the gap to the nearest seat with another verdict. In some games the lowest score wins."""
        gap = math.inf
        for other, score in enumerate(self.scores):
            if game.verdict(other) != game.verdict(seat):
                gap = min(gap, abs(score - self.scores[seat]))
        return 0.0 if math.isinf(gap) else gap * game.verdict(seat)

    def _gain(self, figure: float) -> float:
        return max(-_MOST_DEVIATIONS, min(_MOST_DEVIATIONS, (figure - self.mean) / self.deviation)) / 2


def _bounded(figure: float) -> float:
    return max(-_LARGEST, min(_LARGEST, figure))
