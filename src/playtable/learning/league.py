"""The league: whom the learner meets, what it is pushed to try, and the rare wins that it goes back to."""

from __future__ import annotations

import collections
from dataclasses import dataclass
from typing import Final

import numpy as np

from playtable.engine.arguments import checked_number, quoted
from playtable.errors import UsageError, suggest
from playtable.learning.model import Encoding, Integers, Reals
from playtable.learning.self_play import (
    BARRED_KEYS,
    BARRED_SEATS,
    FAVOURED_KEY,
    FAVOURS,
    LENGTH,
    MOST_BARRED,
    OPENING_END,
    OPENING_START,
    PLAN_COLUMNS,
    PUSHED_SEAT,
    RIVAL_SEATS,
    SEED,
    VERDICT,
)
from playtable.learning.shards import ShardResult

_RIVAL_SHARE: Final = 0.25
"""Of the games of a contest, those against an earlier self."""
_FAVOURING_SHARE: Final = 0.1
_FAVOURS: Final = (1, 1, 2, 2, 4, 8)
_BARRING_SHARE: Final = 0.5
_TOGETHER_SHARE: Final = 0.7
"""Of barred games, those in which all seats are. One that is routed for its handicap learns nothing."""
_ERAS: Final = 8
"""In each era but the first and the last two, some seats are barred from what the learner took most."""
_LEAST_TRIALS: Final = 40
_MOST_MEMBERS: Final = 12

_RARE: Final = 0.1
"""A seat's wins are gone back to while it wins less than this share of what an equal would."""
_REVISITED_SHARE: Final = 0.5
_WINS_KEPT: Final = 64
_MEMORY: Final = 300
"""Rates follow about this many of the latest games."""


@dataclass(frozen=True)
class Push:
    """Makes a seat favour or shun actions, which are named by their keys, such as `buy card=silver`."""

    seat: int
    barred: tuple[str, ...] = ()
    """It takes none of these while it has another action."""
    favoured: str | None = None
    times: int = 1
    """It takes the favoured one at so many of its first chances."""


@dataclass(eq=False)
class Member:
    """An earlier self."""

    weights: Reals
    wins: float = 0.5
    """How often the learner has lately beaten it."""


