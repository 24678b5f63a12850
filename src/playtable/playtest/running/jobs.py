"""What workers are given: numbered games that add up alike however they are shared out."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of, requested_engine
from playtable.errors import CompileError
from playtable.playtest.running.lineup import Lineup


class Total(Protocol):
    """What a job's games add up to."""

    @property
    def games(self) -> int: ...
    def __add__(self, other: Self, /) -> Self: ...


T = TypeVar("T", bound=Total)
T_co = TypeVar("T_co", bound=Total, covariant=True)


class Job(Protocol[T_co]):
    """Numbered games that can be played in any ranges.

    A frozen dataclass. Its loaded games and lineups are its fields, or those of jobs among its fields.
    """

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> T_co:
        """Play a range of games, or raise CancelledError soon after `cancelled` is true."""


class RangeResult(NamedTuple, Generic[T]):
    """What a worker hands back for a range of games."""

    total: T
    seconds: float
    fallbacks: tuple[CompileError | None, ...] = ()
    """For each of the job's games, the reason why the worker runs it under CPython, if it does."""


@dataclass(frozen=True)
class Workers(Generic[T]):
    """The threads, processes or machines that are ready to play one job."""

    submit: Callable[[int, int], Future[RangeResult[T]]]
    """Takes the number of the first game, and how many to play."""
    capacity: Callable[[], int]
    """How many ranges to keep in hand just now. With 1, `submit` plays them before it returns."""
    range_seconds: float = 0.1
    """Long enough to be worth handing out, and short enough that little is lost to Ctrl-C."""
    largest_range: int = 1 << 14
    """A range of random games is held in memory, a row each."""


def play_timed(job: Job[T], first: int, count: int, cancelled: Callable[[], bool] = bool) -> RangeResult[T]:
    """Play a range of games, and time it."""
    began = time.perf_counter()
    total = job.play(first, count, cancelled)
    fallbacks = tuple(game.fallback_reason for game in games_in(job))
    return RangeResult(total, time.perf_counter() - began, fallbacks)


def _fields_of(job: Any) -> dict[str, Any]:
    return {field.name: getattr(job, field.name) for field in dataclasses.fields(job)}


def _parts_of(job: object) -> Iterator[object]:
    for value in _fields_of(job).values():
        yield from _parts_of(value) if hasattr(value, "play") else [value]


def games_in(job: Job[Any]) -> list[LoadedGame]:
    """Return the loaded games of a job, and of the jobs within it."""
    return [part for part in _parts_of(job) if isinstance(part, LoadedGame)]


def lineups_in(job: Job[Any]) -> list[Lineup]:
    """Return the lineups of a job, and of the jobs within it."""
    return [part for part in _parts_of(job) if isinstance(part, Lineup)]


def with_engines_settled(job: Any) -> Any:
    """The job for other processes, which must not each try the compiler again and repeat its warning."""
    changes = {}
    for name, value in _fields_of(job).items():
        if isinstance(value, LoadedGame):
            changes[name] = LoadedGame(
                build_of(value), requested_engine(value) if value.engine == "compiled" else value.engine
            )
        elif hasattr(value, "play"):
            changes[name] = with_engines_settled(value)
    return dataclasses.replace(job, **changes)
