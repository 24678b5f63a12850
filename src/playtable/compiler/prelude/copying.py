"""The steps of `copy.deepcopy` that loop over a container."""

from __future__ import annotations

from typing import Any

from playtable.compiler.prelude import raw


def of_tuple(items: Any, memo: dict[int, int]) -> Any:
    return tuple(raw.deep_copy(item, memo) for item in items)


def deepen(copied: Any, memo: dict[int, int]) -> None:
    """Replace each value of a new list or dict by its own copy."""
    for key in list(copied) if isinstance(copied, dict) else list(range(len(copied))):
        copied[key] = raw.deep_copy(copied[key], memo)
