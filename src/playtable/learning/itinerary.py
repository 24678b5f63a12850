"""When a long run sets out on excursions, in search of a very different strategy, and when it comes back.

The run first settles on a strategy, as a short one would. An excursion may well end at that one again, or at
a worse, so the run sets out afresh until one of them routs it, and then spends the rest on what it has.
"""

from __future__ import annotations

from typing import Final

from playtable.learning.learner import Learner
from playtable.learning.model import Model

_SETTLED: Final = 2
_LATEST_RETURN: Final = 8
"""These are checkpoints."""
_FEWEST_GAMES: Final = 300_000
_FORESIGHT: Final = 0.03
"""The games of a whole run are foretold from this share of it."""
_GAMES_AWAY: Final = 120_000
"""An excursion lasts about as long as so many games of the settled strategy, and at least two checkpoints."""


class Itinerary:
    """The stages of a run that has so many checkpoints, evenly spaced."""

    def __init__(self, learner: Learner, checkpoints: int) -> None:
        self._learner, self._checkpoints = learner, checkpoints
        self._has_excursions: bool | None = None
        self._length = self._departure = self._return = 0
        self._has_routed = False

    def progress_of_stage(self, progress: float) -> float:
        """Return the share that is done of settling, or else of all that follows the latest departure."""
        learner, now = self._learner, progress * self._checkpoints
        if self._has_excursions is None and progress >= _FORESIGHT:
            is_long = learner.begun_games / progress >= _FEWEST_GAMES
            self._has_excursions = is_long and learner.rewards.is_contested and learner.league.has_goods
        if self._departure:
            return max(0.0, now - self._departure) / (self._checkpoints - self._departure)
        return min(1.0, now / _SETTLED) if self._has_excursions else progress

    def is_away(self, checkpoint: int) -> bool:
        """Return whether a checkpoint falls within an excursion, or ends one."""
        return self._departure < checkpoint <= self._return

    def steer(self, checkpoint: int, best: Model, is_rout: bool) -> None:
        """End or begin an excursion if that is due, given whether the checkpoint's policy routed the best."""
        learner = self._learner
        self._has_routed |= is_rout and self.is_away(checkpoint)
        if checkpoint == _SETTLED and self._has_excursions:
            length = round(_SETTLED * _GAMES_AWAY / learner.games)
            self._length, self._return = min(max(2, length), _LATEST_RETURN - _SETTLED), checkpoint
        if checkpoint != self._return:
            return
        if not self._has_routed and checkpoint + self._length <= _LATEST_RETURN:
            self._departure, self._return = checkpoint, checkpoint + self._length
            learner.set_out(best, self._length / (self._checkpoints - checkpoint))
        elif best is not learner.average:
            learner.go_back_to(best, slowing=1)
