"""Rewards for novelty, for a game that has no score and that the learner hardly ever wins.

Every game then ends alike, and teaches nothing. So a seat earns a little for each feature that it first meets
in a game, and more for one that few games have. That leads it on from each step to the next. What lasts, like
an opened door, is far likelier to be progress than what comes and goes, like a guard's place.
"""

from __future__ import annotations

from typing import Final

import numpy as np

from playtable.learning.encoding import Encoding, Reals
from playtable.learning.inputs import LEVELS
from playtable.learning.shards import ShardResult

_MEMORY: Final = 2_000
"""Shares follow about this many of the latest games."""
_LEAST_SHARE: Final = 1e-3
_STRICTNESS: Final = 16
"""A part is weighted by the share of its features that last, to this power."""
_FLEETING: Final = 0.05
"""The least such weight. In some games progress is only a place, or a number whose levels come and go."""
_USUAL_TOTAL: Final = 3.0
"""Of a game's rewards for novelty, at the greatest need. A win is worth 2 more than a loss."""


class Curiosity:
    """How often each feature is met, and whether it lasts."""

    def __init__(self, encoding: Encoding) -> None:
        self._players, self._games = encoding.players, 0
        self._shares = np.zeros((2, len(encoding.features)))
        """Of the games, those in which a seat meets each, and those that it ends with each."""
        sizes = [*(part.stop - part.start for part in encoding.parts), *[LEVELS] * len(encoding.levelled)]
        self._part_of = np.repeat(np.arange(len(sizes)), sizes)

    def note(self, shard: ShardResult) -> None:
        """Take in what a shard's games met, if they were rewarded for it."""
        if shard.meetings.size:
            games = len(shard.plan)
            self._games = min(self._games, _MEMORY) + games
            self._shares += (shard.meetings / self._players - games * self._shares) / self._games

    def novelties(self, need: float) -> Reals:
        """Return each feature's reward, for a need from 0 to 1. With 0, there are none.

        Each part of the observation counts about alike, or a board's many cells would drown one opened door.
        What lasts counts for more, unless every game has it.
        """
        if not need:
            return np.zeros(0, np.float32)
        met = self._shares[0]
        met_of_part, kept_of_part = (np.bincount(self._part_of, each)[self._part_of] for each in self._shares)
        permanence = ((kept_of_part + _LEAST_SHARE) / (met_of_part + _LEAST_SHARE)) ** _STRICTNESS
        rarity = 1 - np.log(met + _LEAST_SHARE)
        worth = rarity * np.maximum(permanence * (1 - met), _FLEETING) / (1 + met_of_part)
        total = float(worth @ met)
        novelties: Reals = (worth * (need * _USUAL_TOTAL / total if total else 0)).astype(np.float32)
        return novelties
