"""The bot that plays by a trained network, alone or under search."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any, Final

import numpy as np

from playtable.bots.base import Bot
from playtable.bots.determinizations import Determinizations, searchable
from playtable.bots.finding import Trained
from playtable.bots.inference import is_worth_histories, weigh
from playtable.engine import State
from playtable.engine.arguments import checked_seat
from playtable.engine.internals import (
    offered_to,
    reporting_faults,
    retry_under_cpython,
    trajectory_of,
)
from playtable.engine.running.backends import Position, Runner
from playtable.errors import UsageError
from playtable.learning.bot_file import parse
from playtable.learning.encoding import Encoding, companion, flat
from playtable.learning.following import Follower
from playtable.learning.model import Model
from playtable.learning.search import ENTRIES, GuidedSearch

_USUAL_ITERATIONS: Final = 300
_USUAL_SECONDS: Final = 0.01
"""With no budget, a search also stops after this much processor time."""
_LARGEST_SLICE: Final = 256
_USUAL_RATE: Final = 20_000
"""The iterations that a second is taken to be worth, in sizing a search's particles."""


class TrainedBot(Bot):
    """Plays by the network in a `.bot` file.

    Args:
        spec: The file's name and content, and the budget.
        seed: Decides its choices.
        cancelled: Asked every few milliseconds whether to give the best action so far.

    Raises:
        UsageError: If the file is damaged.
    """

    def __init__(self, spec: Trained, seed: int, cancelled: Callable[[], bool] | None = None) -> None:
        super().__init__(spec, seed)
        self._trained = spec
        self._file = parse(spec.content, spec.file)
        self._cancelled = cancelled or bool
        self._follower = Follower()
        self.simulations = 0
        """How many iterations all its searches have run."""

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        seed = self._rng.word()
        encoding = Encoding.of(state.game)
        model = self._file.model_for(encoding, self._trained.file)
        if len(offered) == 1:
            return offered[0]
        if self._trained.iterations:
            state = searchable(state, seat, seed)
        return retry_under_cpython(
            state, lambda: self._search(state, seat, seed, Encoding.of(state.game), model)
        )

    def policy(self, state: State, seat: int | None = None) -> dict[int, float]:
        """Return the probability with which the policy alone takes each action, by the action's number."""
        seat = state.seat if seat is None else checked_seat(seat, state.game.players)
        if seat is None or not (offered := offered_to(state, seat)):
            raise UsageError("There is no policy for a seat that cannot act.")

        def evaluate() -> dict[int, float]:
            encoding = Encoding.of(state.game)
            runner, position = self._follower.follow(state, encoding.game)
            search, arrays = self._prepared(
                runner, encoding, self._file.model_for(encoding, self._trained.file)
            )
            runner.enter(position)
            with reporting_faults(state, "describing"):
                search.begin(seat, 0, *arrays)
            return _policy_of(search, len(offered))

        return retry_under_cpython(state, evaluate)

    def _prepared(
        self, runner: Runner, encoding: Encoding, model: Model
    ) -> tuple[GuidedSearch, tuple[Any, ...]]:
        """Return a runner's search, ready for this bot, and the arrays that its methods take."""
        search, rewards = companion(runner, GuidedSearch, ENTRIES), self._file.rewards
        if model.tables.is_new_to(runner, GuidedSearch):
            search.configure(*model.tables.packed(encoding))
            search.set_rewards(
                encoding.running_score,
                encoding.has_secrets,
                rewards.is_contested,
                rewards.mean,
                rewards.deviation,
            )
        return search, (flat(model.weights), *encoding.workspace(runner))

    def _search(self, state: State, seat: int, seed: int, encoding: Encoding, model: Model) -> int:
        runner, position = self._follower.follow(state, encoding.game)
        search, arrays = self._prepared(runner, encoding, model)
        iterations, spent = self._trained.iterations, self._stopwatch()
        if iterations is None:
            # Samples take longer than the usual budget. And a search is a best response to the policy,
            # which is easier to exploit than the policy's own bluffing.
            iterations = 0 if encoding.has_secrets else _USUAL_ITERATIONS
        if iterations == 0:
            runner.enter(position)
            with reporting_faults(state, "searching"):
                search.begin(seat, seed, *arrays)
            return search.best()

        def is_late() -> bool:
            return self._cancelled() or spent() > 1 / 2

        def policy(at: Position, mover: int) -> dict[int, float]:
            runner.enter(at)
            search.begin(mover, 0, *arrays)
            return _policy_of(search, len(at.offered) if mover == at.seat else state.game.action_count)

        expected = int(min(iterations, (self._trained.seconds or math.inf) * _USUAL_RATE))
        is_forced = encoding.has_secrets and is_worth_histories(state, seat)
        drawn, begun = Determinizations(state, seat, seed, expected, is_late, is_forced=is_forced), 0
        self._count_samples(len(drawn.histories), drawn.is_unfitted)
        weigh(drawn, seat, runner, policy, seed, is_late)

        def begin() -> None:
            runner.enter(position)
            search.begin(seat, seed, *arrays)

        def search_again() -> None:
            with drawn.kept_in(runner):
                begin()
                search.run(begun, *arrays)

        try:
            with drawn.kept_in(runner):
                begin()
                while begun < iterations and (share := spent()) < 1 and not self._cancelled():
                    fitting = 1 + int(begun * (1 - share) / 2) if share else _LARGEST_SLICE
                    size = min(1 + 2 * begun, fitting, _LARGEST_SLICE, iterations - begun)
                    begun += size
                    search.run(size, *arrays)
        except Exception as error:
            if drawn.histories:
                drawn.fail(error, runner, search_again)
            trajectory_of(state).fail(error, runner.trail_of(position, search_again), "searching")
        self.simulations += begun
        return search.best()

    def _stopwatch(self) -> Callable[[], float]:
        """Return a function that gives the share of a decision's time that is spent."""
        # The usual budget is of processor time, so that a busy machine does not make it smaller.
        is_usual = self._trained.iterations is None
        clock = time.thread_time if is_usual else time.perf_counter
        began, seconds = clock(), _USUAL_SECONDS if is_usual else self._trained.seconds or math.inf
        return lambda: (clock() - began) / seconds


def _policy_of(search: GuidedSearch, room: int) -> dict[int, float]:
    """Return the probabilities of a search's actions, of which there are at most `room`."""
    actions, chances = np.zeros(room, np.int64), np.zeros(room, np.float32)
    count = search.copy_policy(flat(actions), flat(chances))
    shares = chances[:count].astype(float)
    return dict(zip(actions[:count].tolist(), (shares / shares.sum()).tolist(), strict=True))
