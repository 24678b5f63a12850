"""A shard: the unit of work that one thread or one cluster's worker does with a copy of the weights."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Final, NoReturn

import numpy as np

from playtable.engine.internals import build_of, runtime_of
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.records.history import Opening
from playtable.engine.running.time_slices import slices
from playtable.learning.model import Encoding, Integers, Model, Reals, companion, flat, rows, workspace
from playtable.learning.rewards import Rewards
from playtable.learning.self_play import ENTRIES, OUTCOME, RESULT_COLUMNS, SEED, SelfPlay

_EPOCHS: Final = 1
_TRACE: Final = 0.9
"""GAE's lambda."""
_TRIAL_RATE: Final = 0.03
_VALUE_WEIGHT: Final = 2.0


@dataclass(frozen=True, eq=False)
class Lesson:
    """How a shard is to learn from its games."""

    moments: Reals
    rewards: Rewards
    rate: float
    entropy_bonus: float


@dataclass(frozen=True, eq=False)
class ShardResult:
    """A shard's games, and its weights after learning from them."""

    plan: Integers
    results: Reals
    history: Integers
    """The seat and the action of every step of every game, in shape (steps, 2)."""
    decisions: int
    weights: Reals
    moments: Reals
    unknown: Reals
    offers: Integers
    takes: Integers


@dataclass(frozen=True, eq=False)
class Shard:
    """Some planned games. Without a lesson they are a match, in which every seat plays its best."""

    model: Model
    rival: Reals
    """The weights of the plan's `RIVAL_SEATS`."""
    plan: Integers
    openings: Integers
    lesson: Lesson | None

    def run(self, encoding: Encoding, cancelled: Callable[[], bool]) -> ShardResult:
        """Play and learn. The result depends on nothing but the shard.

        Raises:
            CancelledError: Soon after `cancelled` is true.
            RulesFault: If the rules fail.
        """
        runner, model, lesson = runtime_of(encoding.game).runner(), self.model, self.lesson
        runner.enter(None)
        player = companion(runner, SelfPlay, ENTRIES)
        player.begin(*model.tables(encoding), encoding.running_score, encoding.has_secrets)

        def in_slices(total: int, work: Callable[..., None], *arguments: object) -> None:
            for done, size in slices(total):
                if cancelled():
                    raise CancelledError
                work(done, size, *arguments)

        plan, height = self.plan.copy(), len(model.weights)
        weights, moments = rows(height, model.weights), np.zeros(height, np.float32)
        results = np.zeros((len(plan), encoding.players, RESULT_COLUMNS), np.float32)
        indexes, scratch = workspace()
        rival = weights if self.rival is model.weights else rows(height, self.rival)
        arrays = flat(plan), flat(self.openings), flat(results), flat(weights), flat(rival)
        try:
            in_slices(len(plan), player.play, lesson is not None, _TRIAL_RATE, *arrays, indexes, scratch)
        except CancelledError:
            raise
        except Exception as error:
            _fail(encoding, player, error)
        decisions = 0
        if lesson is not None:
            rewards = lesson.rewards.of(results, plan[:, OUTCOME])
            decisions = player.estimate_advantages(flat(rewards), _TRACE, int(plan[0, SEED]))
            moments[: len(lesson.moments)] = lesson.moments
            learnt = flat(weights), flat(rows(height)), flat(moments)
            if lesson.rate > 0:
                settings = lesson.rate, lesson.entropy_bonus, _VALUE_WEIGHT
                in_slices(_EPOCHS * decisions, player.learn, *settings, *learnt, scratch)
                player.finish_batch(lesson.rate, *learnt)
        unknown = np.zeros((len(model.row_of), 3), np.float32)
        offers, takes = np.zeros((2, encoding.first_input), np.int64)
        player.copy_counts(flat(unknown), flat(offers), flat(takes))
        history = _history(player)
        return ShardResult(plan, results, history, decisions, weights, moments, unknown, offers, takes)


def _history(player: SelfPlay) -> Integers:
    words = np.zeros(player.copy_history(flat(np.zeros(0, np.int64))), np.int64)
    player.copy_history(flat(words))
    return words.reshape(-1, 2)


def _fail(encoding: Encoding, player: SelfPlay, error: Exception) -> NoReturn:
    events = [(seat, number) for seat, number in _history(player)[player.last_game_start() // 2 :].tolist()]
    Trajectory(build_of(encoding.game), Opening(player.last_seed())).fail(error, events)
