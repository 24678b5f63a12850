"""Marking the methods from which a balance report reads a game's own figures.

They run under CPython on a replay of a finished game, so they may be any Python, and may only look.
"""

from __future__ import annotations

import inspect
import types
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Final, TypeVar

from playtable.errors import RulesError
from playtable.rules.boards import Cell

Counting = TypeVar("Counting", bound=Callable[..., float | Mapping[str, float] | None])
Scoring = TypeVar("Scoring", bound=Callable[[Any, int], float])
Naming = TypeVar("Naming", bound=Callable[[Any, Cell], str | None])
_Method = TypeVar("_Method", bound=Callable[..., object])

_MARK: Final = "__playtable_metric__"


def counter(method: Counting) -> Counting:
    """Report what this method returns at the end of each game: a number, or a dict of them by name.

    It takes `self`, or `self` and a seat. None leaves the game out, and so does a missing name.
    """
    return _marked(method, "counter", (1, 2), "`self`, or `self` and a seat")


def running_score(method: Scoring) -> Scoring:
    """Say who leads in mid-game: the seat for which this method returns the most."""
    return _marked(method, "running_score", (2,), "`self` and a seat")


def tile_name(method: Naming) -> Naming:
    """Name what lies on a cell now, or return None. An action that names the cell then counts for it."""
    return _marked(method, "tile_name", (2,), "`self` and a cell")


def _marked(method: _Method, mark: str, counts: tuple[int, ...], wanted: str) -> _Method:
    if not isinstance(method, types.FunctionType):
        raise RulesError(f"`@{mark}` goes straight on a plain method, with no arguments of its own.")
    if len(inspect.signature(method).parameters) not in counts:
        place = f"{method.__code__.co_filename}:{method.__code__.co_firstlineno}"
        raise RulesError(f"{place}: with `@{mark}`, `{method.__name__}` must take {wanted}.")
    setattr(method, _MARK, mark)
    return method


@dataclass(frozen=True)
class Metrics:
    """The methods of a game that are marked for its report."""

    counters: Mapping[str, Callable[..., Any]]
    """By attribute, in the order written."""
    running_score: Callable[[Any, int], float] | None
    tile_name: Callable[[Any, Cell], str | None] | None


def metrics_of(cls: type) -> Metrics:
    """Return a class's marked methods. An override takes its place, and the later running score counts."""
    marks = {
        attribute: getattr(member, _MARK)
        for base in reversed(cls.__mro__)
        for attribute, member in vars(base).items()
        if isinstance(member, types.FunctionType) and hasattr(member, _MARK)
    }
    methods = {name: getattr(cls, name) for name in marks if callable(getattr(cls, name))}
    last = {marks[name]: method for name, method in methods.items()}
    counters = {name: method for name, method in methods.items() if marks[name] == "counter"}
    return Metrics(counters, last.get("running_score"), last.get("tile_name"))
