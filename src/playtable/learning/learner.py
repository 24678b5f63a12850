"""The state of a training run, and its rounds.

In a round, shards play games by one model, and the sum of their gradients makes one step. The next round is
started before that step, so no worker waits for it. Rounds grow with a count of the work done and never
depend on the machine, so a seed gives the same bot on any number of workers.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from playtable.learning.bot_file import LARGEST_WEIGHT, BotFile
from playtable.learning.curiosity import Curiosity
from playtable.learning.encoding import Encoding, aligned
from playtable.learning.inputs import CENSUS_COLUMNS
from playtable.learning.league import League, Member
from playtable.learning.model import Model
from playtable.learning.optimiser import Optimiser
from playtable.learning.plans import Push, match_plan
from playtable.learning.rewards import Rewards, payoffs
from playtable.learning.self_play import WANDERING
from playtable.learning.shards import USUAL_STEP_SECONDS, Lesson, Shard, ShardResult, ShardRunner

_FIRST_GAMES: Final = 16
_FEWEST_GAMES: Final = 8
_ROUND_GROWTH: Final = 0.025
"""A round's work is the geometric mean of a step's and of this share of all the work before."""
_SHARD_WORK: Final = 0.012
_MOST_SHARDS: Final = 64
_MOST_BYTES: Final = 256 << 20
"""Of the gradients that a round's shards hand back."""

_CENSUS_GROWTH: Final = 1.5
"""New features get rows each time that experience has grown by this factor."""
_FULL_CENSUS: Final = 20_000
_CENSUS_INTERVAL: Final = 8
"""After the first decisions, one in so many is looked through for new features."""

_RATE: Final = 0.003
_WARM_UP: Final = 10
_TRACE: Final = 0.8
_VALUE_WEIGHT: Final = 2.0
_LEAST_DEVIATION: Final = 0.05
"""Advantages are standardised, but not so far that noise in a settled game looks like news."""
_FIRST_TEMPERATURE: Final = 0.4
_LAST_TEMPERATURE: Final = 0.1
"""Over the root of a seat's decisions in a game, so that mixing costs as much in a long game as a short."""
_TRIAL_RATE: Final = 0.02
_TRIAL_RATE_FOR_VALUES: Final = 0.07
"""A search needs the values of positions that the policy shuns. So many trials would blur the policy."""
_ENOUGH_WINS: Final = 0.3
"""With no score, novelty is rewarded until this share of games is won."""
_SUBSIDIES: Final = {0.15: 0.12, 0.35: 0.012, 0.75: 0.003}
"""By the progress of an excursion. The first outweighs winning, and the last only holds a young strategy."""
_AVERAGED_SHARE: Final = 0.08
"""The bot's weights are a moving average over this share of the steps."""


class Diverged(Exception):
    """The weights have grown without bound."""


@dataclass(frozen=True)
class _Round:
    results: Iterable[ShardResult]
    rival: Member
    rewards: Rewards
    games: int
    rate: float


