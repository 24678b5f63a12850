"""Turning a failure in either engine into the author's own exception, with a record that repeats it."""

from __future__ import annotations

import collections
import itertools
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Final, NoReturn

from playtable import compiler
from playtable.engine.loading.builds import Build
from playtable.engine.records.fault_messages import CompiledOnlyFault, fault_of
from playtable.engine.records.format import Activity, extend_to_fault, write_record
from playtable.engine.records.history import Opening, Step, moves_of, steps_to
from playtable.engine.running.backends import Event, Position, Runner
from playtable.errors import RulesFault, UsageError
from playtable.rules.flow.journal import RESAMPLED
from playtable.rules.game import flow_of

_IMAGINED: Final = (
    "\nThis happened in a position that a bot imagined. If it could never arise, tell bots what everybody "
    "knows: `among=` for a Secret, or `rule_out` for a hand."
)


@dataclass(frozen=True)
class InterpretedStep:
    """A step, with the position after it under CPython."""

    step: Step
    position: Position

    def __post_init__(self) -> None:
        self.step.interpreted = weakref.ref(self)
        _latest.append(self)


_latest: Final = collections.deque[InterpretedStep](maxlen=8)
"""Kept alive, so that looking at a copy of each state in turn does not replay the game for each."""


@dataclass(frozen=True)
class Trajectory:
    """The way to a position: its opening and its steps. `last` is None before the set-up has run."""

    build: Build
    opening: Opening
    last: Step | None = None
    interpreted: InterpretedStep | None = None

    def rerun(self, more: Iterable[Event] = ()) -> Position:
        """Play to the last step under CPython, from the latest position still kept, and then some more."""
        runner = self.build.interpreted.runner()
        if (kept := self._latest_kept()) is None:
            return self.run_in(runner, more)
        return _played(runner, kept.position, steps_to(self.last, kept.step), more)

    def run_in(self, runner: Runner, more: Iterable[Event] = ()) -> Position:
        """Play from the opening to the last step in any runner, and then some more."""
        return _played(runner, self.opening.start(runner), steps_to(self.last)[1:], more)

    def _latest_kept(self) -> InterpretedStep | None:
        step = self.last
        while step is not None:
            kept: InterpretedStep | None = None if step.interpreted is None else step.interpreted()
            if kept is not None:
                return kept
            step = step.previous
        return self.interpreted

    def fail(
        self, error: Exception, events: Sequence[Event] = (), activity: Activity = "playing"
    ) -> NoReturn:
        """Report an error that came after these further events. CPython judges one from machine code."""
        cause: BaseException = error
        kind = RulesFault
        if isinstance(error, compiler.NativeFault):
            repeated = None if error.is_final else self._in_python(error, events, activity)
            cause = repeated or error.exception()
            if repeated is None and not error.is_final:
                kind = CompiledOnlyFault
        if isinstance(cause, UsageError) and self.opening.chance:
            raise UsageError(str(cause)) from None
        record = write_record(self.build, self.opening, self.last)
        # A misspelt name fails in any position. An attribute of None may well come of a wrong guess.
        is_typo = isinstance(cause, NameError) or (
            isinstance(cause, AttributeError) and cause.obj is not None
        )
        advice = _IMAGINED if self._is_imagined(events) and not is_typo else ""
        raise fault_of(cause, extend_to_fault(record, self.build, events, activity), advice, kind) from cause

    def _is_imagined(self, events: Sequence[Event]) -> bool:
        """Whether hidden things were guessed on the way. A failure of the guess itself says so already."""
        earlier = [*(step.event for step in steps_to(self.last)), *events[:-1]]
        return bool(flow_of(self.build.rules).secrets.hidden_states) and any(
            seat <= RESAMPLED for seat, _ in earlier
        )

    def _in_python(
        self, fault: compiler.NativeFault, events: Sequence[Event], activity: Activity
    ) -> Exception | None:
        try:
            repeat(self.rerun(events), activity)
        except Exception as error:
            if error.__context__ is fault:
                error.__context__ = None
            return error
        return None


def _played(runner: Runner, position: Position, steps: list[Step], more: Iterable[Event]) -> Position:
    if position.checkpoint is None:
        moves = moves_of(list(itertools.takewhile(lambda step: not step.resampled, steps)))
        if len(whole := [move for move in moves if not move[-1].is_waiting]) > 1:
            position = runner.after_moves(position, [[step.event for step in move] for move in whole])
            steps = steps[sum(map(len, whole)) :]
    for seat, number in [*(step.event for step in steps), *more]:
        position = runner.step(position, seat, number)
    return position


def repeat(position: Position, activity: Activity) -> None:
    """Call the parts of the rules that playing alone does not reach, as a fault's `activity` did."""
    if activity in ("listing", "searching"):
        simulator = position.runtime.runner().enter(position)
        for seat in range(simulator.seat_count()):
            simulator.list_actions(seat)
        if activity == "searching":
            if position.checkpoint is None:
                for seat in range(simulator.seat_count()):
                    simulator.value_to(seat)
            simulator.play_out(0, True)
