"""Counting action sequences, in calls short enough to interrupt."""

from __future__ import annotations

import time
from typing import Final

from playtable.engine.running.time_slices import SLICE_SECONDS
from playtable.engine.state import State

DEEPEST: Final = 200


def count_sequences(state: State, depth: int) -> int:
    return _count(state, depth, {})


def _count(state: State, depth: int, slowest: dict[int, float]) -> int:
    """`slowest` has the longest time yet taken at each depth, which says if a subtree fits in one call."""
    branches = len(state._position.offered)
    if depth <= 1 or branches == 0:
        return 1 if depth == 0 else branches
    began = time.perf_counter()
    if depth == 2 or branches * slowest.get(depth - 1, SLICE_SECONDS) < SLICE_SECONDS:
        total = state._explore(lambda runner: runner.simulator.perft(depth), "playing")
    else:
        total = 0
        for action in state.legal_actions():
            child = state.copy()
            child.apply(action)
            total += _count(child, depth - 1, slowest)
    if total > 0:
        slowest[depth] = max(slowest.get(depth, 0.0), time.perf_counter() - began)
    return total
