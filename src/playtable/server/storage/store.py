"""Running transactions off the event loop, several to a commit, and never waiting long for one."""

from __future__ import annotations

import asyncio
import collections
import contextlib
import logging
import queue
import threading
import time
from collections.abc import Callable
from typing import Any, Concatenate, Final, NamedTuple, ParamSpec, TypeAlias, TypeVar

import sqlalchemy as sa

from playtable.server.refusals import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Query: TypeAlias = Callable[Concatenate[sa.Connection, P], T]

_LARGEST_BATCH: Final = 64
_COMMIT_GAP: Final = 0.02
"""The least time between commits while a crowd is writing. A commit costs more than the writes in it."""
_CROWD: Final = 8
"""So many different tables in a row, within a second."""

_log = logging.getLogger(__name__)


class _Job(NamedTuple):
    query: Callable[[sa.Connection], Any]
    answer: asyncio.Future[Any]


class _Threads:
    """Threads that run jobs from one queue. They are daemons, since a database may never answer."""

    def __init__(self, engine: sa.Engine, patience: float, count: int, largest_batch: int) -> None:
        self.is_failing = False
        self.gap = 0.0
        """How long after one transaction the next may begin."""
        self._engine = engine
        self._patience = patience
        self._largest_batch = largest_batch
        self._jobs = queue.SimpleQueue[_Job | None]()
        self._threads = [threading.Thread(target=self._serve, daemon=True) for _ in range(count)]
        for thread in self._threads:
            thread.start()

    async def run(self, query: Callable[[sa.Connection], T]) -> T:
        loop = asyncio.get_running_loop()
        answer: asyncio.Future[T] = loop.create_future()
        self._jobs.put(_Job(query, answer))
        alarm = loop.call_later(self._patience, _settle, answer, None, TimeoutError("It does not answer."))
        try:
            value = await answer
        except (sa.exc.DBAPIError, sa.exc.TimeoutError, TimeoutError) as error:
            if not self.is_failing:
                _log.error("The database is failing: %s", getattr(error, "orig", error))
            self.is_failing = True
            raise Refusal("unavailable", "The server is waiting for its database.") from None
        finally:
            alarm.cancel()
        self.is_failing = False
        return value

    def close(self, deadline: float) -> None:
        self._jobs.put(None)
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _serve(self) -> None:
        while True:
            batch = [self._jobs.get()]
            with contextlib.suppress(queue.Empty):
                while len(batch) < self._largest_batch:
                    batch.append(self._jobs.get_nowait())
            # A job whose caller has given up is dropped, unless it has already begun.
            if wanted := [job for job in batch if job is not None and not job.answer.done()]:
                self._transact(wanted)
            if None in batch:
                return self._jobs.put(None)
            if self.gap:
                time.sleep(self.gap)

    def _transact(self, batch: list[_Job]) -> None:
        values, failure = [None] * len(batch), None
        try:
            with self._engine.begin() as connection:
                values = [job.query(connection) for job in batch]
        except Exception as error:
            failure = error
        for job, value in zip(batch, values, strict=True):
            if failure is None or len(batch) == 1:
                with contextlib.suppress(RuntimeError):  # The server has stopped.
                    job.answer.get_loop().call_soon_threadsafe(_settle, job.answer, value, failure)
            elif not job.answer.done():
                self._transact([job])


def _settle(answer: asyncio.Future[Any], value: object, failure: Exception | None) -> None:
    if not answer.done():
        answer.set_result(value) if failure is None else answer.set_exception(failure)


class Store:
    """A database, for the event loop.

    A query that fails or takes `patience` seconds raises the `Refusal` `unavailable`. A write may still be
    stored after that, so whatever is written must be safe to try again.
    """

    def __init__(self, engine: sa.Engine, patience: float) -> None:
        self._engine = engine
        self._readers = _Threads(engine, patience, 3, 1)
        # The writes that arrive during one commit share the next.
        self._writer = _Threads(engine, patience, 1, _LARGEST_BATCH)
        self._recent = collections.deque[tuple[str, float]](maxlen=_CROWD)

    @property
    def is_failing(self) -> bool:
        """Whether the last read or the last write failed."""
        return self._readers.is_failing or self._writer.is_failing

    async def read(self, query: Query[P, T], *given: P.args, **named: P.kwargs) -> T:
        return await self._readers.run(lambda connection: query(connection, *given, **named))

    async def write(self, query: Query[P, T], *given: P.args, **named: P.kwargs) -> T:
        """Run a query that changes something. When this returns, the change is on disk."""
        return await self._writer.run(lambda connection: query(connection, *given, **named))

    def note_writer(self, table: str) -> None:
        """Say that a table is about to write. When many do, their writes wait a moment to share a commit."""
        self._recent.append((table, now := time.monotonic()))
        is_crowded = len(dict(self._recent)) == _CROWD and now - self._recent[0][1] < 1
        self._writer.gap = _COMMIT_GAP if is_crowded else 0

    def close(self) -> None:
        deadline = time.monotonic() + 1
        self._readers.close(deadline)
        self._writer.close(deadline)
        self._engine.dispose()
