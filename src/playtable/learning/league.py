"""The league: whom the learner meets, what it is pushed to try, and the rare wins that it goes back to."""

from __future__ import annotations

import collections
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from playtable.learning.encoding import Encoding, Integers, Reals
from playtable.learning.model import Model
from playtable.learning.plans import Push, Script, blank_plan
from playtable.learning.self_play import (
    LENGTH,
    OPENING_END,
    OPENING_START,
    OTHER_PUSH,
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
_PUSHES_PER_ROUND: Final = 12
_BARRING_SHARE: Final = 0.7
"""Of the games of an era, those with a barred seat. In half of them all seats are, so that none is routed."""
_BARRED_COUNTS: Final = (3, 7)
_ERAS: Final = 8
_BARRED_ERAS: Final = range(1, 6)
_FEWEST_GOODS: Final = 6
"""Only an argument with so many values may have some barred."""
_WANDERING_SHARE: Final = 0.75
_WANDERING_SHARE_WITH_CHANCE: Final = 0.25
"""Of the games without secrets, those that open at random. Search meets such positions, and self-play not."""
_LONGEST_WANDERING: Final = 0.4
_OPENING_SHARE: Final = 0.12
"""Both are shares of a game."""
_MOST_MEMBERS: Final = 12
_RAREST: Final = 0.005

_RARE: Final = 0.1
"""A seat's wins are gone back to while it wins less than this share of what an equal would."""
_REVISITED_SHARE: Final = 0.5
_WINS_KEPT: Final = 64
_MOST_REVISITS: Final = 200
"""Of one win. A lucky deal would otherwise be learnt by heart, and take half of all the games."""
_MEMORY: Final = 300
"""Rates follow about this many of the latest games."""


@dataclass(eq=False)
class Member:
    """An earlier self."""

    model: Model
    wins: float = 0.5
    """How often the learner has lately beaten it."""


@dataclass(eq=False)
class _Win:
    seed: int
    actions: list[int]
    revisits: int = 0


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
        self._goods = _goods(encoding)
        self._subsidised = self._goods & (np.arange(len(self._goods)) < encoding.keys.first_answer)
        """Not answers, or a seat would hoard rubbish for the sake of discarding it."""
        self._era = 0
        self._barred: list[int] = []
        self._games = 0
        self._wins = [collections.deque[_Win](maxlen=_WINS_KEPT) for _ in self._win_rates]
        """For each seat that seldom wins, its latest wins."""

    def admit(self, model: Model) -> None:
        """Add an earlier self. In a full league it replaces the one that is most often beaten."""
        if len(self.members) == _MOST_MEMBERS:
            self.members.remove(max(self.members[1:], key=lambda member: member.wins))
        self.members.append(Member(model))

    def rarities(self) -> Reals:
        """Return a logit for each key, by which each action is taken about as often as any other.

        Such a policy seizes what is seldom on offer. A uniform one would hardly ever reach what takes several
        such steps, like a costly card.
        """
        finest, logits = self._encoding.keys.finest, np.zeros(len(self._offers), np.float32)
        logits[finest] = -np.log(self._offers[finest] / max(self._offers[finest].max(), 1) / _RAREST + 1)
        return logits

    @property
    def has_goods(self) -> bool:
        """Whether some move chooses among many things, such as cards."""
        return bool(self._offers[self._subsidised].any())

    def subsidies(self, strength: float) -> Reals:
        """Return a reward for each key, larger for goods that are taken less. With 0, there are none."""
        if not strength:
            return np.zeros(0, np.float32)
        takes = self._takes / max(self._games, 1) / self._encoding.players
        subsidies: Reals = (strength * self._subsidised / np.sqrt(1 + takes)).astype(np.float32)
        return subsidies

    def lift_bars(self) -> None:
        """Bar no seat until the next era."""
        self._barred = []

    def advance(self, progress: float) -> None:
        """Begin the next era, if it is due.

        Small changes to a habit never lead to a different strategy, since halfway between two is worse than
        either. So seats are barred from some of the learner's favourites for a whole era, and have time to
        adapt. What they find spreads to the free seats if it is better, as all share one network.
        """
        if (era := int(progress * _ERAS)) == self._era:
            return
        self._era, self._barred, odds = era, [], (self._takes * self._goods) ** 2
        count = min(int(self._rng.integers(*_BARRED_COUNTS)), int(np.count_nonzero(odds)) // 2)
        if count and era in _BARRED_ERAS:
            self._barred = self._rng.choice(len(odds), count, replace=False, p=odds / odds.sum()).tolist()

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
            is_mutual = np.array([push.others_adapt for push in self._pushes])[drawn]
            is_mutual &= plan[:, SEED] % 2 == 0
            plan[:, RIVAL_SEATS] = np.where(is_contested & ~is_mutual, ~(1 << seats), 0)
            return plan, script.array()
        if is_contested:
            plan[:, RIVAL_SEATS] = np.where(rng.random(games) < _RIVAL_SHARE * boldness, ~(1 << seats), 0)
        plan[:, PUSHED_SEATS] = 1 << seats
        self._push(plan, script, is_contested, boldness)
        if not self._encoding.has_secrets:
            share = _WANDERING_SHARE_WITH_CHANCE if self._encoding.has_chance else _WANDERING_SHARE
            lengths = 1 + rng.random(games) * self._length * _LONGEST_WANDERING
            plan[:, WANDERING] = lengths * (rng.random(games) < share)
        if underdogs := [seat for seat in self._underdogs(is_contested) if self._wins[seat]]:
            for game in np.flatnonzero(rng.random(games) < _REVISITED_SHARE):
                if wins := self._wins[underdogs[rng.integers(len(underdogs))]]:
                    win = wins[rng.integers(len(wins))]
                    opening = script.opening(win.actions[: rng.integers(len(win.actions))])
                    plan[game, [SEED, OPENING_START, OPENING_END, WANDERING]] = win.seed, *opening, 0
                    win.revisits += 1
                    if win.revisits == _MOST_REVISITS:
                        wins.remove(win)
        return plan, script.array()

    def _push(self, plan: Integers, script: Script, is_contested: bool, boldness: float) -> None:
        """Bar some seats, and make some take what is often on offer and seldom taken, to learn its use."""
        rng, games = self._rng, max(self._games, 1)
        odds = np.minimum(self._offers / games, 4) * np.exp(-self._takes / games) * self._goods
        if not odds.any():
            return
        keys = rng.choice(len(odds), _PUSHES_PER_ROUND, p=odds / odds.sum()).tolist()
        favours = [(0, 0), *zip(keys, rng.choice(_FAVOURS, len(keys)).tolist(), strict=True)]
        pushes = np.array([[script.push(bars, *favour) for favour in favours] for bars in ((), self._barred)])
        draws = rng.random(len(plan)) / _BARRING_SHARE if is_contested else np.ones(len(plan))
        for column, is_barred in (PUSH, draws < 1 / 2), (OTHER_PUSH, draws < 1):
            is_favoured = rng.random(len(plan)) < _FAVOURING_SHARE * boldness
            plan[:, column] = pushes[
                is_barred.astype(int), is_favoured * rng.integers(1, len(favours), size=len(plan))
            ]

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
        own = has_won[is_whole & (plan[:, RIVAL_SEATS] == 0)]
        self._win_rates += (own - self._win_rates).sum(axis=0) / self._games
        for seat in self._underdogs(is_contested):
            ends, is_new = plan[:, LENGTH].cumsum(), has_won[:, seat] & (plan[:, LENGTH] > 0)
            if self._encoding.has_chance:
                is_new &= plan[:, OPENING_END] == 0
            for game in np.flatnonzero(is_new)[-_WINS_KEPT // 8 :]:
                actions = shard.history[ends[game] - plan[game, LENGTH] : ends[game], 1].tolist()
                self._wins[seat].append(_Win(int(plan[game, SEED]), actions))

    @property
    def opening_length(self) -> int:
        """How many random actions make games differ, and seldom decide them."""
        return math.ceil(self._length * _OPENING_SHARE)

    @property
    def win_rate(self) -> float:
        """How often the most successful seat has lately won in self-play."""
        return float(self._win_rates.max())

    def _underdogs(self, is_contested: bool) -> list[int]:
        par = 1 / self._encoding.players if is_contested else 1 / 2
        return [seat for seat, rate in enumerate(self._win_rates) if rate < _RARE * par]


def _goods(encoding: Encoding) -> NDArray[np.bool_]:
    """Return whether each key names one of many things, such as cards, and no place, number or seat."""
    goods = np.zeros(len(encoding.keys.names), np.bool_)
    for block in encoding.keys.blocks:
        places = [
            slot.argument for slot in encoding.entities.slots[block.numbers] if slot.kind.form == "places"
        ]
        for part, first in block.keyed:
            if part in block.arguments and not (part.is_number or part.is_seat or part in places):
                goods[first : first + len(part.labels)] = part.size >= _FEWEST_GOODS
    return goods