class League:
    """Plans games, and learns from their results which to plan next.

    Args:
        encoding: The game's.
        rng: Decides all plans.
        push: Applies to every game, in place of random pushes. So a seat has time to adapt to it.
    """

    def __init__(self, encoding: Encoding, rng: np.random.Generator, push: Push | None = None) -> None:
        self._encoding, self._rng, self._push = encoding, rng, push
        self._members: list[Member] = []
        self._offered = np.zeros(encoding.first_input, np.bool_)
        self._takes = np.zeros(encoding.first_input)
        self._era = 0
        self._barred: list[int] = []
        self._trials: tuple[list[Reals], list[Reals]] = [], []
        """The rewards of the pushed seat in this era's games, when it was free and when barred."""
        self._win_rates = np.zeros(encoding.players)
        self._games = 0
        self._wins = [collections.deque[tuple[int, Integers]](maxlen=_WINS_KEPT) for _ in self._win_rates]
        """For each seat that seldom wins, the seeds and the actions of its latest wins."""

    def admit(self, weights: Reals) -> None:
        """Add an earlier self. In a full league it replaces the one that is most often beaten."""
        if len(self._members) == _MOST_MEMBERS:
            self._members.remove(max(self._members[1:], key=lambda member: member.wins))
        self._members.append(Member(weights))

    def rival(self) -> Member:
        """Draw a member. Those that the learner does not yet beat come more often."""
        odds = np.array([(1.1 - member.wins) ** 2 for member in self._members])
        return self._members[self._rng.choice(len(odds), p=odds / odds.sum())]

    def plan(self, games: int, is_contested: bool) -> tuple[Integers, Integers]:
        """Return the plan and the openings of a shard."""
        rng, players = self._rng, self._encoding.players
        plan = blank_plan(games, rng)
        if is_contested:
            learners = rng.integers(players, size=games)
            plan[:, RIVAL_SEATS] = np.where(rng.random(games) < _RIVAL_SHARE, ~(1 << learners), 0)
        if self._push is not None:
            apply_push(plan, self._push, self._encoding)
        elif self._offered.any():
            self._push_at_random(plan)
        openings, end = [np.zeros(0, np.int64)], 0
        if seats := [seat for seat in self._underdogs(is_contested) if self._wins[seat]]:
            for row in plan[: int(games * _REVISITED_SHARE)]:
                wins = self._wins[rng.choice(seats)]
                row[SEED], actions = wins[rng.integers(len(wins))]
                openings.append(actions[: rng.integers(len(actions))])
                row[OPENING_START], row[OPENING_END] = end, (end := end + len(openings[-1]))
        return plan, np.concatenate(openings)

    def _push_at_random(self, plan: Integers) -> None:
        rng, games = self._rng, len(plan)
        learners = np.log2(np.maximum(~plan[:, RIVAL_SEATS], 1)).astype(np.int64)
        anybody = rng.integers(self._encoding.players, size=games)
        plan[:, PUSHED_SEAT] = np.where(plan[:, RIVAL_SEATS], learners, anybody)
        plan[:, FAVOURED_KEY] = rng.choice(np.flatnonzero(self._offered), games)
        plan[:, FAVOURS] = rng.choice(_FAVOURS, games) * (
            rng.random(games) < _FAVOURING_SHARE * (self._era < _ERAS - 1)
        )
        if self._barred:
            plan[:, BARRED_KEYS : BARRED_KEYS + len(self._barred)] = self._barred
            is_together = (rng.random(games) < _TOGETHER_SHARE) & (plan[:, RIVAL_SEATS] == 0)
            seats = np.where(is_together, -1, 1 << plan[:, PUSHED_SEAT])
            plan[:, BARRED_SEATS] = seats * (rng.random(games) < _BARRING_SHARE)

    def advance(self, progress: float) -> list[int]:
        """Begin the next era if it is due, and return the keys that the last one found better shunned.

        Small changes to a habit never lead to a different strategy, since halfway between two is worse than
        either. So a seat is barred from the learner's favourites for a whole era, and has time to adapt.
        """
        if (era := int(progress * _ERAS)) == self._era:
            return []
        free, barred = (
            np.concatenate(each[len(each) // 2 :] or [np.zeros(0, np.float32)]) for each in self._trials
        )
        is_better = min(len(free), len(barred)) >= _LEAST_TRIALS and _is_clearly_above(barred, free)
        shunned = self._barred if is_better else []
        self._era, self._barred, self._trials = era, [], ([], [])
        if era < _ERAS - 2 and not is_better:
            odds = self._takes**2
            count = min(
                int(self._rng.integers(MOST_BARRED // 2, MOST_BARRED + 1)), int(np.count_nonzero(odds)) // 2
            )
            if count > 0:
                self._barred = self._rng.choice(len(odds), count, replace=False, p=odds / odds.sum()).tolist()
        return shunned

    def note(self, shard: ShardResult, rewards: Reals, rival: Member, is_contested: bool) -> None:
        """Take in the results of a shard that `plan` planned."""
        plan, has_won = shard.plan, shard.results[..., VERDICT] > 0
        self._offered |= shard.offers > 0
        self._takes = 0.9 * self._takes + shard.takes
        self._takes[self._encoding.keys.moves] = 0
        is_whole = plan[:, OPENING_END] == plan[:, OPENING_START]
        is_learner = (plan[:, RIVAL_SEATS, None] >> np.arange(self._encoding.players)) & 1 == 0
        met = has_won[
            is_learner & (is_whole & (plan[:, RIVAL_SEATS] != 0) & (plan[:, BARRED_SEATS] == 0))[:, None]
        ]
        rival.wins += float((met - rival.wins).sum()) / (len(met) + _MEMORY / 10)
        own = has_won[is_whole & (plan[:, RIVAL_SEATS] == 0)]
        of_pushed = rewards[np.arange(len(plan)), plan[:, PUSHED_SEAT]]
        for is_barred, trials in enumerate(self._trials):
            is_trial = (
                is_whole
                & (plan[:, RIVAL_SEATS] == 0)
                & (plan[:, BARRED_SEATS] == is_barred << plan[:, PUSHED_SEAT])
            )
            trials.append(of_pushed[is_trial])
        self._games = min(self._games, _MEMORY) + len(own)
        self._win_rates += (own - self._win_rates).sum(axis=0) / max(self._games, 1)
        ends = plan[:, LENGTH].cumsum()
        for seat in self._underdogs(is_contested):
            for game in np.flatnonzero(has_won[:, seat] & (plan[:, LENGTH] > 0))[-_WINS_KEPT // 8 :]:
                actions = shard.history[ends[game] - plan[game, LENGTH] : ends[game], 1].copy()
                self._wins[seat].append((int(plan[game, SEED]), actions))

    def _underdogs(self, is_contested: bool) -> list[int]:
        par = 1 / self._encoding.players if is_contested else 1 / 2
        return [seat for seat, rate in enumerate(self._win_rates) if rate < _RARE * par]


def _is_clearly_above(first: Reals, second: Reals) -> bool:
    error = (first.var() / len(first) + second.var() / len(second)) ** 0.5
    return bool(first.mean() - second.mean() > 2 * error)


def apply_push(plan: Integers, push: Push, encoding: Encoding) -> None:
    """Put a push in every game of a plan, or raise `UsageError` if the game has no such seat or key."""
    names = encoding.keys.names

    def row_of(key: str) -> int:
        if key not in names:
            raise UsageError(f"No action has the key {quoted(key)}. {suggest(key, names)}")
        return encoding.first_key + names.index(key)

    if len(push.barred) > MOST_BARRED:
        raise UsageError(f"A seat can be barred from at most {MOST_BARRED} keys.")
    plan[:, PUSHED_SEAT] = checked_number(push.seat, "seat", 0, encoding.players - 1)
    plan[:, BARRED_KEYS : BARRED_KEYS + len(push.barred)] = [row_of(key) for key in push.barred]
    plan[:, BARRED_SEATS] = bool(push.barred) << push.seat
    if push.favoured is not None:
        plan[:, FAVOURED_KEY], plan[:, FAVOURS] = row_of(push.favoured), push.times


def blank_plan(games: int, rng: np.random.Generator) -> Integers:
    """Return a plan of games with fresh seeds, in which the learner plays every seat."""
    plan = np.zeros((games, PLAN_COLUMNS), np.int64)
    plan[:, SEED] = rng.integers(1 << 62, size=games)
    return plan
