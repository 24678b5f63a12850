"""Measuring the times when no server ran, during which every table's clock stands still."""

from __future__ import annotations

import asyncio
import contextlib
import itertools
import time
from collections.abc import Callable
from typing import Final

from playtable.server.refusals import Refusal
from playtable.server.storage import queries
from playtable.server.storage.store import Store

_BUSY_SECONDS: Final = 1
_IDLE_SECONDS: Final = 30


class Uptime:
    """A heartbeat in the database. A late beat means an outage: a stop, a sleep or a lost database."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._outages: list[tuple[float, float]] = []
        """When each began and ended, in order."""
        self._last_beat = 0.0
        self._promised: float = _BUSY_SECONDS
        """How soon the last beat said that the next would come. A later one counts as an outage."""

    def deadline(self, since: float, seconds: float) -> float:
        """Return when a clock that was started at `since` runs out, in seconds since the epoch."""
        later = itertools.takewhile(lambda outage: outage[1] > since, reversed(self._outages))
        return since + seconds + sum(ended - max(began, since) for began, ended in later)

    async def beat(self, next_in: float = _BUSY_SECONDS) -> None:
        """Tell the database that a server runs, and learn of any outage that has just ended."""
        found = await self._store.write(queries.beat, next_in, self._known_until())
        self._outages += [outage for outage in found if outage[1] > self._known_until()]
        self._last_beat, self._promised = time.time(), next_in

    async def quicken(self) -> None:
        """Beat now if the next is far off, since a clock has started and a short outage would go unseen."""
        if self._promised > _BUSY_SECONDS:
            with contextlib.suppress(Refusal):
                await self.beat()

    async def keep_beating(self, is_timing: Callable[[], bool], on_outage: Callable[[], None]) -> None:
        """Beat each second while `is_timing`, and otherwise seldom, to leave an idle disk alone."""
        known = self._known_until()
        while True:
            await asyncio.sleep(_BUSY_SECONDS / 4)
            interval = _BUSY_SECONDS if is_timing() or self._store.is_failing else _IDLE_SECONDS
            if time.time() > self._last_beat + min(interval, self._promised) * 0.75:
                with contextlib.suppress(Refusal):
                    await self.beat(interval)
            if known != (known := self._known_until()):
                on_outage()

    def _known_until(self) -> float:
        return self._outages[-1][1] if self._outages else 0
