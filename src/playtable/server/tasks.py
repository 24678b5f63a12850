"""Background tasks that are neither lost nor silent."""

from __future__ import annotations

import asyncio
import collections
import functools
import logging
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Tasks:
    """A group of background tasks that can be cancelled together."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T], *, awaited: bool = False) -> asyncio.Task[T]:
        """Start a task. Its exception is logged, unless it is `awaited` by someone who deals with it."""
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(functools.partial(self._finish, awaited))
        return task

    def _finish(self, awaited: bool, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()) is not None and not awaited:
            _log.error("A task failed.", exc_info=error)

    async def cancel(self, after: float = 0) -> None:
        if self._running and after:
            await asyncio.wait(self._running, timeout=after)
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)


class SingleFlight(Generic[T]):
    """Work that is done once for all who want it at the same time, and dropped when the last has left."""

    def __init__(self) -> None:
        self._tasks = Tasks()
        self._by_key: dict[str, asyncio.Task[T]] = {}
        self._wanted = collections.Counter[str]()

    async def result(self, key: str, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key not in self._by_key:
            self._by_key[key] = self._tasks.start(work(), awaited=True)
        self._wanted[key] += 1
        try:
            return await asyncio.shield(self._by_key[key])
        finally:
            self._wanted[key] -= 1
            if not self._wanted[key]:
                del self._wanted[key]
                self._by_key.pop(key).cancel()