class Learner:
    """A model, its optimiser and its league.

    Args:
        encoding: The game's.
        seed: Decides everything.
        run: Runs each round's shards.
        start: A bot to go on from, and its name.
        pushes: If there are any, a seat adapts to one in each game, and `start` plays the others.
        step_seconds: The nominal cost of an action under the rules.
    """

    def __init__(
        self,
        encoding: Encoding,
        seed: int,
        run: ShardRunner,
        start: tuple[BotFile, str] | None = None,
        pushes: Sequence[Push] = (),
        step_seconds: float = USUAL_STEP_SECONDS,
    ) -> None:
        self._encoding, self._run, self._step_seconds = encoding, run, step_seconds
        self._rng = np.random.default_rng(seed % (1 << 64))
        self._model = start[0].model_for(encoding, start[1]) if start else Model.blank(encoding, self._rng)
        self.average = self._model
        """The model that plays best: a moving average of the one that learns."""
        self.rewards, self.earlier_games = (start[0].rewards, start[0].games) if start else (Rewards(), 0)
        self.league = League(encoding, self._rng, pushes)
        self.league.admit(self._model)
        self._curiosity = Curiosity(encoding)
        self._optimiser = Optimiser(encoding)
        self.games = 0
        """How many it has learnt from."""
        self.work = 0.0
        """In nominal seconds of one core."""
        self.least_shards = 2
        self._pending: _Round | None = None
        self._rate = _RATE
        self._excursion = 0.0
        """The share of the budget that the latest excursion takes, or 0 if there has been none."""
        self._settled_work = 0.0
        """The work before it. Rounds start small again, since a long way takes many steps."""
        self._square = 0.0
        """The mean square of recent advantages."""
        self._game_work = self._game_decisions = 0.0
        self._census = np.zeros((len(encoding.features), CENSUS_COLUMNS), np.float32)
        self._counted = self._decisions = self._next_census = 0

    @property
    def begun_games(self) -> int:
        return self.games + (self._pending.games if self._pending else 0)

    def draw_seed(self) -> int:
        return int(self._rng.integers(1 << 62))

    def file_of(self, model: Model, games: int) -> BotFile:
        """Return a model as a bot that has learnt from so many games of this run."""
        return BotFile.of(model, self._encoding, self.rewards, self.earlier_games + games)

    def go_back_to(self, model: Model, slowing: float = 0.5) -> None:
        """Go on from an earlier model, with the rate multiplied by `slowing`."""
        self._model = self.average = model.laid_out(self._model.tables)
        self._optimiser, self._pending, self._rate = Optimiser(self._encoding), None, self._rate * slowing

    def set_out(self, model: Model, share: float) -> None:
        """Begin an excursion from a model, for a share of the budget that is left. Progress restarts at 0.

        Cards that pay only together are each a loss alone, so no small step leads to them. For a while, seats
        are paid for every move with a card, and learn to use many at once. As that subsidy falls, they keep
        those that win games.
        """
        self._excursion, self._settled_work = share, self.work
        self.league.lift_bars()
        self.go_back_to(model, slowing=1)

    def play_round(self, progress: float, most_games: float = math.inf) -> None:
        """Start a round, and learn from the one before. `progress` is the share of the budget that is spent.

        Raises:
            Diverged: If learning went wrong. The model is then as it was.
        """
        if not self._excursion:
            self.league.advance(progress)
        started = self._start_round(progress, most_games)
        self.finish_round()
        self._pending = started
        if self._decisions >= self._next_census:
            self.finish_round()
            self._admit_features()

    def _start_round(self, progress: float, most_games: float) -> _Round:
        done = self.work - self._settled_work
        work = math.sqrt(_ROUND_GROWTH * done * self._optimiser.work(self._model.tables))
        games = int(
            min(most_games, max(_FEWEST_GAMES, work / self._game_work) if self.games else _FIRST_GAMES)
        )
        count = min(max(self.least_shards, int(work / _SHARD_WORK)), _MOST_SHARDS, games)
        count = min(count, max(2, _MOST_BYTES // self._model.weights.nbytes))
        # What an earlier run has learnt is not to be shaken loose by this one's first, small rounds.
        own = (self.games + 1) / (self.games + self.earlier_games + 1)
        boldness = min(1.0, max(0.0, 3 * (0.9 - progress)))
        lesson = self._lesson(progress, own, boldness)
        rival, (plan, script) = (
            self.league.rival(),
            self.league.plan(games, self.rewards.is_contested, boldness),
        )
        rival.model = rival.model.laid_out(self._model.tables)
        shards = [
            Shard(self._model, rival.model, self.rewards, part, script, lesson)
            for part in np.array_split(plan, count)
        ]
        rate = self._rate * max(0.03, 1 - progress) * max(0.3, math.sqrt(own))
        return _Round(self._run(shards), rival, self.rewards, games, rate)

    def _lesson(self, progress: float, own: float, boldness: float) -> Lesson:
        """`own` is this run's share of all the games learnt from."""
        choices = max(1.0, self._game_decisions / self._encoding.players)
        warmth = (_FIRST_TEMPERATURE - _LAST_TEMPERATURE) * own * (1 - progress) ** 2
        policy_rate = min(_TRIAL_RATE, 1 / choices) * boldness
        trial_rate = policy_rate if self._encoding.has_secrets else min(_TRIAL_RATE_FOR_VALUES, 1 / choices)
        return Lesson(
            trial_rate=trial_rate,
            trial_weight=policy_rate / trial_rate if policy_rate else 0.0,
            temperature=(_LAST_TEMPERATURE + warmth) / math.sqrt(choices),
            trace=_TRACE,
            deviation=max(_LEAST_DEVIATION, math.sqrt(self._square)) if self.games else 1.0,
            value_weight=_VALUE_WEIGHT,
            lenience=own * boldness,
            greed=boldness if self._excursion else 0.0,
            census_interval=1 if self._decisions < _FULL_CENSUS else _CENSUS_INTERVAL,
            magnet=self.league.rarities() * np.float32(1 - progress),
            novelties=self._curiosity.novelties(self._need_for_novelty(boldness)),
            subsidies=self.league.subsidies(self._subsidy(progress)),
        )

    def _subsidy(self, progress: float) -> float:
        if progress >= self._excursion * max(_SUBSIDIES):
            return 0.0
        return math.exp(
            np.interp(progress / self._excursion, list(_SUBSIDIES), np.log(list(_SUBSIDIES.values())))
        )

    def _need_for_novelty(self, boldness: float) -> float:
        """Return 1 while all games end alike. It falls as wins come, and then as the run ends."""
        if self.rewards.is_contested or self.rewards.games:
            return 0.0
        wins = self.league.win_rate
        return max(0.0, 1 - wins / _ENOUGH_WINS) * boldness if wins else 1.0

    def finish_round(self) -> None:
        """Learn from the round in hand, if there is one."""
        pending, self._pending = self._pending, None
        if pending is None:
            return
        done, is_first = list(pending.results), self.games == 0
        decisions, gradient = sum(shard.decisions for shard in done), done[0].gradient
        for shard in done[1:]:
            gradient += shard.gradient
        if not np.isfinite(gradient).all():
            raise Diverged
        if not is_first and decisions:
            self._step(gradient / np.float32(decisions), pending.rate)
        self.rewards = self.rewards.after(np.concatenate([shard.results for shard in done]), pending.rewards)
        for shard in done:
            self.league.note(shard, pending.rival, self.rewards.is_contested)
            self._curiosity.note(shard)
            seen = np.flatnonzero(shard.census[:, 0])
            shard.census[seen, -1] *= self._census[seen, 0] == 0
            self._census[seen] += shard.census[seen]
        if is_first and not self.earlier_games:
            self._start_at_magnet()
        work, share = sum(shard.work(self._step_seconds) for shard in done), 1.0 if is_first else 0.1
        self._square += share * (sum(shard.squares for shard in done) / max(decisions, 1) - self._square)
        self._game_work += share * (work / pending.games - self._game_work)
        self._game_decisions += share * (decisions / pending.games - self._game_decisions)
        self._counted, self._decisions = (
            self._counted + sum(shard.counted for shard in done),
            self._decisions + decisions,
        )
        self.games, self.work = (
            self.games + pending.games,
            self.work + work + self._optimiser.work(self._model.tables),
        )

    def _step(self, gradient: NDArray[np.float32], rate: float) -> None:
        steps = self._optimiser.steps + 1
        model = self._optimiser.step(self._model, gradient, rate * min(1.0, steps / _WARM_UP))
        if not np.abs(model.weights).max() < LARGEST_WEIGHT:
            raise Diverged
        average = np.subtract(model.weights, self.average.weights, out=aligned(len(gradient)))
        average *= np.float32(min(1.0, 1 / (_AVERAGED_SHARE * steps)))
        average += self.average.weights
        self._model, self.average = model, Model(model.tables, average)

    def _admit_features(self) -> None:
        grown = self._model.admitting(self._encoding, self._census, self._counted, self._rng)
        self.average = grown if self.average is self._model else self.average.laid_out(grown.tables)
        self._model, self._counted, self._next_census = grown, 0, int(self._decisions * _CENSUS_GROWTH)
        self._census[:] = 0

    def _start_at_magnet(self) -> None:
        model = Model(self._model.tables, aligned(self._model.tables.size))
        model.weights[:] = self._model.weights
        model.matrices[0][self._encoding.first_key : self._encoding.bias, 0] = self.league.rarities()
        self._model = self.average = model

    def match(
        self, model: Model, rival: Model, games: int, seed: int, *, is_varied: bool = True
    ) -> tuple[str, NDArray[np.float64]]:
        """Play a model at its best, and return the kind of payoff and the model's in each game.

        A contest without chance or secrets would be a few games over and over, which tell little of who is
        the stronger. If it `is_varied`, they open at random.
        """
        encoding, is_contested = self._encoding, self.rewards.is_contested
        games += -games % encoding.players * is_contested
        plan, script, seats = match_plan(encoding, is_contested, games, seed)
        if is_varied and is_contested and not (encoding.has_chance or encoding.has_secrets):
            plan[:, WANDERING] = self.league.opening_length
        parts = np.array_split(plan, min(games, 2 * self.least_shards))
        done = self._run([Shard(model, rival, self.rewards, part, script) for part in parts])
        kind, figures = payoffs(np.concatenate([shard.results for shard in done]), is_contested)
        return kind, figures[np.arange(games), seats] if is_contested else figures.mean(axis=1)
