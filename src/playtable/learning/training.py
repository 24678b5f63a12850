"""A training run: its budget, its workers, and the matches that decide which bot is kept."""

from __future__ import annotations

import contextlib
import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

import numpy as np
from numpy.typing import NDArray

from playtable.engine import LoadedGame
from playtable.engine.arguments import checked_number, checked_seed, quoted
from playtable.errors import UsageError
from playtable.files import write_atomically
from playtable.learning.bot_file import parse, read_content
from playtable.learning.encoding import Encoding
from playtable.learning.itinerary import Itinerary
from playtable.learning.learner import Diverged, Learner
from playtable.learning.model import Model
from playtable.learning.shards import ShardRunner, Threads

USUAL_SECONDS: Final = 120
MOST_SECONDS: Final = 30 * 86_400
MOST_GAMES: Final = 10**12
MOST_WORKERS: Final = 256

_CHECKPOINTS: Final = 10
_FEWEST_ROUNDS: Final = 50
_SMALLEST_ROUND: Final = 16
_MATCH_SHARE: Final = 1 / 40
"""A match has this many games for each that was learnt from since the last checkpoint."""
_FEWEST_MATCH_GAMES: Final = 8
_MOST_MATCH_GAMES: Final = 1_000
_MOST_DIVERGENCES: Final = 3
_ROUT: Final = 0.35
"""A policy routs another if it gains this many standard deviations of one game's difference."""


@dataclass(frozen=True)
class Checkpoint:
    """How the newest policy fared in matches. In a contest, it takes each seat in turn against the rest."""

    games: int
    """How many this run has learnt from."""
    seconds: float
    is_contested: bool
    """If not, seats share one fate, and each policy plays them all."""
    payoff: str
    """What the figures are means of: `wins`, with a half for a draw, `score` or `stake`."""
    match_games: int
    against_random: float
    """Without a contest, what random play gets."""
    against_best: float
    """Against the best bot before this one. Without a contest, what the newest policy gets."""
    par: float
    """What that best bot gets in its place, on the same deals."""
    is_kept: bool
    """It is, unless it falls short of par by over two standard errors. On an excursion it must gain."""
    has_gained: bool
    """Whether it is above par by over two standard errors."""
    is_exploring: bool = False
    """Whether it is on an excursion, in search of another strategy, and has yet to catch up."""


@dataclass
class Training:
    """A run so far, or its result."""

    seed: int
    earlier_games: int = 0
    """How many the bot that it goes on from had learnt from."""
    games: int = 0
    seconds: float = 0.0
    progress: float = 0.0
    """The share of the budget that is spent."""
    checkpoints: list[Checkpoint] = field(default_factory=list)
    divergences: int = 0
    """How often the weights grew without bound, and learning went back to the best bot."""
    interrupted: bool = False

    @property
    def is_improving(self) -> bool:
        """Whether it is too early to tell, or one of the last two checkpoints beat the best before it."""
        return len(self.checkpoints) < 3 or any(checkpoint.has_gained for checkpoint in self.checkpoints[-2:])


def train(
    game: LoadedGame,
    out: str | os.PathLike[str],
    *,
    seconds: float | None = None,
    games: int | None = None,
    seed: int | None = None,
    workers: int = 1,
    start: str | os.PathLike[str] | None = None,
    progress: Callable[[Training], object] | None = None,
    cancelled: Callable[[], bool] | None = None,
    runner: ShardRunner | None = None,
) -> Training:
    """Train a bot by self-play. The best so far is written at each checkpoint, and after Ctrl-C.

    Args:
        game: As `playtable.load` gave it.
        out: The file to write, whose name ends in `.bot`. Whatever is there is replaced.
        seconds: How long to train for, once the game is compiled. The default is two minutes.
        games: How many games to learn from instead. A seed then gives the same file on any number of workers.
        seed: Decides all chance. By default, a fresh one.
        workers: How many threads play.
        start: A bot's file to go on from.
        progress: Called often with the run so far.
        cancelled: Asked often whether to stop as after Ctrl-C.
        runner: Runs the shards elsewhere than on this process's threads.

    Raises:
        UsageError: If an argument is wrong, or `start` is damaged or for other rules.
        RulesFault: If the rules fail. The last checkpoint stays.

    Example:
        train(playtable.load("connect-four"), "four.bot", seconds=30, workers=2)
    """
    if seconds is not None and games is not None:
        raise UsageError("Give a budget of seconds or of games, not both.")
    if games is not None:
        games = checked_number(games, "games", 1, MOST_GAMES)
    elif not isinstance(seconds := USUAL_SECONDS if seconds is None else seconds, int | float) or not (
        0 < seconds <= MOST_SECONDS
    ):
        raise UsageError(f"`seconds` must be above 0 and at most {MOST_SECONDS:,}, not {quoted(seconds)}.")
    workers, state = checked_number(workers, "workers", 1, MOST_WORKERS), Training(checked_seed(seed))
    path = checked_name(out)
    earlier = None if start is None else (parse(read_content(Path(start)), str(start)), str(start))
    encoding = Encoding.of(game)
    with Threads(encoding, workers) as threads:
        learner = Learner(encoding, state.seed, runner or threads.run, earlier)
        state.earlier_games = learner.earlier_games
        if games is None:
            # Such a run cannot be repeated anyway, so it may keep every worker busy from the start.
            learner.least_shards = workers if runner else threads.count
        report = progress or (lambda _: None)
        _Run(
            learner, Model.blank(encoding), threads, path, state, seconds, games, report, cancelled or bool
        ).finish()
    return state


