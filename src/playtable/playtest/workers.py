"""Where games are played: in this thread, on threads, or in processes. All stop at once when left."""

from __future__ import annotations

import contextlib
import dataclasses
import multiprocessing
import multiprocessing.connection
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from playtable.engine import LoadedGame
from playtable.playtest.series import Series
from playtable.playtest.tally import Tally

_MOST_WINDOWS_PROCESSES: Final = 61

_series: Series
"""In a worker process, the run that it serves."""


class Share(NamedTuple):
    """What a worker hands back for a range of games."""

    tally: Tally
    seconds: float


@dataclass(frozen=True)
class Workers:
    submit: Callable[[int, int], Future[Share]]
    """Takes the number of the first game, and how many to play."""
    capacity: int
    """How many ranges to keep in hand. With 1, `submit` plays them before it returns."""


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def hire(series: Series, count: int) -> AbstractContextManager[Workers]:
    """Threads for compiled rules, which run outside the GIL, and processes for interpreted ones."""
    if series.game.engine == "compiled":
        return _threads(series, count)
    # Otherwise each new process would try the compiler again, and repeat its warning.
    series = dataclasses.replace(series, game=LoadedGame(series.game._build, "interpreted"))
    method = _start_method(series) if count > 1 else None
    return _this_thread(series) if method is None else _processes(series, count, method)


def _play(series: Series, first: int, count: int, cancelled: Callable[[], bool] = bool) -> Share:
    began = time.perf_counter()
    return Share(series.play(first, count, cancelled), time.perf_counter() - began)


@contextlib.contextmanager
def _this_thread(series: Series) -> Iterator[Workers]:
    """Here `breakpoint()` works in the rules."""

    def submit(first: int, count: int) -> Future[Share]:
        future = Future[Share]()
        future.set_result(_play(series, first, count))
        return future

    yield Workers(submit, 1)


@contextlib.contextmanager
def _threads(series: Series, count: int) -> Iterator[Workers]:
    stop = threading.Event()
    pool = ThreadPoolExecutor(count, "playtest")
    try:
        yield Workers(lambda first, size: pool.submit(_play, series, first, size, stop.is_set), 2 * count)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _start_method(series: Series) -> str | None:
    """How to start processes that have these rules, or None if no other process could find them."""
    if multiprocessing.current_process().daemon:
        return None
    # A fork takes along rules from a notebook or a script, but is safe only without other threads.
    if sys.platform == "linux" and len(sys._current_frames()) == 1:
        return "fork"
    source = series.game._build.source
    if "<locals>" in source.reference:
        return None
    if source.cls.__module__ == "__main__" and not hasattr(sys.modules["__main__"], "__file__"):
        return None
    try:
        pickle.dumps(series)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None
    return "spawn"


@contextlib.contextmanager
def _processes(series: Series, count: int, method: str) -> Iterator[Workers]:
    if sys.platform == "win32":
        count = min(count, _MOST_WINDOWS_PROCESSES)
    context = multiprocessing.get_context(method)
    stopped, stop = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _serve, (series, stopped))

    def submit(first: int, size: int) -> Future[Share]:
        with _interrupts_held():  # A process may start here, and must not hear Ctrl-C while it does.
            return pool.submit(_play_served, first, size)

    with stopped, stop:
        try:
            yield Workers(submit, 2 * count)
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


def _serve(series: Series, stopped: Any) -> None:
    global _series
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_unwanted, args=(stopped,), daemon=True).start()
    _series = series


def _exit_when_unwanted(stopped: Any) -> None:
    """End this worker when told to or when its parent dies, even if the rules are in an endless loop."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    multiprocessing.connection.wait([stopped, parent.sentinel])
    os._exit(0)


def _play_served(first: int, count: int) -> Share:
    try:
        return _play(_series, first, count)
    finally:
        sys.stdout.flush()  # `os._exit` would drop what the rules printed.
