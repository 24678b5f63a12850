"""Running transactions off the event loop."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

import sqlalchemy as sa

from playtable.server.refusals import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Query: TypeAlias = Callable[Concatenate[sa.Connection, P], T]

_log = logging.getLogger(__name__)


class Store:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._readers = ThreadPoolExecutor(3, "reader")
        # SQLite takes one writer at a time, and a second would sleep where this one queues.
        self._writers = ThreadPoolExecutor(1 if engine.name == "sqlite" else 5, "writer")
        self._is_failing = False

    async def read(self, query: Query[P, T], *given: P.args, **named: P.kwargs) -> T:
        return await self._run(self._readers, lambda connection: query(connection, *given, **named))

    async def write(self, query: Query[P, T], *given: P.args, **named: P.kwargs) -> T:
        """When this returns, the change is on disk."""
        return await self._run(self._writers, lambda connection: query(connection, *given, **named))

    async def _run(self, threads: ThreadPoolExecutor, query: Callable[[sa.Connection], T]) -> T:
        def transact() -> T:
            with self._engine.begin() as connection:
                return query(connection)

        try:
            answer = await asyncio.get_running_loop().run_in_executor(threads, transact)
        except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
            if not self._is_failing:
                _log.error("The database is failing: %s", getattr(error, "orig", error))
            self._is_failing = True
            raise Refusal("unavailable", "The server cannot use its database. Try again shortly.") from None
        self._is_failing = False
        return answer

    def close(self) -> None:
        self._readers.shutdown()
        self._writers.shutdown()
        self._engine.dispose()
