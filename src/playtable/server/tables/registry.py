"""All of a process's tables: bringing them into memory, keeping them in step with other processes'."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
import time
from typing import Final

from cachetools import TTLCache

from playtable.server.games.catalog import Catalog
from playtable.server.games.hosted_game import HostedGame
from playtable.server.games.watching import poll, watch
from playtable.server.rates import RateLimiter
from playtable.server.refusals import Refusal
from playtable.server.settings import Settings
from playtable.server.socket.messages import TableRequest
from playtable.server.storage import queries
from playtable.server.storage.store import Store
from playtable.server.tables.bot_levels import levels_with
from playtable.server.tables.bots_and_timers import run_bots, run_clock
from playtable.server.tables.match import Match
from playtable.server.tables.opening import new_match, seats_for
from playtable.server.tables.table import Context, LiveTable
from playtable.server.tables.uptime import Uptime
from playtable.server.tasks import Tasks
from playtable.server.user_text import LONGEST_NAME, one_line

_POLL_SECONDS: Final = 0.25
_LONELY_POLL_SECONDS: Final = 3
"""Between looks at every table while no other process says that it runs."""
_LINGER_SECONDS: Final = 120
"""How long bots and timers go on at a table that nobody is looking at."""
_PRESENCE_SECONDS: Final = 30
_WAKING_SECONDS: Final = 5
_REWAKING_SECONDS: Final = 600
_CLOSING_SECONDS: Final = 5


class Registry:
    """The tables that one process has in memory, with their bots and clocks."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self.context = Context(
            settings,
            store,
            levels_with(settings.bots),
            RateLimiter(settings.limits.tables, "new tables"),
            Uptime(store),
        )
        self.catalog = Catalog(settings, store)
        self.tables: dict[str, LiveTable] = {}
        self._table_tasks: dict[str, Tasks] = {}
        self._with_bots: set[str] = set()
        self._tasks = Tasks()
        self._process = secrets.token_hex(8)
        self._polled = 0.0

    async def open(self) -> None:
        await self.catalog.load_games()
        with contextlib.suppress(Refusal):
            await self.context.uptime.beat()
        self._tasks.start(self.context.uptime.keep_beating(self._is_timing, self._notify_all))
        self._tasks.start(self._sync_with_database())
        if not self.context.settings.watch:
            self._tasks.start(self._wake_overdue())
        self._tasks.start(self._show_presence())
        for game in self.catalog.games.values():
            if game.is_hosts_own:
                game.on_edit = self._notify_edit
                self._tasks.start(watch(game, always=self.context.settings.watch))
                self._tasks.start(poll(game, self.context.settings.watch))

    def _notify_edit(self, game: HostedGame) -> None:
        for table in self.tables.values():
            if table.game is game:
                table.follow_rules()

    def _notify_all(self) -> None:
        for table in self.tables.values():
            table.notify()

    def _is_timing(self) -> bool:
        return any(table.match.is_clock_running and table.match.acting for table in self.tables.values())

    async def close(self) -> None:
        await asyncio.gather(*(tasks.cancel() for tasks in [self._tasks, *self._table_tasks.values()]))
        await self.context.changes.cancel(after=_CLOSING_SECONDS)
        await self.catalog.close()
        if not self.context.store.is_failing:
            with contextlib.suppress(Refusal):
                await self.context.store.write(queries.remove_presence, self._process)

    async def create(self, order: TableRequest, browser: str, client: str) -> Match:
        context = self.context
        await context.allow_table(client)
        game = await self.catalog.find(order.game)
        if name := one_line(order.name or "", LONGEST_NAME):
            await context.store.write(queries.remember_name, browser, name)
        else:
            order = order.model_copy(update={"name": await context.store.read(queries.name_of, browser)})
        seats = seats_for(order, game, context.levels, browser)
        match = await new_match(
            game, seats, order.options or {}, order.timer, context.settings, browser, client
        )
        await context.store.write(queries.add_match, match)
        return match

    async def stored(self, id: str) -> Match:
        match = await self.context.store.read(queries.match_of, id) if id.isascii() and id.isalnum() else None
        if match is None:
            raise Refusal("not-found", "There is no such table. Check that you have the whole link.")
        return match

    async def game_of(self, match: Match) -> HostedGame:
        if (key := self.catalog.key_for(match.summary())) is not None:
            return await self.catalog.find(key)
        title = match.setup.title
        if match.setup.game in self.catalog.games:
            title = f"another project's {title}"
        reason = f"This table is of {title}, which the server is not offering now."
        raise Refusal("not-found", f"{reason} It resumes when the server is started with that game.")

    async def table(self, id: str) -> LiveTable:
        """Return a table as the database has it now, since a page may come from a process further on."""
        if (table := self.tables.get(id)) is not None:
            table.last_wanted = time.monotonic()
            await table.catch_up()
            return table
        match = await self.stored(id)
        game = await self.game_of(match)
        if id not in self.tables:
            self._add(LiveTable(match, game, self.context))
        return self.tables[id]

    def _add(self, table: LiveTable) -> None:
        if len(self.tables) >= self.context.settings.limits.live_tables:
            raise Refusal("full", "The server has as many tables in play as it can hold. Try again shortly.")
        match = table.match
        self.tables[match.id] = table
        tasks = self._table_tasks[match.id] = Tasks()
        table.on_reseating = self._start_bots
        self._start_bots(table)
        if match.setup.timer is not None:
            tasks.start(run_clock(table))

    def _start_bots(self, table: LiveTable) -> None:
        id = table.match.id
        is_wanted = self.tables.get(id) is table and any(seat.bot is not None for seat in table.match.seats)
        if is_wanted and id not in self._with_bots:
            self._with_bots.add(id)
            self._table_tasks[id].start(run_bots(table))

    async def _wake_overdue(self) -> None:
        """Load the tables whose bot or clock is overdue, so that a game over days goes on unwatched."""
        tried: TTLCache[str, None] = TTLCache(100_000, _REWAKING_SECONDS)
        while True:
            with contextlib.suppress(Refusal):
                for id in await self.context.store.read(queries.overdue_tables):
                    has_room = len(self.tables) < self.context.settings.limits.live_tables // 2
                    if has_room and id not in self.tables and id not in tried:
                        tried[id] = None
                        with contextlib.suppress(Refusal):
                            await self.table(id)
            await asyncio.sleep(_WAKING_SECONDS)

    async def _sync_with_database(self) -> None:
        was_failing = False
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self._evict_idle()
            if self.tables:
                with contextlib.suppress(Refusal):
                    await self._poll()
            if was_failing != (was_failing := self.context.store.is_failing):
                self._notify_all()

    async def _poll(self) -> None:
        store = self.context.store
        presence = await store.read(queries.presence_elsewhere, self._process)
        if not presence and time.monotonic() < self._polled + _LONELY_POLL_SECONDS:
            return
        self._polled = 0 if presence else time.monotonic()
        revisions = await store.read(queries.revisions_of, list(self.tables))
        for id, table in self.tables.items():
            if revisions.get(id, 0) > table.match.revision and not table.is_changing:
                self._tasks.start(table.catch_up(), awaited=True)
            if presence or table.online_elsewhere:
                online = {seat for process in presence for seat in process.get(id, ())}
                if online != table.online_elsewhere:
                    table.online_elsewhere = online
                    table.notify()

    async def _evict_idle(self) -> None:
        now = time.monotonic()
        self.catalog.trim()
        for id, table in list(self.tables.items()):
            if table.subscribers:
                table.last_wanted = now
            elif now - table.last_wanted > _LINGER_SECONDS:
                del self.tables[id]
                self._with_bots.discard(id)
                await self._table_tasks.pop(id).cancel()

    async def _show_presence(self) -> None:
        shown: dict[str, list[int]] = {}
        renew_at = 0.0
        while True:
            seats = {id: sorted(online) for id, table in self.tables.items() if (online := table.online_here)}
            if seats != shown or time.time() > renew_at:
                with contextlib.suppress(Refusal):
                    expires = time.time() + _PRESENCE_SECONDS
                    await self.context.store.write(queries.put_presence, self._process, seats, expires)
                    shown, renew_at = seats, expires - _PRESENCE_SECONDS / 2
            await asyncio.sleep(1)
