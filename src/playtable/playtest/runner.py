"""Running a playtest: handing out ranges of games, and adding up their tallies in order."""

from __future__ import annotations

import collections
import contextlib
import secrets
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Final

from playtable.engine import LoadedGame, load, replay
from playtable.engine.arguments import checked_number, checked_seed
from playtable.engine.sources import GameSpec
from playtable.errors import PlaytableError, RulesFault
from playtable.playtest.lineup import lineup_for
from playtable.playtest.report import Report, report_of
from playtable.playtest.series import Series
from playtable.playtest.tally import Tally
from playtable.playtest.workers import Share, Workers, core_count, hire

_MOST_GAMES: Final = 10**15
_MOST_WORKERS: Final = 256

_RANGE_SECONDS: Final = 0.1
_LARGEST_RANGE: Final = 1 << 14
_BACKLOG: Final = 64
"""How many ranges, for each one in hand, may wait for an earlier and slower range to finish."""
_POLL_SECONDS: Final = 0.05


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a playtest. `report` is what a run of just its first `report.games` games gives."""

    def __init__(self, report: Report) -> None:
        super().__init__(f"after {report.games:,} of {report.requested_games:,} games")
        self.report = report


def playtest(
    game: LoadedGame | GameSpec,
    games: int = 1_000,
    bots: str | Sequence[str] = "mcts:200",
    *,
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool = False,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Have bots play many games, and report how the seats and the bots did.

    Args:
        game: What `playtable.load` returns, or its first argument.
        games: How many to play.
        bots: One description for every seat, or one for each.
        seed: Decides every game, unless a bot's budget is a time. Without one, the report has a fresh one.
        workers: How many games to play at once. By default, one on each core. It changes no figure.
        rotate: Move every bot on by one seat after each game.
        progress: Called often, on this thread, with the count of finished games.
    """
    games = checked_number(games, "games", 1, _MOST_GAMES)
    cores = core_count()
    workers = cores if workers is None else checked_number(workers, "workers", 1, max(cores, _MOST_WORKERS))
    seed = secrets.randbelow(10**9) if seed is None else checked_seed(seed)
    if not isinstance(game, LoadedGame):
        game = load(game)
    series = Series(game, lineup_for(game, bots, rotate), seed)

    run = _Run(games, Tally.empty(series.lineup))
    try:
        with hire(series, min(workers, games)) as hired, run.noting_interrupts(hired.capacity > 1):
            run.finish(hired, progress)
    except KeyboardInterrupt:
        run.interrupted = True
    except BrokenExecutor:
        raise PlaytableError(
            "A worker process died; it may have run out of memory. Try again with one worker."
        ) from None
    except RulesFault as fault:
        raise _with_traceback(fault, game)  # noqa: B904 (the cause is the author's exception)
    report = report_of(series, run.tally, games)
    if run.interrupted:
        raise Interrupted(report)
    return report


def _with_traceback(fault: RulesFault, game: LoadedGame) -> RulesFault:
    """A traceback cannot leave its process, so a worker's fault is made to happen again here."""
    if fault.record is None or fault.__cause__ is None or fault.__cause__.__traceback__ is not None:
        return fault
    if game.engine == "interpreted":
        try:
            replay(fault.record, game, "interpreted")
        except RulesFault as repeated:
            return repeated
        except PlaytableError:
            pass  # Rules with a chance of their own need not take the same course twice.
        fault.__cause__ = None
    return fault


class _Run:
    """`tally` always holds games 0 to n - 1, never a later game that happened to finish sooner.

    So a run that is cut short does not favour short games, and a fault is always the earliest one.
    """

    def __init__(self, games: int, tally: Tally) -> None:
        self.games = games
        self.tally = tally
        self.interrupted = False
        self._handed_out = 0
        self._range_size = 1
        self._ranges = collections.deque[Future[Share]]()

    def finish(self, workers: Workers, progress: Callable[[int], object] | None) -> None:
        busy: set[Future[Share]] = set()
        while self.tally.games < self.games and not self.interrupted:
            if progress is not None:
                progress(self.tally.games)
            while len(busy) < workers.capacity and self._may_hand_out(workers):
                busy.add(self._hand_out(workers))
            finished, busy = wait(busy, _POLL_SECONDS, FIRST_COMPLETED)
            for future in finished:
                if future.exception() is None:
                    self._resize(future.result())
            while self._ranges and self._ranges[0].done():
                self.tally += self._ranges.popleft().result().tally
        if progress is not None:
            progress(self.tally.games)

    def _may_hand_out(self, workers: Workers) -> bool:
        return self._handed_out < self.games and len(self._ranges) < _BACKLOG * workers.capacity

    def _hand_out(self, workers: Workers) -> Future[Share]:
        size = min(self._range_size, self.games - self._handed_out)
        self._ranges.append(workers.submit(self._handed_out, size))
        self._handed_out += size
        return self._ranges[-1]

    def _resize(self, share: Share) -> None:
        """Aim for ranges short enough that little is lost to Ctrl-C, growing warily as games vary."""
        played = share.tally.games
        fitting = int(played * _RANGE_SECONDS / max(share.seconds, 1e-6))
        self._range_size = max(1, min(fitting, 4 * played, _LARGEST_RANGE))

    @contextlib.contextmanager
    def noting_interrupts(self, wanted: bool) -> Iterator[None]:
        """Turn Ctrl-C into a flag, since an exception at a random line could leave a pool's lock held."""
        if not (
            wanted
            and threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        ):
            yield
            return
        signal.signal(signal.SIGINT, lambda *_: setattr(self, "interrupted", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
