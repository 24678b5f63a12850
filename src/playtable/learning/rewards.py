"""The scale of a game's rewards, which follows the games seen, and the payoffs that people judge by."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from playtable.learning.self_play import FIGURE, SCORE, STAKE, VERDICT

_MEMORY: Final = 2_000
"""The scale follows about this many of the latest games."""


@dataclass(frozen=True)
class Rewards:
    """What `Payout` needs to know of the games before."""

    is_contested: bool = False
    """Whether seats have ever differed in their verdicts or their stakes."""
    games: int = 0
    mean: float = 0.0
    square: float = 0.0
    """The mean and the mean square of the figures: stakes, margins or shared scores."""

    @property
    def deviation(self) -> float:
        return max(math.sqrt(max(self.square - self.mean**2, 0)), abs(self.mean) / 4) or 1.0

    def after(self, results: NDArray[np.float32], played_by: Rewards) -> Rewards:
        """Return the scale once it has seen some results, in shape (games, seats, columns)."""
        if not self.is_contested:
            fates = np.nan_to_num(results[..., [VERDICT, STAKE]])
            if (fates != fates[:, :1]).any():
                return Rewards(is_contested=True)
        figures = results[..., FIGURE].astype(float)
        figures = figures[~np.isnan(figures[:, 0])]
        if not len(figures) or played_by.is_contested != self.is_contested:
            return self
        share = len(figures) / (len(figures) + min(self.games, _MEMORY))
        return dataclasses.replace(
            self,
            games=self.games + len(figures),
            mean=self.mean + share * (float(figures.mean()) - self.mean),
            square=self.square + share * (float((figures**2).mean()) - self.square),
        )


def payoffs(results: NDArray[np.float32], is_contested: bool) -> tuple[str, NDArray[np.float64]]:
    """Return what people judge play by, `stake`, `score` or `wins`, and each seat's in each game."""
    verdicts, stakes, scores = (results[..., column].astype(float) for column in (VERDICT, STAKE, SCORE))
    if not np.isnan(stakes).all():
        return "stake", np.where(np.isnan(stakes), verdicts, stakes)
    if not is_contested and not np.isnan(scores).any():
        return "score", scores
    return "wins", (verdicts + 1) / 2
