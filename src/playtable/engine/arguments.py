"""Checking the numbers that callers pass."""

from __future__ import annotations

import operator
import os
import re
import secrets
from typing import Any, TypeGuard

from playtable.compiler.primitives import wrap
from playtable.errors import UsageError, printable, quoted

__all__ = [
    "as_integer",
    "checked_number",
    "checked_seat",
    "checked_seed",
    "is_secret_seed",
    "printable",
    "quoted",
    "secret_seed",
]


def as_integer(value: Any) -> int | None:
    """Return a value as an int, or None if it is not one. NumPy's integers count; bools and floats do not."""
    if isinstance(value, bool):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def checked_number(value: object, name: str, low: int, high: int) -> int:
    """Return the argument `name` as an int from `low` to `high`, or raise `UsageError`."""
    number = as_integer(value)
    if number is None or not low <= number <= high:
        raise UsageError(f"`{name}` must be a whole number from {low:,} to {high:,}, not {quoted(value)}.")
    return number


def checked_seed(seed: object) -> int:
    """Return a seed's low 64 bits, or for None a fresh seed that is exact in any reader of JSON."""
    if seed is None:
        return int.from_bytes(os.urandom(8)) >> 11
    number = as_integer(seed)
    if number is None:
        raise UsageError(f"`seed` must be a whole number, not {quoted(seed)}.")
    return wrap(number)


def secret_seed() -> str:
    """Make a seed for a game among people who may not trust each other: 256 random bits, in hex.

    A game started from it draws its chance from ChaCha20, so the outcomes that players have seen tell them
    nothing of the rest. Its record holds the seed, and replays like any other.
    """
    return secrets.token_hex(32)


def is_secret_seed(seed: object) -> TypeGuard[str]:
    """Return whether a value has the form of what `secret_seed` makes."""
    return isinstance(seed, str) and re.fullmatch("[0-9a-f]{64}", seed) is not None


def checked_seat(seat: object, players: int) -> int:
    """Return a seat's number, or raise `UsageError` if the game has no such seat."""
    number = as_integer(seat)
    if number is None or not 0 <= number < players:
        raise UsageError(f"There is no seat {quoted(seat)}. Seats run from 0 to {players - 1}.")
    return number
