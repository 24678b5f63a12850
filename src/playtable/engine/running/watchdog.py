"""A thread that stops rules which never return under CPython, as running out of fuel stops compiled ones.

It samples every thread's stack, so running the rules costs nothing extra. A frame of the author's that the
library called, and that is still there after too much processor time, gets an exception raised inside it,
which the author's own handlers cannot keep from leaving that frame.
"""

from __future__ import annotations

import _thread
import atexit
import ctypes
import functools
import os
import sys
import threading
import time
import traceback
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Final

from playtable.engine.records.fault_messages import is_authors

CALL_SECONDS = 10.0
"""The processor time that one call of the rules may take during play."""
_LOADING_FACTOR: Final = 3
"""Running the rules' file and `__init__`, which may build large tables, get this many times as long."""
_REPEAT_FACTOR: Final = 0.1
"""A function whose last call was just stopped gets this share, so that reproducing its fault is quick."""
_MOST_BYTES: Final = 1 << 30
_SAMPLES_PER_LIMIT: Final = 40
_MOST_MISSES: Final = 8
"""A generator's frame is off the stack between its items, so a frame is not forgotten at once."""

_PACKAGE: Final = Path(__file__).absolute().parents[2]
_LOADERS: Final = tuple(str(_PACKAGE / part) for part in ("rules/building", "engine/loading"))
_FLOW: Final = ("<playtable", str(_PACKAGE / "rules" / "flow"))
_CALLERS: Final = (
    *_FLOW,
    *(str(_PACKAGE / part) for part in ("rules", "scene", "engine", "playtest/measuring")),
)
_BOT_LOADER: Final = str(_PACKAGE / "bots" / "finding.py")


_condemned: Final[dict[int, FrameType]] = {}
"""By thread, the frame that the exception on its way there has to leave."""


class _Stop(Exception):
    """An exception of the watchdog's. Python makes it on the thread that is to be stopped."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        last = _condemned.pop(threading.get_ident(), None)
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        if last in frames:
            unwinding = _Unwinding(self, last)
            for frame in frames[: frames.index(last) + 1]:
                if is_authors(frame.f_code.co_filename):
                    unwinding.watch(frame)


def _trace_nothing(*_: object) -> None:
    """The thread's tracer, without which those of its frames are not called."""


class _Unwinding:
    """Traces frames, to raise an exception again at the first line of any handler in them."""

    def __init__(self, stop: _Stop, last: FrameType) -> None:
        self._stop = stop
        self._last: FrameType | None = last
        self._tracer_before = None if sys.gettrace() is _trace_nothing else sys.gettrace()

    def watch(self, frame: FrameType) -> None:
        if self._last is not None:
            frame.f_trace = tracer = functools.partial(self._trace)
            # Python drops a tracer that raises, and turns tracing off. There may be more handlers to pass.
            weakref.finalize(tracer, self._watch_again, id(frame))
            sys.settrace(_trace_nothing)

    def _watch_again(self, dropped_by: int) -> None:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if id(frame) == dropped_by and frame.f_trace is None:
                self.watch(frame)

    def _trace(self, frame: FrameType, event: str, _: object) -> None:
        if event == "line":
            raise self._stop
        if event == "return" and frame is self._last:
            self._last = None
            sys.settrace(self._tracer_before)


class EndlessLoop(_Stop, TimeoutError):
    """Raised inside rules that have run for too long."""

    def __str__(self) -> str:
        return "this loop seems never to end"


class EndlessGrowth(_Stop, MemoryError):
    """Raised inside rules that take ever more memory."""

    def __str__(self) -> str:
        return "this has taken over 1 GB of memory, and seems never to end"


@dataclass
class _Call:
    """What has been seen of one frame."""

    peak_before: int
    seconds: float = 0.0
    misses: int = 0
    was_stopped: bool = False


class _Watchdog:
    def __init__(self) -> None:
        self.is_enabled = True
        self._lock = threading.RLock()
        self._signals: tuple[threading.Event, threading.Event] | None = None
        """While the thread runs: the request to stop, and its answer."""

    def start(self) -> None:
        """Start the thread, unless it is running."""
        if self._signals is None and self.is_enabled:
            with self._lock:
                if self._signals is None:
                    self._signals = threading.Event(), threading.Event()
                    # Unlike a `threading.Thread`, this one is in no list of the program's own threads.
                    _thread.start_new_thread(self._run, self._signals)

    def stop(self) -> None:
        """End the thread, so that the process can fork. It starts again when rules next run."""
        with self._lock:
            if self._signals is not None:
                self._signals[0].set()
                self._signals[1].wait()
                self._signals = None

    def disable(self) -> None:
        """End the thread for good, in a process that limits the rules in another way."""
        self.is_enabled = False
        self.stop()

    def is_alone(self) -> bool:
        """Whether the process has no other thread than the caller's and this one."""
        return len(sys._current_frames()) <= 1 + (self._signals is not None)

    def _run(self, stopping: threading.Event, stopped: threading.Event) -> None:
        calls: dict[FrameType, _Call] = {}
        before = time.monotonic(), time.process_time()
        try:
            while not stopping.wait(CALL_SECONDS / _SAMPLES_PER_LIMIT):
                now = time.monotonic(), time.process_time()
                # Neither waiting at a breakpoint nor the work of other cores is to count.
                self._sample(calls, min(now[0] - before[0], now[1] - before[1]))
                before = now
        finally:
            stopped.set()

    def _sample(self, calls: dict[FrameType, _Call], elapsed: float) -> None:
        peak = _peak_bytes()
        for frame, call in list(calls.items()):
            call.misses += 1
            if call.misses > _MOST_MISSES:
                del calls[frame]
        for thread, top in sys._current_frames().items():
            for frame, is_loading in _calls_of_rules(top):
                call = calls.setdefault(frame, _Call(peak))
                call.seconds, call.misses = call.seconds + elapsed, 0
                factor = _LOADING_FACTOR if is_loading else 1
                is_growing = peak - call.peak_before > _MOST_BYTES * factor
                is_repeat = any(each.was_stopped and it.f_code is frame.f_code for it, each in calls.items())
                if is_growing or call.seconds > CALL_SECONDS * (_REPEAT_FACTOR if is_repeat else factor):
                    call.was_stopped, _condemned[thread] = True, frame
                    exception = ctypes.py_object(EndlessGrowth if is_growing else EndlessLoop)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), exception)
                    break


def _calls_of_rules(top: FrameType) -> Iterator[tuple[FrameType, bool]]:
    """The author's frames on a stack that the library called, and whether each belongs to loading."""
    frames = [frame for frame, _ in traceback.walk_stack(top)]
    files = [frame.f_code.co_filename for frame in frames]
    for frame, file, caller in zip(frames, files, files[1:], strict=False):
        # Elsewhere an installed package is a library of ours. A bot's file may train a model when it is run.
        callers = _FLOW if "-packages" in file else _CALLERS
        if caller.startswith(callers) and is_authors(file) and _BOT_LOADER not in files:
            yield frame, caller.startswith(_LOADERS)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


WATCHDOG: Final = _Watchdog()
atexit.register(WATCHDOG.disable)
if sys.platform != "win32":
    os.register_at_fork(before=WATCHDOG.stop)
