"""Working out the running score from a seat's projection alone."""

from __future__ import annotations

import collections
import functools
import inspect
import types
from collections.abc import Callable
from typing import Any

from playtable.compiler.live import attributes_of
from playtable.rules.metrics import metrics_of
from playtable.rules.schema.nodes import SCALARS, Audience, Kind, Part


class _UnseenError(Exception):
    """The score depends on something that the seat has not seen."""


def running_scores(position: Part, players: int) -> dict[int, float]:
    """Return the `@running_score` of each seat for which it reads nothing outside the projection."""
    rules: type = type(position.value)
    score, found = _score_of(rules), {}
    for seat in range(players if score else 0):
        try:
            value = score and score(_Seen(position, {"seats": range(players)}), seat)
        except Exception:  # Whatever the stand-in lacks, the table goes without the score.
            continue
        if isinstance(value, int | float):
            found[seat] = value
    return found


@functools.lru_cache(maxsize=64)
def _score_of(rules: type) -> Callable[[Any, int], float] | None:
    return metrics_of(rules).running_score


class _Seen:
    """Stands for an object, with its class's methods and only the attributes that are in the projection."""

    __slots__ = ("_given", "_part")

    def __init__(self, part: Part, given: dict[str, object]) -> None:
        self._part = part
        self._given = given

    def __getattr__(self, name: str) -> Any:
        part = self._part
        if name not in self._given and part.keys is not None and name in part.keys:
            self._given[name] = _seen(part.parts[part.keys.index(name)])
        if name in self._given:
            return self._given[name]
        if name in attributes_of(part.value):
            raise _UnseenError
        member = inspect.getattr_static(type(part.value), name)
        is_code = isinstance(member, types.FunctionType | property | staticmethod)
        return member.__get__(self) if is_code else member


def _seen(part: Part | None) -> Any:
    if part is None or (part.kind is Kind.OPAQUE and part.node.seen_by is Audience.NOBODY):
        raise _UnseenError
    if part.kind in (*SCALARS, Kind.CELL, Kind.CELLS, Kind.WALLS):
        return part.value
    if part.kind is Kind.RECORD:
        is_open = part.is_constant and all(name[0] != "_" for name in attributes_of(part.value))
        return part.value if is_open else _Seen(part, {})
    if part.kind in (Kind.SECRET, Kind.REFERENCE):
        raise _UnseenError
    items = [_seen(each) for each in part.parts]
    if part.kind is Kind.BOARD:
        if any(each is not piece.value for each, (_, piece) in zip(items, part.items(), strict=True)):
            raise _UnseenError
        return part.value
    if part.keys is None:
        return tuple(items) if isinstance(part.value, tuple) else items
    entries = dict(zip(part.keys, items, strict=True))
    return collections.Counter(entries) if isinstance(part.value, collections.Counter) else entries
