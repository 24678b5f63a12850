"""Where games are played: in this thread, on threads, or in processes. All stop at once when left."""

from __future__ import annotations

import contextlib
import multiprocessing
import multiprocessing.connection
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, Final

from playtable.bots import mcts
from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.engine.running.watchdog import WATCHDOG
from playtable.errors import PlaytableError
from playtable.playtest.running.jobs import (
    Job,
    RangeResult,
    T,
    Workers,
    games_in,
    lineups_in,
    play_timed,
    with_engines_settled,
)

_MOST_WINDOWS_PROCESSES: Final = 61
_LARGEST_RANGE: Final = 1 << 16
"""Handing a range to a process takes a millisecond, in which it could play thousands of random games."""

_job: Job[Any]
"""In a worker process, the job that it serves."""


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def start_workers(job: Job[T], count: int) -> AbstractContextManager[Workers[T]]:
    """Start processes for a job, or threads for compiled rules where a process is slow or unsafe.

    Compiled rules run outside the GIL, but in a small game a third of the time is Python between searches.
    """
    has_user_bots = any(lineup.has_user_bots for lineup in lineups_in(job))
    if not has_user_bots and all(game.engine == "compiled" for game in games_in(job)):
        if count == 1 or not _can_fork():
            return _threads(job, count)
        if not all(lineup.is_random for lineup in lineups_in(job)):
            mcts.load_search()  # Otherwise each process would load it for itself, or even compile it.
        return _processes(job, count, "fork")
    job = with_engines_settled(job)
    method = _start_method(job) if count > 1 else None
    return _this_thread(job) if method is None else _processes(job, count, method)


@contextlib.contextmanager
def _this_thread(job: Job[T]) -> Iterator[Workers[T]]:
    """Play on the calling thread, where `breakpoint()` works in the rules."""

    def submit(first: int, count: int) -> Future[RangeResult[T]]:
        future = Future[RangeResult[T]]()
        future.set_result(play_timed(job, first, count))
        return future

    yield Workers(submit, lambda: 1)


@contextlib.contextmanager
def _threads(job: Job[T], count: int) -> Iterator[Workers[T]]:
    stop = threading.Event()
    pool = ThreadPoolExecutor(count, "playtest")
    try:
        yield Workers(
            lambda first, size: pool.submit(play_timed, job, first, size, stop.is_set), lambda: 2 * count
        )
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _can_fork() -> bool:
    """Return whether this process may fork.

    A fork takes along rules from a notebook or a script, but is safe only without other threads.
    """
    return sys.platform == "linux" and WATCHDOG.is_alone() and not multiprocessing.current_process().daemon


def _start_method(job: Job[T]) -> str | None:
    """How to start processes that have these rules, or None if no other process could find them."""
    if multiprocessing.current_process().daemon:
        return None
    if _can_fork():
        return "fork"
    if not all(map(_can_be_found, games_in(job))):
        return None
    try:
        pickled = pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return None if _is_interactive() and b"__main__" in pickled else "spawn"


def _is_interactive() -> bool:
    return not hasattr(sys.modules["__main__"], "__file__")


def _can_be_found(game: LoadedGame) -> bool:
    source = build_of(game).source
    is_typed_in = source.cls.__module__ == "__main__" and _is_interactive()
    return "<locals>" not in source.reference and not is_typed_in


@contextlib.contextmanager
def _processes(job: Job[T], count: int, method: str) -> Iterator[Workers[T]]:
    if sys.platform == "win32":
        count = min(count, _MOST_WINDOWS_PROCESSES)
    context = multiprocessing.get_context(method)
    stopped, stop = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _serve, (job, stopped))

    def submit(first: int, size: int) -> Future[RangeResult[T]]:
        with _interrupts_held():  # A process may start here, and must not hear Ctrl-C while it does.
            return pool.submit(_play_served, first, size)

    with stopped, stop:
        try:
            yield Workers(submit, lambda: 2 * count, largest_range=_LARGEST_RANGE)
        finally:
            stop.send_bytes(b"stop")
            pool.shutdown()


@contextlib.contextmanager
def _interrupts_held() -> Iterator[None]:
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(job: Job[T], stopped: Any) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_unwanted, args=(stopped,), daemon=True).start()
    _keep_to_one_thread()
    _job = job


def _keep_to_one_thread() -> None:
    """Limit bots' libraries to one thread.

    Every core has a worker already, and the threads of bots' libraries would spin against each other.
    """
    threads = os.environ.setdefault("OMP_NUM_THREADS", "1")
    if threads == "1" and (torch := sys.modules.get("torch")):
        torch.set_num_threads(1)  # It reads the variable only when it is imported.


def _exit_when_unwanted(stopped: Any) -> None:
    """End this worker when told to or when its parent dies, even if the rules are in an endless loop."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    multiprocessing.connection.wait([stopped, parent.sentinel])
    os._exit(0)


def _play_served(first: int, count: int) -> RangeResult[Any]:
    try:
        return play_timed(_job, first, count)
    except PlaytableError as error:
        # Once Dask is imported, causes are pickled too, and one that will not unpickle would break the pool.
        if error.__cause__ is not None:
            error.__cause__ = Exception("".join(traceback.format_exception(error.__cause__)))
        error.__context__ = None
        raise
    finally:
        sys.stdout.flush()  # `os._exit` would drop what the rules printed.
