"""What `train` prints: a bar, a line for each checkpoint, and how to use the bot."""

from __future__ import annotations

import contextlib
import time
from pathlib import Path
from typing import Final

from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column

from playtable.cli.output.terminal import counted, err, say, warn
from playtable.engine import LoadedGame
from playtable.learning import Checkpoint, Training
from playtable.learning.encoding import Encoding

_REDRAW_SECONDS: Final = 0.1
_PAYOFFS: Final = {
    "wins": "its share of wins, with a half for a draw",
    "score": "its mean score",
    "stake": "its mean stake",
}


class TrainingDisplay(contextlib.AbstractContextManager["TrainingDisplay"]):
    """Follows a run that writes to `path`, and that may go on from `source`."""

    def __init__(self, game: LoadedGame, path: Path, source: Path | None) -> None:
        self._game, self._path, self._source = game, path, source
        self._bar = Progress(
            BarColumn(None, table_column=Column(ratio=1)),
            TextColumn("{task.fields[games]:,} games"),
            TimeRemainingColumn(compact=True),
            console=err,
            auto_refresh=False,
            transient=True,
            expand=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=1, games=0)
        self._drawn = 0.0
        self._shown: int | None = None

    def __enter__(self) -> TrainingDisplay:
        if Encoding.of(self._game).game.engine != "compiled":
            warn(
                f"{self._game.title} is not compiled, so it learns far more slowly, and on one "
                "core: what takes two minutes compiled will take most of a day.",
                "yellow",
            )
        return self

    def __exit__(self, *exception: object) -> None:
        self._hide_bar()

    def _hide_bar(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def show(self, run: Training) -> None:
        if self._shown is None:
            self._shown = 0
            say(f"Training for {self._game.title}, {counted(self._game.players, 'player')}, seed {run.seed}.")
            if self._source is not None:
                earlier = counted(run.earlier_games, "game")
                fresh = " Add --fresh to start again." if self._source == self._path else ""
                say(f"Going on from {self._source}, which learnt from {earlier}.{fresh}")
        for checkpoint in run.checkpoints[self._shown :]:
            self._hide_bar()
            if not self._shown:
                _show_heading(checkpoint)
            _show_row(checkpoint)
            self._shown += 1
        if err.is_interactive and (now := time.perf_counter()) - self._drawn >= _REDRAW_SECONDS:
            self._drawn = now
            self._bar.start()
            self._bar.update(self._task, completed=run.progress, games=run.games, refresh=True)

    def conclude(self, run: Training) -> None:
        self._hide_bar()
        say()
        if run.divergences:
            times = counted(run.divergences, "time")
            early = ", and then stopped" if run.progress < 1 and not run.interrupted else ""
            warn(f"Learning diverged and went back to the best bot {times}{early}.", "yellow")
        if not run.checkpoints:
            say(f"Stopped before there was a bot to keep, so {self._path} is as it was.")
            return
        kept = max((checkpoint.games for checkpoint in run.checkpoints if checkpoint.is_kept), default=0)
        stopped, games = "Stopped. " * run.interrupted, counted(run.earlier_games + kept, "game")
        say(f"{stopped}{self._path} holds the best bot, which learnt from {games}.")
        say("Name it wherever a bot goes, as in --bots.")


def _show_heading(checkpoint: Checkpoint) -> None:
    payoff = _PAYOFFS[checkpoint.payoff]
    if checkpoint.is_contested:
        say(f"The figures are {payoff}, as the newest policy takes each seat in turn.")
        say("Par is what the best bot so far gets against itself.")
        titles = "v. random", "v. best", "par"
    else:
        say(f"Each policy plays every seat, and the figures are {payoff}.")
        titles = "random", "newest", "best"
    say()
    say(f"{'time':>6}{'games':>13}{''.join(f'{title:>11}' for title in titles)}{'over':>7}", "bold")


def _show_row(checkpoint: Checkpoint) -> None:
    minutes, seconds = divmod(round(checkpoint.seconds), 60)
    figures = checkpoint.against_random, checkpoint.against_best, checkpoint.par
    verdict = "kept" if checkpoint.is_kept else "exploring" if checkpoint.is_exploring else "worse"
    say(
        f"{minutes:3}:{seconds:02}{checkpoint.games:13,}{''.join(f'{figure:11,.2f}' for figure in figures)}"
        f"{checkpoint.match_games:7,}  {verdict}"
    )
