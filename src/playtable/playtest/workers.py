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
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any, Final

from playtable.engine import LoadedGame
from playtable.playtest.jobs import (
    Job,
    Share,
    T,
    Workers,
    games_in,
    lineups_in,
    timed_share,
    with_engines_settled,
)

_MOST_WINDOWS_PROCESSES: Final = 61

_job: Job[Any]
"""In a worker process, the job that it serves."""


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def hire(job: Job[T], count: int) -> AbstractContextManager[Workers[T]]:
    """Threads for compiled rules, which run outside the GIL, and processes for any Python that holds it."""
    has_guests = any(lineup.has_guests for lineup in lineups_in(job))
    if not has_guests and all(game.engine == "compiled" for game in games_in(job)):
        return _threads(job, count)
    job = with_engines_settled(job)
    method = _start_method(job) if count > 1 else None
    return _this_thread(job) if method is None else _processes(job, count, method)


@contextlib.contextmanager
def _this_thread(job: Job[T]) -> Iterator[Workers[T]]:
    """Here `breakpoint()` works in the rules."""

    def submit(first: int, count: int) -> Future[Share[T]]:
        future = Future[Share[T]]()
        future.set_result(timed_share(job, first, count))
        return future

    yield Workers(submit, lambda: 1)


@contextlib.contextmanager
def _threads(job: Job[T], count: int) -> Iterator[Workers[T]]:
    stop = threading.Event()
    pool = ThreadPoolExecutor(count, "playtest")
    try:
        yield Workers(
            lambda first, size: pool.submit(timed_share, job, first, size, stop.is_set), lambda: 2 * count
        )
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _start_method(job: Job[T]) -> str | None:
    """How to start processes that have these rules, or None if no other process could find them."""
    if multiprocessing.current_process().daemon:
        return None
    # A fork takes along rules from a notebook or a script, but is safe only without other threads.
    if sys.platform == "linux" and len(sys._current_frames()) == 1:
        return "fork"
    if not all(map(_can_be_found, games_in(job))):
        return None
    try:
        pickle.dumps(job)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return "spawn"


def _can_be_found(game: LoadedGame) -> bool:
    source = game._build.source
    is_typed_in = source.cls.__module__ == "__main__" and not hasattr(sys.modules["__main__"], "__file__")
    return "<locals>" not in source.reference and not is_typed_in


@contextlib.contextmanager
def _processes(job: Job[T], count: int, method: str) -> Iterator[Workers[T]]:
    if sys.platform == "win32":
        count = min(count, _MOST_WINDOWS_PROCESSES)
    context = multiprocessing.get_context(method)
    stopped, stop = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _serve, (job, stopped))

    def submit(first: int, size: int) -> Future[Share[T]]:
        with _interrupts_held():  # A process may start here, and must not hear Ctrl-C while it does.
            return pool.submit(_play_served, first, size)

    with stopped, stop:
        try:
            yield Workers(submit, lambda: 2 * count)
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
    _job = job


def _exit_when_unwanted(stopped: Any) -> None:
    """End this worker when told to or when its parent dies, even if the rules are in an endless loop."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    multiprocessing.connection.wait([stopped, parent.sentinel])
    os._exit(0)


def _play_served(first: int, count: int) -> Share[Any]:
    try:
        return timed_share(_job, first, count)
    finally:
        sys.stdout.flush()  # `os._exit` would drop what the rules printed.
