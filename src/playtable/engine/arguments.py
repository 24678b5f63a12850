"""Checking the numbers that callers pass."""

from __future__ import annotations

import operator
import os
from typing import Any

from playtable.compiler.primitives import wrap
from playtable.errors import UsageError, printable, quoted

__all__ = ["as_integer", "checked_number", "checked_seat", "checked_seed", "printable", "quoted"]


def as_integer(value: Any) -> int | None:
    """An int, NumPy's included. A bool or a float is not one."""
    if isinstance(value, bool):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def checked_number(value: object, name: str, low: int, high: int) -> int:
    number = as_integer(value)
    if number is None or not low <= number <= high:
        raise UsageError(f"`{name}` must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return number


def checked_seed(seed: object) -> int:
    """The seed's low 64 bits, or for None a fresh seed that is exact in any reader of JSON."""
    if seed is None:
        return int.from_bytes(os.urandom(8)) >> 11
    number = as_integer(seed)
    if number is None:
        raise UsageError(f"`seed` must be a whole number, not {quoted(seed)}.")
    return wrap(number)


def checked_seat(seat: object, players: int) -> int:
    number = as_integer(seat)
    if number is None or not 0 <= number < players:
        raise UsageError(f"There is no seat {quoted(seat)}. Seats run from 0 to {players - 1}.")
    return number
