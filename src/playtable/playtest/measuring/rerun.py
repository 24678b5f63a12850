"""Running a finished game again under CPython, on one rules object and with no copies."""

from __future__ import annotations

import traceback
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playtable.compiler.snapshots import SnapshotStore
from playtable.engine.loading.builds import Build
from playtable.engine.records.fault_messages import is_library
from playtable.engine.running.backends import Event
from playtable.engine.running.simulator import Simulator
from playtable.errors import RulesError
from playtable.rules.flow.decisions import Waiting
from playtable.rules.flow.ending import GameOver
from playtable.rules.flow.questions import await_move, follow_journal
from playtable.rules.game import Game, flow_of


class Call(NamedTuple):
    """A function that was running, and where."""

    function: str
    file: str
    line: int
    is_authors: bool


class Rerun:
    """A finished game, played again in place.

    Every answer is known beforehand, so no move has to wait and run again.
    """

    def __init__(self, build: Build, seed: int, events: Sequence[Event]) -> None:
        self.rules = build.copier.copy(build.rules)
        flow_of(self.rules).chance.state = seed
        self.ended_in: list[Call] = []
        """The calls that were running when the game ended, the innermost last."""
        self._simulator = Simulator(SnapshotStore(self.rules, build.copier))
        self._events = events
        self._first_answer = build.actions.action_space.first_answer

    def __iter__(self) -> Iterator[range]:
        """Stop before each move, with the steps of it and its answers. The set-up's answers come first."""
        moves = [step for step, (_, number) in enumerate(self._events) if number < self._first_answer]
        for place, (first, end) in enumerate(zip([0, *moves], [*moves, len(self._events)], strict=True)):
            if place:
                yield range(first, end)
            for seat, number in self._events[first:end]:
                flow_of(self.rules).decisions.note(seat, number)
            if place < len(moves):
                self._simulator._run()
        self._finish()

    def _finish(self) -> None:
        try:
            follow_journal(flow_of(self.rules))
            await_move(flow_of(self.rules))
        except GameOver as over:
            codes = [(frame.f_code, line) for frame, line in traceback.walk_tb(over.__traceback__)]
            self.ended_in = [
                Call(code.co_name, code.co_filename, line, not is_library(code.co_filename))
                for code, line in codes
            ]
            return
        except Waiting:
            pass
        raise RulesError(
            "A finished game did not end when it was played again. Rules may depend only on the game's "
            "attributes and its own chance, and a counter or a running score may only look."
        )


def rules_as_dealt(build: Build, seed: int, events: Sequence[Event]) -> Game:
    """Return the rules object of a game as it stood before its first move."""
    rerun = Rerun(build, seed, events)
    next(iter(rerun), None)
    return rerun.rules


def rules_at_the_end(build: Build, seed: int, events: Sequence[Event]) -> Game:
    """Return the rules object of a finished game."""
    rerun = Rerun(build, seed, events)
    for _ in rerun:
        pass
    return rerun.rules
