"""A shard: the unit of work that one thread or one cluster's worker does with a model."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from playtable.engine.internals import build_of, runtime_of
from playtable.engine.records.fault_replay import Trajectory
from playtable.engine.records.history import Opening
from playtable.engine.running.time_slices import slices
from playtable.learning.encoding import Encoding, Integers, Reals, aligned, companion, flat
from playtable.learning.inputs import CENSUS_COLUMNS
from playtable.learning.model import Model
from playtable.learning.rewards import Rewards
from playtable.learning.self_play import (
    COUNTED,
    ENTRIES,
    KEPT,
    LENGTH,
    RESULT_COLUMNS,
    ROWS,
    SQUARES,
    TOTALS,
    SelfPlay,
)

ShardRunner: TypeAlias = Callable[[Sequence["Shard"]], Iterable["ShardResult"]]
"""Starts shards, at once if it can, and gives their results in order."""

USUAL_STEP_SECONDS: Final = 2e-6
_KEPT_FLOATS: Final = 1 << 21
"""Room on the tape for the decisions of one game."""

# The nominal cost of the network, in seconds of one core.
_ROW_SECONDS: Final = 80e-9
_LEARNING_FACTOR: Final = 1.8
_DECISION_SECONDS: Final = 1e-6
_SHARD_SECONDS: Final = 3e-4


class Lesson(NamedTuple):
    """How a shard is to learn from its games: the arguments of `SelfPlay.teach`."""

    trial_rate: float
    trial_weight: float
    temperature: float
    trace: float
    deviation: float
    value_weight: float
    lenience: float
    greed: float
    census_interval: int
    magnet: Reals
    novelties: Reals
    subsidies: Reals


@dataclass(frozen=True, eq=False)
class ShardResult:
    """A shard's games, and what it learnt from them."""

    plan: Integers
    results: Reals
    history: Integers
    """The seat and the action of every step of every game, in shape (steps, 2)."""
    decisions: int
    """How many were learnt from."""
    squares: float
    """The sum of their squared advantages."""
    rows: float
    counted: int
    """How many observations are in the census."""
    gradient: Reals
    census: Reals
    offers: Integers
    takes: Integers
    meetings: Integers
    """How many seats met each feature, and how many ended with it. Empty unless novelty was rewarded."""

    def work(self, step_seconds: float) -> float:
        """Return about how many seconds of one core it took. Unlike a clock, this is the same every time."""
        network = self.rows * _ROW_SECONDS * (_LEARNING_FACTOR if self.decisions else 1)
        return (
            _SHARD_SECONDS + len(self.history) * step_seconds + self.decisions * _DECISION_SECONDS + network
        )

    def histories(self) -> list[Integers]:
        return np.split(self.history, self.plan[:, LENGTH].cumsum()[:-1])


@dataclass(frozen=True, eq=False)
class Shard:
    """Some planned games. Without a lesson they are a match, in which every seat plays its best."""

    model: Model
    rival: Model
    """It plays the plan's `RIVAL_SEATS`."""
    rewards: Rewards
    plan: Integers
    script: Integers
    lesson: Lesson | None = None

    def run(self, encoding: Encoding, cancelled: Callable[[], bool]) -> ShardResult:
        """Play and learn. The result depends on nothing but the shard.

        Raises:
            CancelledError: Soon after `cancelled` is true.
            RulesFault: If the rules fail.
        """
        runner, rewards = runtime_of(encoding.game).runner(), self.rewards
        runner.enter(None)
        player = companion(runner, SelfPlay, ENTRIES)
        for is_rival, model in (False, self.model), (True, self.rival):
            if model.tables.is_new_to(runner, (SelfPlay, is_rival)):
                player.configure(is_rival, *model.tables.packed(encoding))
        player.begin(encoding.running_score, rewards.is_contested, rewards.mean, rewards.deviation)
        if self.lesson is not None:
            player.teach(*self.lesson[:-3], *map(flat, self.lesson[-3:]))
        plan, gradient = self.plan.copy(), aligned(0 if self.lesson is None else self.model.tables.size)
        results = np.zeros((len(plan), encoding.players, RESULT_COLUMNS), np.float32)
        census = np.zeros((len(encoding.features) * bool(self.lesson), CENSUS_COLUMNS), np.float32)
        arrays: list[NDArray[Any]] = [
            plan,
            self.script,
            results,
            self.model.weights,
            self.rival.weights,
            gradient,
            census,
        ]
        arguments = *map(flat, arrays), *encoding.workspace(runner, _KEPT_FLOATS)
        try:
            for done, size in slices(len(plan)):
                if cancelled():
                    raise CancelledError
                player.play(done, size, *arguments)
        except CancelledError:
            raise
        except Exception as error:
            _fail(encoding, player, error)
        totals, (offers, takes) = (
            np.zeros(TOTALS, np.float32),
            np.zeros((2, len(encoding.keys.names)), np.int64),
        )
        meetings = np.zeros((2, len(self.lesson.novelties) if self.lesson else 0), np.int64)
        player.copy_totals(flat(totals), flat(offers), flat(takes), flat(meetings))
        counts = int(totals[KEPT]), float(totals[SQUARES]), float(totals[ROWS]), int(totals[COUNTED])
        return ShardResult(
            plan, results, _history(player), *counts, gradient, census, offers, takes, meetings
        )


class Threads(contextlib.AbstractContextManager["Threads"]):
    """Runs shards on this machine. Machine code does not hold the GIL."""

    def __init__(self, encoding: Encoding, count: int) -> None:
        self.count = count if encoding.game.engine == "compiled" else 1
        self._deadline = math.inf
        self._encoding = encoding
        self._pool = ThreadPoolExecutor(self.count, "training")

    def __enter__(self) -> Threads:
        companion(runtime_of(self._encoding.game).runner(), SelfPlay, ENTRIES)
        # The optimiser's matrices are small, and idle threads of BLAS would spin on the workers' cores.
        self._limits = threadpool_limits(1, "blas")
        return self

    def __exit__(self, *exception: object) -> None:
        self._deadline = -math.inf
        self._pool.shutdown(cancel_futures=True)
        self._limits.restore_original_limits()

    def run(self, shards: Sequence[Shard]) -> Iterator[ShardResult]:
        def run(shard: Shard) -> ShardResult:
            return shard.run(self._encoding, lambda: time.perf_counter() > self._deadline)

        return (map if self.count == 1 else self._pool.map)(run, shards)

    @contextlib.contextmanager
    def until(self, deadline: float) -> Iterator[None]:
        """End the block, and drop the shards in hand, when `time.perf_counter()` passes the deadline."""
        self._deadline = deadline
        try:
            with contextlib.suppress(CancelledError):
                yield
        finally:
            self._deadline = math.inf


def _history(player: SelfPlay) -> Integers:
    words = np.zeros(player.copy_history(flat(np.zeros(0, np.int64))), np.int64)
    player.copy_history(flat(words))
    return words.reshape(-1, 2)


def _fail(encoding: Encoding, player: SelfPlay, error: Exception) -> NoReturn:
    events = [(seat, number) for seat, number in _history(player)[player.last_game_start() // 2 :].tolist()]
    Trajectory(build_of(encoding.game), Opening(player.last_seed())).fail(error, events)
