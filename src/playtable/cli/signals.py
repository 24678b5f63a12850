"""Treating a closed terminal, or a request to stop, as Ctrl-C, so that work is saved first."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType


@contextlib.contextmanager
def interrupted_by_hangup() -> Iterator[None]:
    """Turn SIGHUP and SIGTERM into Ctrl-C within the block, and let the signal end the process after it.

    A signal that is ignored, as under `nohup`, stays ignored.
    """
    received: list[int] = []
    process = os.getpid()

    def die_of(number: int) -> None:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    def interrupt(number: int, frame: FrameType | None) -> None:
        if os.getpid() != process:  # A forked worker has nothing to save.
            die_of(number)
        if received:  # A shell repeats the terminal's signal, and that must not cut the saving short.
            return
        received.append(number)
        # Nobody is left to answer a question, and writing to a closed terminal would fail.
        for descriptor in (0, 1, 2):
            if descriptor == 0 or _is_hung_up(descriptor):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        handler = signal.getsignal(signal.SIGINT)
        (handler if callable(handler) else signal.default_int_handler)(signal.SIGINT, frame)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM") if is_main and hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if received:
            with contextlib.suppress(OSError):
                sys.stdout.flush()
            die_of(received[0])


def _is_hung_up(descriptor: int) -> bool:
    try:
        os.write(descriptor, b"")
    except OSError:
        return True
    return False
