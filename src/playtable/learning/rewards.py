"""What a learner is rewarded with at the end of a game."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from playtable.learning.model import Integers, Reals
from playtable.learning.self_play import IS_FINAL_SCORE, SCORE, STAKE, VERDICT
from playtable.rules.flow.ending import CUT_OFF

_MARGIN_SHARE: Final = 0.5
"""How much of a contest's reward is for the margin, which tells a near miss from a rout."""
_MEMORY: Final = 2_000
"""The scale follows about this many of the latest games."""
_LARGEST: Final = 1e15
_MOST_DEVIATIONS: Final = 10


@dataclass(frozen=True)
class Rewards:
    """Turns results into rewards of about -1 to 1, on a scale that follows the games seen.

    Stakes are rewarded in proportion, and so is the score where all seats share one fate. Otherwise the
    reward is the verdict, with a little for the margin over the best opponent.
    """

    is_contested: bool = False
    """Whether seats have ever differed in their verdicts or their stakes."""
    games: int = 0
    mean: float = 0.0
    square: float = 0.0
    """The mean and the mean square of `_figures`."""

    @property
    def deviation(self) -> float:
        return math.sqrt(max(self.square - self.mean**2, 0)) or 1.0

    def after(self, results: Reals) -> Rewards:
        """Return the scale once it has seen these results, in shape (games, seats, columns)."""
        fates = np.nan_to_num(results[..., [VERDICT, STAKE]])
        if not self.is_contested and (fates != fates[:, :1]).any():
            return Rewards(is_contested=True).after(results)
        figures = self._figures(results)
        figures = figures[~np.isnan(figures).any(axis=1)]
        if not len(figures):
            return self
        share = len(figures) / (len(figures) + min(self.games, _MEMORY))
        return dataclasses.replace(
            self,
            games=self.games + len(figures),
            mean=self.mean + share * (float(figures.mean()) - self.mean),
            square=self.square + share * (float((figures**2).mean()) - self.square),
        )

    def of(self, results: Reals, outcomes: Integers) -> Reals:
        """Return each seat's reward in each game. A game that is cut off is lost, or all might stall."""
        verdicts, figures = results[..., VERDICT], self._figures(results)
        gains = (figures - self.mean) / self.deviation
        gains = np.clip(gains, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        if self.is_contested:
            margins = np.tanh(figures / (self.square**0.5 or 1))
            shaped = (1 - _MARGIN_SHARE) * verdicts + _MARGIN_SHARE * margins
        else:
            shaped = verdicts + gains / 2
        rewards = np.where(np.isnan(figures), verdicts, shaped)
        rewards = np.where(np.isnan(results[..., STAKE]), rewards, gains / 2)
        return np.where((outcomes == CUT_OFF)[:, None], np.minimum(rewards, 0) - 1, rewards).astype(
            np.float32
        )

    def _figures(self, results: Reals) -> NDArray[np.float64]:
        """Return each seat's stake, or else its margin or the shared score, or NaN."""
        verdicts = results[..., VERDICT]
        stakes, scores = (
            np.clip(results[..., at].astype(float), -_LARGEST, _LARGEST) for at in (STAKE, SCORE)
        )
        if not self.is_contested:
            return np.asarray(np.where(np.isnan(stakes), scores.mean(axis=1, keepdims=True), stakes))
        is_opponent = verdicts[:, :, None] != verdicts[:, None, :]
        best = np.where(is_opponent, scores[:, None, :], -_LARGEST).max(axis=2)
        # In some games the lowest score wins, so the verdict gives the sign.
        margins = np.where(is_opponent.any(axis=2), np.abs(scores - best) * verdicts, 0 * scores)
        return np.asarray(np.where(np.isnan(stakes), margins, stakes))


def payoffs(results: Reals, is_contested: bool) -> tuple[str, NDArray[np.float64]]:
    """Return what people judge play by, `stake`, `score` or `wins`, and each seat's in each game."""
    if not np.isnan(results[..., STAKE]).all():
        stakes = np.where(np.isnan(results[..., STAKE]), results[..., VERDICT], results[..., STAKE])
        return "stake", np.clip(stakes.astype(float), -_LARGEST, _LARGEST)
    if not is_contested and results[..., IS_FINAL_SCORE].all():
        return "score", np.clip(np.nan_to_num(results[..., SCORE]).astype(float), -_LARGEST, _LARGEST)
    return "wins", (results[..., VERDICT].astype(float) + 1) / 2
