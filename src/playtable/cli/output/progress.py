"""A run's progress bar, drawn on standard error if that is a terminal."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any, Final

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column

from playtable.cli.output.terminal import err
from playtable.playtest import Interrupted

_REDRAW_SECONDS: Final = 0.1


class ProgressBar:
    """Shows how many of a run's games are finished, and times the run."""

    def __init__(self, games: int = 0) -> None:
        # It is redrawn by `show`, as a thread of its own would keep the workers from being forked.
        self._bar = Progress(
            BarColumn(None, table_column=Column(ratio=1)),
            TextColumn("{task.description}"),
            TimeRemainingColumn(compact=True),
            console=err,
            auto_refresh=False,
            transient=True,
            expand=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=games)
        self._visible = err.is_interactive
        self._games, self._stage = games, "games"
        self._drawn = 0.0
        self.seconds = 0.0

    def run(self, play: Callable[..., Any], *arguments: object, **keywords: object) -> Any:
        """What `play` gives, or as much as it had at Ctrl-C. It is also passed `progress`."""
        began = time.perf_counter()
        try:
            return play(*arguments, **keywords, progress=self.show)
        except Interrupted as interruption:
            return interruption.report
        finally:
            self.seconds = time.perf_counter() - began
            if self._bar.live.is_started:
                self._bar.stop()

    def show(self, finished: int, total: int | None = None) -> None:
        self._games = total or self._games
        self._draw("games", f"{finished:,}/{self._games:,} games", finished, self._games)

    def show_stage(self, doing: str, share: float) -> None:
        """Show work that is not a count of games, such as training."""
        self._draw(doing, doing, share, 1)

    def _draw(self, stage: str, words: str, done: float, total: float) -> None:
        now = time.perf_counter()
        if stage != self._stage:
            self._stage = stage
            self._bar.reset(self._task)
        if self._visible and now - self._drawn >= _REDRAW_SECONDS:
            self._drawn = now
            self._bar.start()
            self._bar.update(self._task, description=words, completed=done, total=total, refresh=True)
