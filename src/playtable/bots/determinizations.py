"""The positions that a search's iterations start from, where dealing the unseen cards afresh will not do."""

from __future__ import annotations

import contextlib
import random
from collections.abc import Callable, Iterator
from typing import Final, NoReturn

from playtable.engine import State
from playtable.engine.internals import build_of, opening_of, position_of, trajectory_of
from playtable.engine.running.backends import Position, Runner, Runtime
from playtable.engine.sampling.arranged import disguised, needs_disguise
from playtable.engine.sampling.histories import History
from playtable.engine.sampling.samples import state_of
from playtable.engine.sampling.sealed import before, sealed_actions, seat_of
from playtable.rules.flow.chance import derive_seed

_FEWEST: Final = 8
_MOST: Final = 400
_MOST_GUESSES: Final = 30
_ITERATIONS_EACH: Final = 10
_LEAST_EFFORT: Final = 100
_EFFORT_PER_ITERATION: Final = 3
"""How many moves may be replayed to draw the histories."""
_ANCHOR_LEVEL: Final = 999


def searchable(state: State, seat: int, seed: int) -> State:
    """Return the state to search: itself or, if it was arranged and hides plain values, a guess at it."""
    return disguised(state, seat, seed) if needs_disguise(state) else state


class Determinizations:
    """Histories for one search by one seat. With none, its iterations deal the unseen cards afresh.

    Args:
        iterations: About how many the search will run. A longer one gets more histories.
        is_late: Asked after each history whether to draw no more.
        is_forced: Draw whole histories even where dealing afresh would do, since their pasts are wanted.
    """

    def __init__(
        self,
        state: State,
        seat: int,
        seed: int,
        iterations: int,
        is_late: Callable[[], bool],
        *,
        is_forced: bool = False,
    ) -> None:
        count = min(max(_FEWEST, min(_MOST, iterations // _ITERATIONS_EACH)), 1 + iterations // 4)
        effort = _LEAST_EFFORT + _EFFORT_PER_ITERATION * iterations
        draw = build_of(state.game).sampler.draw(
            state, seat, seed, count, effort, is_whole=is_forced, is_forced=is_forced
        )
        self.state, self.anchor, self.is_unfitted = state, draw.anchor, draw.is_unfitted
        self.histories: list[History] = []
        self.sealed_by: list[int] = []
        """After `unseal`, the seats whose choices are to be made again, in order."""
        self._guesses: list[Position] = []
        """In an arranged game, what stands in for them."""
        while needs_disguise(state) and len(self._guesses) < min(count, _MOST_GUESSES) and not is_late():
            self._guesses.append(position_of(disguised(state, seat, derive_seed(seed, len(self._guesses)))))
        for history in draw.histories:
            self.histories.append(history)
            if is_late():
                break

    def unseal(self, seed: int) -> None:
        """Go back to before the choices that other seats have just sealed. A history has them at random."""
        if not self.histories or self.is_unfitted:
            return
        first, trials = self.histories[0], build_of(self.state.game).sampler.trials(self.state)
        if actions := sealed_actions(trials, first, random.Random(seed)):
            self.sealed_by = [seat_of(first, action) for action in actions]
            self.histories = [before(history, actions[0]) for history in self.histories]

    def start(self, runtime: Runtime) -> Position | None:
        """Return the position that the histories begin at, or None if that is the set-up."""
        return self.anchor.position(runtime) if self.anchor else None

    @contextlib.contextmanager
    def kept_in(self, runner: Runner) -> Iterator[None]:
        """Within this, `Simulator.resample` draws from the histories. If there are any, the last is live."""
        simulator = runner.simulator
        try:
            if self.anchor:
                runner.enter(self.start(runner.runtime)).save(_ANCHOR_LEVEL)
            for index, history in enumerate(self.histories):
                if index == 0 or history.script != self.histories[index - 1].script:
                    if self.anchor:
                        runner.enter(None).restore(_ANCHOR_LEVEL)
                    else:
                        runner.prepare(0, (), opening_of(self.state).record_format)
                    runner.follow(history.script)
                simulator.keep_particle()
            for position in self._guesses:
                runner.enter(position).keep_particle()
            yield
        finally:
            if self.histories or self._guesses:
                simulator.drop_particles()

    def fail(self, error: Exception, runner: Runner, work: Callable[[], object]) -> NoReturn:
        """Raise the fault of some work that used the histories, with a record of the imagined game."""
        trail = runner.trail_of(None, work)
        history = self.histories[runner.simulator.last_particle()]
        # The history's own events come first, and then the seed of its further chance.
        (_, seed), *events = trail[len(history.events) :] or [(0, 0)]
        trajectory_of(state_of(history, self.state, seed, self.anchor)).fail(error, events, "searching")
