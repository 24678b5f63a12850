"""The state of a training run, and its rounds.

In a round, each shard plays its own games and improves its own copy of the weights, and the copies are then
averaged. The number of shards grows with experience and never depends on the machine, so a seed gives the
same bot on any number of workers.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playtable.learning.bot_file import LARGEST_WEIGHT
from playtable.learning.league import League, Push, blank_plan
from playtable.learning.model import Encoding, Integers, Model, Reals
from playtable.learning.rewards import Rewards, payoffs
from playtable.learning.self_play import LENGTH, OUTCOME, RIVAL_SEATS
from playtable.learning.shards import Lesson, Shard, ShardResult

ShardRunner: TypeAlias = Callable[[Sequence[Shard]], Sequence[ShardResult]]
"""Runs shards, at once if it can, and gives their results in order."""

_STEPS_PER_SHARD: Final = 4096
_FIRST_GAMES: Final = 8
_SHARDS_BEFORE_DOUBLING: Final = 2_000
"""Rounds have two shards until this many have run, and double each time that the count quadruples."""
_MOST_SHARDS: Final = 64
_MOST_BYTES: Final = 512 << 20
"""Of the weights that a round's shards hand back."""

_RATE: Final = 0.002
_ENTROPY_BONUS: Final = 0.03
_LAST_ENTROPY_BONUS: Final = 0.02
_SHUNNING: Final = 4.0
"""What the logit of a key loses when the league has done better without it."""
_RAREST: Final = 0.005


class Diverged(Exception):
    """The weights have grown without bound."""


class Learner:
    """A model, its optimiser and its league.

    Args:
        encoding: The game's.
        seed: Decides everything.
        run: Runs each round's shards.
        start: A model to go on from.
        push: Applies to every game of training.
    """

    def __init__(
        self,
        encoding: Encoding,
        seed: int,
        run: ShardRunner,
        start: Model | None = None,
        push: Push | None = None,
    ) -> None:
        self._encoding, self._run = encoding, run
        self._rng = np.random.default_rng(seed % (1 << 64))
        blank = Model.blank(encoding, self._rng)
        self.model, self._is_blank = start or blank, start is None
        self.random = np.zeros_like(blank.weights)
        """The weights of a player that picks uniformly."""
        self.league = League(encoding, self._rng, push)
        self.league.admit(self.random)
        if start is not None:
            self.league.admit(start.weights)
        self.rewards = Rewards()
        self.games = self.shards = 0
        self._moments: Reals = np.zeros(0, np.float32)
        self._length = 0.0
        self._rate = _RATE
        self.least_shards = 2

    def draw_seed(self) -> int:
        return int(self._rng.integers(1 << 62))

    def go_back_to(self, weights: Reals) -> None:
        """Go on from earlier weights, at half the rate."""
        self.model = self.model.with_weights(weights)
        self._rate /= 2

    def play_round(self, progress: float, most_games: float = math.inf) -> None:
        """Play and learn. `progress`, from 0 to 1, is how much of the run's budget is spent.

        Raises:
            Diverged: If learning went wrong. The model is then as it was.
        """
        is_first, is_contested = self.shards == 0, self.rewards.is_contested
        rate = 0.0 if is_first else self._rate * (1 - 0.95 * progress)
        bonus = _ENTROPY_BONUS + progress * (_LAST_ENTROPY_BONUS - _ENTROPY_BONUS)
        lesson = Lesson(self._moments, self.rewards, rate, bonus)
        sizes = self._shard_sizes(most_games)
        rivals = [self.league.rival() for _ in sizes]
        done = self._run(
            [
                Shard(self.model, rival.weights, *self.league.plan(games, is_contested), lesson)
                for games, rival in zip(sizes, rivals, strict=True)
            ]
        )
        weights = sum((shard.weights for shard in done[1:]), done[0].weights) / np.float32(len(done))
        if not -LARGEST_WEIGHT < weights.min() <= weights.max() < LARGEST_WEIGHT:
            raise Diverged
        self._moments = np.mean([shard.moments for shard in done], axis=0)
        for shard, rival in zip(done, rivals, strict=True):
            self.rewards = self.rewards.after(shard.results)
            rewards = self.rewards.of(shard.results, shard.plan[:, OUTCOME])
            self.league.note(shard, rewards, rival, self.rewards.is_contested)
        unknown, decisions = (
            np.sum([each.unknown for each in done], axis=0),
            sum(each.decisions for each in done),
        )
        weights[self.league.advance(progress), 0] -= _SHUNNING
        if self._is_blank:
            offers = np.sum([each.offers for each in done], axis=0)[self._encoding.keys.finest]
            weights[self._encoding.keys.finest, 0] = _rarity(offers)
            self._is_blank = False
        self.model = self.model.with_weights(weights).admitting(unknown, decisions, self._rng)
        self.games, self.shards = self.games + sum(sizes), self.shards + len(sizes)
        length = sum(int(shard.plan[:, LENGTH].sum()) for shard in done) / sum(sizes)
        self._length = length if is_first else (3 * self._length + length) / 4

    def _shard_sizes(self, most_games: float) -> list[int]:
        doublings = math.floor(math.log(max(4 * self.shards / _SHARDS_BEFORE_DOUBLING, 1), 4))
        count = max(self.least_shards, min(2 << doublings, _MOST_SHARDS))
        count = max(2, min(count, _MOST_BYTES // self.model.weights.nbytes))
        # A shard copies every row a few times, which must stay a small part of its work.
        steps = max(_STEPS_PER_SHARD, len(self.model.weights))
        steps //= 1 if self._encoding.game.engine == "compiled" else 8
        games = max(2, round(steps / max(self._length, 4))) if self.shards else _FIRST_GAMES
        return _shared_out(int(min(games * count, most_games)), count)

    def match(self, weights: Reals, rival: Reals, games: int, seed: int) -> tuple[str, NDArray[np.float64]]:
        """Play weights at their best, and return the kind of payoff and theirs in each game.

        In a contest they take each seat in turn, and the rival all the others. Otherwise they take all seats.
        """
        players, is_contested = self._encoding.players, self.rewards.is_contested
        deals = blank_plan(-(-games // players) if is_contested else games, np.random.default_rng(seed))
        plan = deals.repeat(players, axis=0) if is_contested else deals
        seats = np.arange(len(plan)) % players
        plan[:, RIVAL_SEATS] = ~(1 << seats) if is_contested else 0
        model, no_openings = self.model.with_weights(weights), np.zeros(0, np.int64)
        parts = np.array_split(plan, min(len(plan), 4))
        done = self._run([Shard(model, rival, part, no_openings, None) for part in parts])
        kind, figures = payoffs(np.concatenate([shard.results for shard in done]), is_contested)
        return kind, figures[np.arange(len(plan)), seats] if is_contested else figures.mean(axis=1)


def _rarity(offers: Integers) -> NDArray[np.float64]:
    """Return the first policy's logit for keys that random play was offered so often.

    It takes each action about as often as any other in the long run, and so seizes those that are seldom on
    offer. A uniform policy would hardly ever reach what takes several such steps, like a costly card.
    """
    logits: NDArray[np.float64] = -np.log(offers / max(offers.max(initial=0), 1) + _RAREST)
    return logits + math.log(_RAREST)


def _shared_out(total: int, parts: int) -> list[int]:
    return [size for part in range(parts) if (size := (total + part) // parts)]
