"""The bot that plays by a trained network, alone or under search."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any, Final

import numpy as np

from playtable.bots.base import Bot
from playtable.bots.finding import Trained
from playtable.engine import State
from playtable.engine.arguments import checked_seat
from playtable.engine.internals import (
    build_of,
    last_step_of,
    live_rules_of,
    offered_to,
    opening_of,
    position_of,
    reporting_faults,
    retry_under_cpython,
    runtime_of,
    trajectory_of,
)
from playtable.engine.records.history import Step, steps_to
from playtable.engine.running.backends import Position, Runner
from playtable.engine.sampling.histories import History
from playtable.engine.sampling.samples import state_of
from playtable.errors import UsageError
from playtable.learning.bot_file import parse
from playtable.learning.encoding import Encoding, companion, flat
from playtable.learning.model import Model
from playtable.learning.search import ENTRIES, GuidedSearch
from playtable.rl.observing import CompiledObserver

_USUAL_ITERATIONS: Final = 300
_USUAL_SECONDS: Final = 0.01
"""With no budget, a search also stops after this much processor time."""
_LARGEST_SLICE: Final = 256
_USUAL_RATE: Final = 20_000
"""The iterations that a second is taken to be worth, in sizing a search's particles."""
_ITERATIONS_PER_PARTICLE: Final = 12
_MOST_PARTICLES: Final = 400
_LEAST_EFFORT: Final = 1_000
_EFFORT_PER_ITERATION: Final = 10
"""How many moves may be replayed to draw the particles."""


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
        self._followed: tuple[Step, Position] | None = None
        """The last step that it was shown, and the position there in the game that observes itself."""
        self.simulations = 0
        """How many iterations all its searches have run."""

    def _pick(self, state: State, seat: int, offered: list[int]) -> int:
        seed = self._rng.word()
        encoding = Encoding.of(state.game)
        model = self._file.model_for(encoding, self._trained.file)
        if len(offered) == 1:
            return offered[0]
        return retry_under_cpython(
            state, lambda: self._search(state, seat, seed, Encoding.of(state.game), model)
        )

    def policy(self, state: State, seat: int | None = None) -> dict[int, float]:
        """Return the probability with which the policy alone takes each action, by the action's number."""
        seat = state.seat if seat is None else checked_seat(seat, state.game.players)
        if seat is None or not (offered := offered_to(state, seat)):
            raise UsageError("There is no policy for a seat that cannot act.")
        actions, chances = np.zeros(len(offered), np.int64), np.zeros(len(offered), np.float32)

        def evaluate() -> int:
            encoding = Encoding.of(state.game)
            runner, position = self._follow(state, encoding)
            search, arrays = self._prepared(
                runner, encoding, self._file.model_for(encoding, self._trained.file)
            )
            runner.enter(position)
            with reporting_faults(state, "describing"):
                search.begin(seat, 0, *arrays)
            return search.copy_policy(flat(actions), flat(chances))

        count = retry_under_cpython(state, evaluate)
        shares = chances[:count].astype(float)
        return dict(zip(actions[:count].tolist(), (shares / shares.sum()).tolist(), strict=True))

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
        runner, position = self._follow(state, encoding)
        search, arrays = self._prepared(runner, encoding, model)
        iterations, spent = self._trained.iterations, self._stopwatch()
        if iterations is None:
            # Samples that fit all that a seat has seen take longer than the usual budget. And a search
            # knows nothing of what the others' choices say about their cards, so it would unlearn bluffing.
            iterations = 0 if encoding.has_secrets else _USUAL_ITERATIONS
        particles, begun = self._particles(state, seat, seed, iterations, spent), 0

        def search_afresh() -> None:
            runner.simulator.drop_particles()
            for history in particles:
                runner.prepare(0, (), opening_of(state).record_format)
                runner.follow(history.script)
                runner.simulator.keep_particle()
            runner.enter(position)
            search.begin(seat, seed, *arrays)
            search.run(begun, *arrays)

        try:
            search_afresh()
            while begun < iterations and (share := spent()) < 1 and not self._cancelled():
                fitting = 1 + int(begun * (1 - share) / 2) if share else _LARGEST_SLICE
                size = min(1 + 2 * begun, fitting, _LARGEST_SLICE, iterations - begun)
                begun += size
                search.run(size, *arrays)
        except Exception as error:
            if not particles:
                trajectory_of(state).fail(error, runner.trail_of(position, search_afresh), "searching")
            # The particle's own actions come first, and then the seed of its further chance.
            trail, history = runner.trail_of(None, search_afresh), particles[runner.simulator.last_particle()]
            (_, chance), *events = trail[len(history.events) :] or [(0, 0)]
            trajectory_of(state_of(history, state, chance)).fail(error, events, "searching")
        finally:
            runner.simulator.drop_particles()
        self.simulations += begun
        return search.best()

    def _stopwatch(self) -> Callable[[], float]:
        """Return a function that gives the share of a decision's time that is spent."""
        # The usual budget is of processor time, so that a busy machine does not make it smaller.
        is_usual = self._trained.iterations is None
        clock = time.thread_time if is_usual else time.perf_counter
        began, seconds = clock(), _USUAL_SECONDS if is_usual else self._trained.seconds or math.inf
        return lambda: (clock() - began) / seconds

    def _particles(
        self, state: State, seat: int, seed: int, iterations: int, spent: Callable[[], float]
    ) -> list[History]:
        """Draw histories to search from, in half the time at most. Most games need none."""
        iterations = int(min(iterations, (self._trained.seconds or math.inf) * _USUAL_RATE))
        count, found = min(-(-iterations // _ITERATIONS_PER_PARTICLE), _MOST_PARTICLES), []
        if count > 0:
            effort = _LEAST_EFFORT + _EFFORT_PER_ITERATION * iterations
            for history in build_of(state.game).sampler.histories(state, seat, seed, count, effort):
                found.append(history)
                if self._cancelled() or spent() > 1 / 2:
                    break
        return found

    def _follow(self, state: State, encoding: Encoding) -> tuple[Runner, Position]:
        """Return a runner that can observe, and the state's position in it."""
        runtime, own = runtime_of(encoding.game), position_of(state)
        if own.runtime is runtime:
            return runtime.runner(), own
        if not (runtime.is_compiled and own.runtime.is_compiled and opening_of(state).arrange is None):
            runner = CompiledObserver.of(build_of(state.game)).interpreted.runner()
            if own.runtime.is_compiled:
                live_rules_of(state)
                own = trajectory_of(state).rerun()
            return runner, own
        runner = runtime.runner()
        last, position = self._followed or (None, None)
        steps = steps_to(last_step_of(state), last)
        with reporting_faults(state, "describing"):
            if position is None or (steps and steps[0].previous is None):
                position, steps = opening_of(state).start(runner), steps[1:]
            for step in steps:
                position = runner.step(position, *step.event)
        self._followed = last_step_of(state), position
        return runner, position