def checked_name(out: str | os.PathLike[str]) -> Path:
    """Return the path of a bot's file, or raise `UsageError` if it would not be taken for one."""
    path = Path(os.path.expanduser(out))
    if path.suffix.lower() != ".bot" or "," in path.name:
        example = path.stem.replace(",", "-") or "my"
        raise UsageError(
            f"A bot's file has a name like {example}.bot, with no comma, and not {quoted(str(out))}."
        )
    return path


@dataclass
class _Run:
    learner: Learner
    random: Model
    threads: Threads
    path: Path
    state: Training
    seconds: float | None
    games: int | None
    report: Callable[[Training], object]
    cancelled: Callable[[], bool]

    def __post_init__(self) -> None:
        self._best = self.learner.average
        self._itinerary = Itinerary(self.learner, _CHECKPOINTS)
        self._judged_games = 0
        self._judging_seconds = 0.0
        self._began = time.perf_counter()

    def finish(self) -> None:
        tenth = 1
        try:
            for tenth in range(1, _CHECKPOINTS + 1):
                self._learn_until(tenth / _CHECKPOINTS)
                is_rout = self._judge(tenth)
                self._itinerary.steer(tenth, self._best, is_rout)
        except KeyboardInterrupt:
            self.state.interrupted = True
            with contextlib.suppress(KeyboardInterrupt), self.threads.until(time.perf_counter() + 3):
                self._judge(tenth)
        self.state.seconds = time.perf_counter() - self._began

    def _learn_until(self, goal: float) -> None:
        learner, state = self.learner, self.state
        # The last matches are to end on time too.
        seconds = math.inf if self.seconds is None else max(self.seconds - self._judging_seconds, 1e-9)
        # However short the time, there is a bot at the end of it.
        with self.threads.until(self._began + seconds if learner.games else math.inf):
            is_due = True
            while is_due and state.divergences < _MOST_DIVERGENCES:
                if self.cancelled():
                    raise KeyboardInterrupt
                is_due = state.progress < goal or not learner.games
                try:
                    if is_due:
                        learner.play_round(
                            self._itinerary.progress_of_stage(state.progress), self._most_in_a_round()
                        )
                    else:
                        learner.finish_round()
                except Diverged:
                    state.divergences += 1
                    learner.go_back_to(self._best)
                state.games, state.seconds = learner.games, time.perf_counter() - self._began
                state.progress = min(
                    1.0, learner.begun_games / self.games if self.games else state.seconds / seconds
                )
                self.report(state)

    def _most_in_a_round(self) -> float:
        """However few the games, there are enough rounds to learn in."""
        if self.games is None:
            return math.inf
        return min(self.games - self.learner.begun_games, max(self.games // _FEWEST_ROUNDS, _SMALLEST_ROUND))

    def _judge(self, tenth: int) -> bool:
        """Play the newest policy's matches, write it unless it is worse, and say if it routs the best."""
        learner, state, began = self.learner, self.state, time.perf_counter()
        if learner.games == self._judged_games:
            if state.earlier_games and not learner.games:
                self._write(0)
            return False
        games = round((learner.games - self._judged_games) * _MATCH_SHARE)
        games, seed = min(max(games, _FEWEST_MATCH_GAMES), _MOST_MATCH_GAMES), learner.draw_seed()
        newest, is_contested = learner.average, learner.rewards.is_contested
        payoff, own = learner.match(newest, self._best, games, seed)
        _, par = learner.match(self._best, self._best, games, seed)
        _, easy = learner.match(
            newest if is_contested else self.random, self.random, games, seed, is_varied=False
        )
        gain, error = _mean_and_error(own - par)
        is_kept = gain >= -2 * error or not (state.checkpoints or state.earlier_games)
        if is_away := self._itinerary.is_away(tenth):
            is_kept = gain > 2 * error  # What was learnt for a subsidy gets no benefit of the doubt.
        if is_kept:
            self._best = newest
        if is_kept or not state.checkpoints:
            self._write(learner.games * is_kept)
        learner.league.admit(newest)
        self._judged_games, self._judging_seconds = learner.games, time.perf_counter() - began
        figures = float(easy.mean()), float(own.mean()), float(par.mean())
        state.seconds = time.perf_counter() - self._began
        state.checkpoints.append(
            Checkpoint(
                learner.games,
                state.seconds,
                is_contested,
                payoff,
                len(own),
                *figures,
                is_kept,
                gain > 2 * error,
                is_away and not is_kept,
            )
        )
        self.report(state)
        return is_kept and gain > _ROUT * error * math.sqrt(len(own))

    def _write(self, games: int) -> None:
        try:
            write_atomically(self.path, self.learner.file_of(self._best, games).as_bytes())
        except OSError as error:
            raise UsageError(f"Cannot write {self.path}: {error.strerror}.") from None


def _mean_and_error(figures: NDArray[np.float64]) -> tuple[float, float]:
    return float(figures.mean()), float(figures.std()) / math.sqrt(len(figures))
