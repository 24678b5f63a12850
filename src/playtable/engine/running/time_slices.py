"""Cutting long work into calls short enough for Ctrl-C and time limits to be noticed."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Final

SLICE_SECONDS: Final = 0.02


def slices(total: int, deadline: float = float("inf")) -> Iterator[tuple[int, int]]:
    """The start and size of each slice of `total` units, sized by how long the caller took over the last.

    They stop early once `time.perf_counter()` passes the deadline, but there is always a first.
    """
    done, size = 0, 1
    while done < total:
        size = min(size, total - done)
        began = time.perf_counter()
        yield done, size
        done += size
        now = time.perf_counter()
        if now >= deadline:
            return
        fitting = size * min(SLICE_SECONDS, deadline - now) / max(now - began, 1e-7)
        size = max(1, min(8 * size, int(fitting)))
