"""The league: whom the learner meets, what it is pushed to try, and the rare wins that it goes back to."""

from __future__ import annotations

import collections
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from playtable.learning.encoding import Encoding, Integers
from playtable.learning.model import Model
from playtable.learning.plans import Push, Script, blank_plan
from playtable.learning.self_play import (
    LENGTH,
    OPENING_END,
    OPENING_START,
    PUSH,
    PUSHED_SEATS,
    RIVAL_SEATS,
    SEED,
    VERDICT,
    WANDERING,
)
from playtable.learning.shards import ShardResult

_RIVAL_SHARE: Final = 0.2
"""Of the games of a contest, those against an earlier self."""
_FAVOURING_SHARE: Final = 0.3
_FAVOURS: Final = (1, 1, 1, 2, 2, 4)
_WANDERING_SHARE: Final = 0.4
"""Of the games without secrets, those that open with random actions. Search meets positions like those."""
_MOST_MEMBERS: Final = 12

_RARE: Final = 0.1
"""A seat's wins are gone back to while it wins less than this share of what an equal would."""
_REVISITED_SHARE: Final = 0.5
_WINS_KEPT: Final = 64
_MEMORY: Final = 300
"""Rates follow about this many of the latest games."""


@dataclass(eq=False)
class Member:
    """An earlier self."""

    model: Model
    wins: float = 0.5
    """How often the learner has lately beaten it."""


class League:
    """Plans games, and learns from their results which to plan next.

    Args:
        encoding: The game's.
        rng: Decides all plans.
        pushes: If there are any, each game is one in which a pushed seat adapts to the first member.
    """

    def __init__(self, encoding: Encoding, rng: np.random.Generator, pushes: Sequence[Push] = ()) -> None:
        self._encoding, self._rng, self._pushes = encoding, rng, pushes
        self.members: list[Member] = []
        self._offers, self._takes = np.zeros((2, len(encoding.keys.names)))
        self._win_rates = np.zeros(encoding.players)
        self._length = 0.0
        self._games = 0
        self._wins = [collections.deque[tuple[int, list[int]]](maxlen=_WINS_KEPT) for _ in self._win_rates]
        """For each seat that seldom wins, the seeds and the actions of its latest wins."""

    def admit(self, model: Model) -> None:
        """Add an earlier self. In a full league it replaces the one that is most often beaten."""
        if len(self.members) == _MOST_MEMBERS:
            self.members.remove(max(self.members[1:], key=lambda member: member.wins))
        self.members.append(Member(model))

    def rival(self) -> Member:
        """Draw a member. Those that the learner does not yet beat come more often."""
        odds = np.cumsum([(1.05 - member.wins) ** 2 for member in self.members])
        return self.members[0 if self._pushes else int(odds.searchsorted(self._rng.random() * odds[-1]))]

    def plan(self, games: int, is_contested: bool, boldness: float) -> tuple[Integers, Integers]:
        """Return the plan and the script of a round. As `boldness` falls to 0, it becomes plain self-play."""
        rng, script, plan = self._rng, Script(), blank_plan(games, self._rng)
        seats = rng.integers(self._encoding.players, size=games)
        if self._pushes:
            drawn = rng.integers(len(self._pushes), size=games)
            plan[:, PUSH] = np.array([script.named_push(push, self._encoding) for push in self._pushes])[
                drawn
            ]
            fixed = np.array([-1 if push.seat is None else push.seat for push in self._pushes])[drawn]
            seats = np.where(fixed < 0, seats, fixed)
            plan[:, PUSHED_SEATS] = np.where(is_contested | (fixed >= 0), 1 << seats, -1)
            plan[:, RIVAL_SEATS] = ~(1 << seats) if is_contested else 0
            return plan, script.array()
        if is_contested:
            plan[:, RIVAL_SEATS] = np.where(rng.random(games) < _RIVAL_SHARE * boldness, ~(1 << seats), 0)
        plan[:, PUSHED_SEATS] = 1 << seats
        self._favour(plan, script, boldness)
        if not self._encoding.has_secrets:
            wanders = rng.random(games) < _WANDERING_SHARE
            plan[:, WANDERING] = wanders * (rng.random(games) ** 2 * self._length / 2 + 1)
        if underdogs := [seat for seat in self._underdogs(is_contested) if self._wins[seat]]:
            for game in np.flatnonzero(rng.random(games) < _REVISITED_SHARE):
                wins = self._wins[underdogs[rng.integers(len(underdogs))]]
                plan[game, SEED], actions = wins[rng.integers(len(wins))]
                plan[game, [OPENING_START, OPENING_END]] = script.opening(
                    actions[: rng.integers(len(actions))]
                )
                plan[game, WANDERING] = 0
        return plan, script.array()

    def _favour(self, plan: Integers, script: Script, boldness: float) -> None:
        """Make some seats take what is often on offer and seldom taken, so that they learn to use it."""
        rng, games = self._rng, max(self._games, 1)
        odds = np.minimum(self._offers / games, 2) * np.exp(-self._takes / games)
        if odds.any():
            keys = rng.choice(len(odds), min(len(plan), 16), p=odds / odds.sum()).tolist()
            pushes = [script.push((), key, _FAVOURS[rng.integers(len(_FAVOURS))]) for key in keys]
            plan[:, PUSH] = np.resize(pushes, len(plan)) * (
                rng.random(len(plan)) < _FAVOURING_SHARE * boldness
            )

    def note(self, shard: ShardResult, rival: Member, is_contested: bool) -> None:
        """Take in the results of a shard that `plan` planned."""
        plan, has_won = shard.plan, shard.results[..., VERDICT] > 0
        is_whole = (plan[:, OPENING_END] == plan[:, OPENING_START]) & (plan[:, WANDERING] == 0)
        is_learner = (plan[:, RIVAL_SEATS, None] >> np.arange(self._encoding.players)) & 1 == 0
        met = has_won[is_learner & (is_whole & (plan[:, RIVAL_SEATS] != 0))[:, None]]
        rival.wins += float((met - rival.wins).sum()) / (len(met) + _MEMORY / 10)
        kept = min(self._games, _MEMORY) / max(self._games, 1)
        self._games = min(self._games, _MEMORY) + len(plan)
        self._offers, self._takes = kept * self._offers + shard.offers, kept * self._takes + shard.takes
        self._length += float((plan[:, LENGTH] - self._length).sum()) / self._games
        self._win_rates += (has_won[is_whole & (plan[:, RIVAL_SEATS] == 0)] - self._win_rates).sum(
            axis=0
        ) / self._games
        for seat in self._underdogs(is_contested):
            ends = plan[:, LENGTH].cumsum()
            for game in np.flatnonzero(has_won[:, seat] & (plan[:, LENGTH] > 0))[-_WINS_KEPT // 8 :]:
                actions = shard.history[ends[game] - plan[game, LENGTH] : ends[game], 1].tolist()
                self._wins[seat].append((int(plan[game, SEED]), actions))

    def _underdogs(self, is_contested: bool) -> list[int]:
        par = 1 / self._encoding.players if is_contested else 1 / 2
        return [seat for seat, rate in enumerate(self._win_rates) if rate < _RARE * par]
