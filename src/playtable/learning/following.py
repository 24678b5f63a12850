"""Finding a state's position in the game that observes itself, which a network needs."""

from __future__ import annotations

from playtable.engine import LoadedGame, State
from playtable.engine.internals import (
    build_of,
    last_step_of,
    live_rules_of,
    opening_of,
    position_of,
    reporting_faults,
    runtime_of,
    trajectory_of,
)
from playtable.engine.records.history import Step, steps_to
from playtable.engine.running.backends import Position, Runner
from playtable.rl.observing import CompiledObserver


class Follower:
    """Replays states' steps there, going on from the last state that it was shown where it can."""

    def __init__(self) -> None:
        self._followed: tuple[Step, Position] | None = None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Follower, ()

    def follow(self, state: State, observed: LoadedGame) -> tuple[Runner, Position]:
        """Return a runner that can observe, and the state's position in it."""
        runtime, own = runtime_of(observed), position_of(state)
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
