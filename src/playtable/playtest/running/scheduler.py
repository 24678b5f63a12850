"""Handing out a job's games in ranges, here or on a cluster, and adding up their totals in order."""

from __future__ import annotations

import collections
import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import TYPE_CHECKING, Final, Generic, Self, TypeAlias

from playtable.engine import LoadedGame, replay
from playtable.engine.arguments import checked_number
from playtable.engine.internals import build_of, switch_to_cpython
from playtable.errors import CompileError, PlaytableError, RulesFault, UsageError
from playtable.playtest.running.jobs import Job, RangeResult, T, Workers, games_in
from playtable.playtest.running.workers import core_count, start_workers

if TYPE_CHECKING:
    from distributed import Client

    from playtable.playtest.running.cluster import Cluster

ClusterSpec: TypeAlias = "str | Client"
"""A Dask scheduler's address, or a client that is connected to one."""

MOST_GAMES: Final = 10**15

_MOST_WORKERS: Final = 256
_BACKLOG: Final = 64
"""How many ranges, for each one in hand, may wait for an earlier and slower range to finish."""
_POLL_SECONDS: Final = 0.05
_MOST_DEATHS: Final = 3
"""How often in a row processes may die without a game being added, before the rules are blamed."""


class JobScheduler:
    """Plays jobs here or on a cluster, which is joined at the first job and left with the `with` block."""

    def __init__(self, workers: int | None = None, cluster: ClusterSpec | None = None) -> None:
        if workers is not None and cluster is not None:
            raise UsageError("A cluster's own workers play its games. Give `workers` or `cluster`, not both.")
        cores = core_count()
        most = max(cores, _MOST_WORKERS)
        self._workers = cores if workers is None else checked_number(workers, "workers", 1, most)
        self.threads = self._workers
        """How many may work on this machine, where bots are trained even if a cluster plays the games."""
        self._cluster: Cluster | None = None
        if cluster is not None:
            from playtable.playtest.running import cluster as clusters

            self._cluster = clusters.Cluster(cluster)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._cluster is not None:
            self._cluster.close()

    def gather(self, job: Job[T], total: T, games: int, progress: Callable[[T], object] | None = None) -> T:
        """Go on from `total` until it holds that many games. After Ctrl-C it holds fewer.

        `progress` is called often, on this thread, with the total so far.
        """
        run = _Run(games, total, progress)
        try:
            self._finish(job, run)
        except KeyboardInterrupt:
            pass
        except RulesFault as fault:
            raise _with_traceback(fault, games_in(job))  # noqa: B904 (the cause is the author's exception)
        games_played = games_in(job)
        for index, reason in run.fallbacks.items():
            switch_to_cpython(games_played[index], reason)
        return run.total

    def _finish(self, job: Job[T], run: _Run[T]) -> None:
        deaths: collections.Counter[int] = collections.Counter()
        while (left := run.games - run.total.games) > 0:
            starting = (
                start_workers(job, min(self._workers, left))
                if self._cluster is None
                else self._cluster.start_workers(job)
            )
            try:
                with starting as workers, run.noting_interrupts(workers.capacity() > 1):
                    return run.finish(workers)
            except BrokenExecutor:
                deaths[run.total.games] += 1
                if deaths[run.total.games] == _MOST_DEATHS:
                    raise PlaytableError(
                        "A worker process died; it may have run out of memory. Try again with one worker."
                    ) from None


def _with_traceback(fault: RulesFault, games: list[LoadedGame]) -> RulesFault:
    """Return a worker's fault with its traceback, which cannot leave a process, by repeating it here."""
    if fault.record is None or fault.__cause__ is None or fault.__cause__.__traceback__ is not None:
        return fault
    for game in games:
        if build_of(game).source.reference == fault.record["game"]:
            try:
                replay(fault.record, game, game.engine)
            except RulesFault as repeated:
                return repeated
            except PlaytableError:
                pass  # Rules with a chance of their own need not take the same course twice.
            fault.__cause__ = None
    return fault


class _Run(Generic[T]):
    """One job in progress.

    `total` always holds games 0 to n - 1, never a later game that happened to finish sooner.

    So a run that is cut short does not favour short games, and a fault is always the earliest one.
    """

    def __init__(self, games: int, total: T, progress: Callable[[T], object] | None) -> None:
        self.games = games
        self.total = total
        self.fallbacks: dict[int, CompileError] = {}
        """Why some worker left machine code, by the place of the game in its job."""
        self._progress = progress or (lambda total: None)
        self._interrupted = False
        self._range_size = 1

    def finish(self, workers: Workers[T]) -> None:
        ranges = collections.deque[Future[RangeResult[T]]]()
        busy: set[Future[RangeResult[T]]] = set()
        handed_out = self.total.games
        while self.total.games < self.games and not self._interrupted:
            self._progress(self.total)
            capacity = workers.capacity()
            while len(busy) < capacity and handed_out < self.games and len(ranges) < _BACKLOG * capacity:
                size = self._next_size(self.games - handed_out, capacity)
                ranges.append(workers.submit(handed_out, size))
                busy.add(ranges[-1])
                handed_out += size
            finished, busy = wait(busy, _POLL_SECONDS, FIRST_COMPLETED)
            for future in finished:
                if future.exception() is None:
                    self._resize(future.result(), workers)
            while ranges and ranges[0].done():
                result = ranges.popleft().result()
                self.total += result.total
                self.fallbacks |= {index: why for index, why in enumerate(result.fallbacks) if why}
        self._progress(self.total)

    def _next_size(self, left: int, capacity: int) -> int:
        """Return the size of the next range.

        Ranges shrink toward the end, so that the workers finish together.
        """
        return min(self._range_size, left, max(left // capacity, self._range_size // 8, 1))

    def _resize(self, result: RangeResult[T], workers: Workers[T]) -> None:
        """Aim for ranges of the length that suits the workers, growing warily as games vary."""
        played = result.total.games
        fitting = int(played * workers.range_seconds / max(result.seconds, 1e-6))
        self._range_size = max(1, min(fitting, 4 * played, workers.largest_range))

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
        signal.signal(signal.SIGINT, lambda *_: setattr(self, "_interrupted", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
