"""Holding a worker to its limits of time and memory, and to its server's lifetime."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import sys
from pathlib import Path
from typing import Final

from playtable.engine.running.watchdog import WATCHDOG

_PR_SET_PDEATHSIG: Final = 1
_GRACE: Final = 1

_megabytes = 0
_usual_seconds = 0.0
_allowed_seconds = 0.0


class Overtime(BaseException):
    """A job has used up its processor time. It is no `Exception`, so rules that catch those cannot run on."""


def impose(seconds: float, megabytes: int, niceness: int, parent: int) -> None:
    global _usual_seconds, _megabytes
    _usual_seconds, _megabytes = seconds, megabytes
    # Ctrl-C or a service manager may signal every process at once, and the server has moves to finish.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_IGN)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(0)
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, _interrupt)
        WATCHDOG.disable()
        os.nice(niceness)
    renew_memory()


def renew_memory() -> None:
    """Set the cap on memory, leaving out what is only reserved, of which compiled rules have a lot."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError, OSError):
            _, resident, shared, _, _, data, _ = map(int, Path("/proc/self/statm").read_bytes().split())
            untouched = max(0, data - (resident - shared)) * resource.getpagesize()
            hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
            resource.setrlimit(resource.RLIMIT_DATA, (untouched + (_megabytes << 20), hard))


def allow(seconds: float | None = None) -> None:
    """Begin a new allowance of processor time, by default the usual one. 0 lifts the limit."""
    global _allowed_seconds
    _allowed_seconds = seconds = _usual_seconds if seconds is None else seconds
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
        # Python handles no signal inside one long operation. This one is left to end the process.
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds and seconds + _GRACE)


def _interrupt(*_: object) -> None:
    raise Overtime(f"still running after {_allowed_seconds:g} seconds. Look for a loop that never ends.")
