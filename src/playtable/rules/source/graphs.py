"""Following a graph's edges as far as they go."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def closure(start: Iterable[T], following: Callable[[T], Iterable[T]]) -> dict[T, T]:
    """Return each node that can be reached, nearest first, with the one at the start from which it was."""
    found = {node: node for node in start}
    pending = list(found)
    for node in pending:
        for other in following(node):
            if other not in found:
                found[other] = found[node]
                pending.append(other)
    return found
