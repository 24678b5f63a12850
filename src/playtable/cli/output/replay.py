"""What `playtable replay` shows."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from playtable.cli.loading import Setup
from playtable.cli.output.failures import show_fault
from playtable.cli.output.screen import show_log, show_position, show_standing
from playtable.cli.output.terminal import counted, is_conversation, plain, say, warn
from playtable.cli.records import read_record
from playtable.engine import State
from playtable.engine.arguments import quoted
from playtable.engine.internals import length_of
from playtable.errors import RecordError, RulesFault, UsageError, suggest


def show_replay(path: Path, game: str | None, setup: Setup, steps: bool, seat: str | None) -> None:
    """Print a record's log and last position, or with `steps` every position."""
    record = read_record(path)
    viewer = _Viewer(steps, seat)
    try:
        try:
            for state in setup.follow(record, path, game):
                viewer.arrive(state)
        except (RecordError, RulesFault):
            viewer.catch_up()
            raise
        viewer.catch_up()
        assert viewer.state is not None
        show_standing(viewer.state)
    except RulesFault as fault:
        # The file that was replayed repeats this fault, so there is no need to save another.
        show_fault(fault)
        sys.exit(1)
    if record.get("fault"):
        warn("This record was saved when the rules failed. They no longer fail here.")


def _seat_named(text: str, names: Sequence[str]) -> int:
    numbers = [str(seat) for seat in range(len(names))]
    for choices in (numbers, [name.casefold() for name in names]):
        if (word := text.strip().casefold()) in choices:
            return choices.index(word)
    raise UsageError(f"There is no seat {quoted(text)}. {suggest(text, [*names, *numbers])}")


class _Viewer:
    """Prints a replay's positions as they arrive."""

    def __init__(self, steps: bool, seat: str | None) -> None:
        self._named = seat
        self._seat: int | None = None
        self.state: State | None = None
        """The last one that kept to the record's course."""
        self._steps = steps
        self._pausing = steps and is_conversation()
        self._shown: State | None = None
        self._logged = -1

    def arrive(self, state: State) -> None:
        if self.state is None:
            self._seat = None if self._named is None else _seat_named(self._named, state.game.seat_names)
            say(Text.assemble(plain(state.game.title, "bold"), f", {counted(state.game.players, 'player')}"))
        elif self._pausing:
            self._pause()
        self.state = state
        if self._steps:
            self.catch_up()

    def catch_up(self) -> None:
        if self.state is not None and self.state is not self._shown:
            self._shown = self.state
            if log := self.state.log(self._seat, since=self._logged):
                say()
                show_log(self.state, log)
            self._logged = length_of(self.state)
            show_position(self.state, self._seat)

    def _pause(self) -> None:
        try:
            answer = input("\nEnter for the next action, or `end` to skip: ")
        except EOFError:
            answer = "end"
        if answer.strip():
            self._steps = self._pausing = False
