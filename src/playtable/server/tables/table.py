"""A table that is in memory: the one path by which it changes, and what a failure of its rules does to it."""

from __future__ import annotations

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Final, NamedTuple, Protocol

from playtable.server.games.hosted_game import HostedGame
from playtable.server.rates import RateLimiter
from playtable.server.refusals import Refusal
from playtable.server.settings import Settings
from playtable.server.storage import queries, schema
from playtable.server.storage.store import Store
from playtable.server.tables.bot_levels import Level
from playtable.server.tables.edits import Blocker, after_divergence, after_edit
from playtable.server.tables.match import Data, Event, Match, Move, next_digest
from playtable.server.tables.uptime import Uptime
from playtable.server.tasks import SingleFlight, Tasks
from playtable.server.workers.pool import Failure

_MOST_DRAWN_AHEAD: Final = 8

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Context:
    """What all of a server's tables share."""

    settings: Settings
    store: Store
    levels: dict[str, Level]
    new_tables: RateLimiter
    uptime: Uptime
    changes: Tasks = field(default_factory=Tasks)

    async def allow_table(self, client: str) -> None:
        self.new_tables.take(client)
        if await self.store.read(queries.count_today, schema.tables) >= self.settings.limits.tables_a_day:
            raise Refusal("full", "This server has opened all the tables that it opens in a day.")


class Decision(NamedTuple):
    """What a request comes to."""

    event: Event
    successor: Match | None = None
    """A rematch or a branch, which is stored with the event or not at all."""


class Subscriber(Protocol):
    """A page that is told when its table changes."""

    browser: str | None

    def refresh(self) -> None: ...

    def drawing_after(self, guess: Match) -> Data | None: ...


class LiveTable:
    """A table in memory: its latest `Match`, and the pages that follow it."""

    def __init__(self, match: Match, game: HostedGame, context: Context) -> None:
        self.match = match
        self.game = game
        self.context = context
        self.subscribers: set[Subscriber] = set()
        self.online_elsewhere: set[int] = set()
        self.last_wanted = time.monotonic()
        self.drawings = SingleFlight[Data]()
        """Those in the making, so that all who look alike share one."""
        self.bot_notice: str | None = None
        """Why the bots are slow, or weaker than their level."""
        self.on_reseating: Callable[[LiveTable], None] = lambda table: None
        self._drawn_ahead: list[tuple[object, Data]] = []
        """The drawings that came with the last move, each after what it is of."""
        self._lock = asyncio.Lock()
        self._news = asyncio.Event()
        self._resumed_at = time.time()
        self._mismatch: tuple[str, Blocker] | None = None
        """A version of the rules that cannot play this table, and why."""

    @property
    def is_watched(self) -> bool:
        return self.context.settings.watch

    @property
    def is_changing(self) -> bool:
        return self._lock.locked()

    @property
    def online_here(self) -> set[int]:
        browsers = {subscriber.browser for subscriber in self.subscribers} - {None}
        return {place for place, seat in enumerate(self.match.seats) if seat.browser in browsers}

    @property
    def blocker(self) -> Blocker | None:
        """Why play must wait for the host to mend something. Unlike a fault, it is not stored."""
        if (problem := self.game.problem) is not None:
            if self.is_watched:
                return Blocker(f"Play waits until this is mended. Nothing is lost.\n\n{problem.trace}", True)
            return Blocker(f"The rules cannot be loaded. {self.game.error_text(problem)}", True)
        for seat in self.match.seats:
            if seat.bot is not None and seat.bot not in self.context.levels and not self.match.is_over:
                return Blocker(
                    f"This table resumes when the server is started with the bot {seat.name} again."
                )
        if self._mismatch is not None and self._mismatch[0] == self.game.version:
            return self._mismatch[1]
        return None

    def deadline_of(self, seat: int) -> float | None:
        """Return when a seat's time runs out, in seconds since the epoch, or None if no clock runs for it."""
        match, timer = self.match, self.match.setup.timer
        if (
            timer is None
            or not match.is_clock_running
            or seat not in match.acting
            or self.blocker is not None
        ):
            return None
        deadline = self.context.uptime.deadline(match.turns[seat].since_time, timer)
        return max(deadline, self._resumed_at + min(timer, self.context.settings.grace_seconds))

    def follow_rules(self) -> None:
        """Take note that the game's files have been loaded again."""
        self._resumed_at = time.time()
        self.notify()

    def notify(self) -> None:
        self._news.set()
        self._news.clear()
        for subscriber in self.subscribers:
            subscriber.refresh()

    async def change_from(self, seen: Match) -> None:
        """Wait until there may be something new, in the match or in its rules."""
        if seen is self.match:
            await self._news.wait()

    # Changing

    async def change(
        self, decide: Callable[[Match], Awaitable[Decision]], request: str | None = None
    ) -> Event:
        """Store what `decide` makes of the latest match, and only then show it. A request counts once."""
        # A caller that leaves must not take the lock away from a write in progress.
        return await asyncio.shield(self.context.changes.start(self._change(decide, request), awaited=True))

    async def _change(self, decide: Callable[[Match], Awaitable[Decision]], request: str | None) -> Event:
        async with self._lock:
            while request is None or request not in self.match.answered:
                try:
                    event, successor = await self._decided(decide)
                except Refusal:
                    # Another process may know better.
                    if await self._catch_up():
                        continue
                    raise
                event = Event(event.kind, event.data, request)
                after = self.match.after(event)
                self.context.store.note_writer(after.id)
                if await self.context.store.write(queries.add_event, after, event, successor):
                    self._adopt(after)
                    return event
                if not await self._catch_up():
                    raise Refusal("not-found", "This table is no longer in the database.")
            return self.match.answered[request]

    async def _decided(self, decide: Callable[[Match], Awaitable[Decision]]) -> Decision:
        try:
            return await decide(self.match)
        except Failure as failure:
            if failure.kind in ("illegal", "usage"):
                raise Refusal("illegal", str(failure)) from None
            if self.is_blocker(self.match, failure):
                reason = self.blocker.text if self.blocker else "The rules have just changed. Try again."
                raise Refusal("rules", reason) from None
            return self._fault(self.match, failure)

    async def catch_up(self) -> None:
        async with self._lock:
            await self._catch_up()

    async def _catch_up(self) -> bool:
        events = await self.context.store.read(queries.events_since, self.match)
        if events:
            self._adopt(self.match.after(*events))
        return bool(events)

    def _adopt(self, match: Match) -> None:
        is_reseated = match.seating is not self.match.seating
        self.match = match
        if is_reseated:
            self.on_reseating(self)
        self.notify()

    async def play(
        self, match: Match, seat: int, action: str | None, seed: int = 0, why: str = ""
    ) -> Decision:
        """Play an action, or with None a random one, and in the same job draw it for the players' pages.

        `why` marks a move that nobody chose, as `Move.at_random` does.
        """
        version, marked = self.game.version, {why: True} if why else {}
        guess = match.after(Event("move", {"seat": seat, "action": "", "mark": "", "turns": [], **marked}))
        wanted = [job for each in self.subscribers if (job := each.drawing_after(guess))][:_MOST_DRAWN_AHEAD]
        playing = functools.partial(self.game.run_rules, "play", match, seat=seat, action=action, seed=seed)
        try:
            try:
                data = await playing(drawings=wanted)
            except Failure as failure:
                # A worker that dies cannot say whether it was the move or a drawing that killed it.
                if not (wanted and failure.kind == "overrun" and failure.is_safe_to_show):
                    raise
                data = await playing()
        except Failure as failure:
            if failure.kind == "overrun" and action is not None:
                failure.record = {"actions": [*match.record()["actions"], [seat, action]], "fault": "playing"}
            raise
        digest = next_digest(match.digest_at(len(match.moves)), seat, data["action"], data["mark"])
        self._drawn_ahead = [
            ((digest, version, job["step"], job["look"] | {"seat": drawn["seat"]}, job["has"]), drawn)
            for job, drawn in zip(wanted, data.pop("drawings"), strict=False)
        ]
        if version != match.rules_version:
            data["rules_version"] = version
        return Decision(Event("move", data | marked))

    def drawn_with_move(self, match: Match, job: Data) -> Data | None:
        """Return what a `draw` job would, if the last move's job has done just that."""
        key = (match.digest_at(len(match.moves)), self.game.version, job["step"], job["look"], job["has"])
        place = next((place for place, (known, _) in enumerate(self._drawn_ahead) if known == key), None)
        return None if place is None else self._drawn_ahead.pop(place)[1]

    # Failures

    def is_blocker(self, seen: Match, failure: Failure) -> bool:
        """Whether a failure comes of an edit to the rules. If it lasts, it becomes the table's `blocker`."""
        is_current = seen.version == self.match.version and failure.rules_version == self.game.version
        if failure.kind == "diverged" and is_current and self.blocker is None and not self.is_behind(seen):
            _log.warning("Table %s no longer replays. %s", seen.id, failure.trace)
            self._mismatch = (
                self.game.version,
                after_divergence(seen, self.game.version, failure, self.is_watched),
            )
            self.notify()
        return failure.kind in ("diverged", "outdated")

    def _fault(self, match: Match, failure: Failure) -> Decision:
        _log.error("Table %s of %s has stopped.\n%s", match.id, match.setup.title, failure.trace)
        record = failure.record or {"actions": [], "fault": None}
        data = {
            "text": failure.trace if self.is_watched else self.game.error_text(failure),
            "actions": record["actions"][len(match.moves) :],
            "activity": record["fault"],
        }
        return Decision(Event("fault", data))

    async def stop(self, seen: Match, failure: Failure) -> None:
        """Stop the table for a failure outside a move, unless the game has gone on since it was `seen`."""

        async def decide(match: Match) -> Decision:
            if match.is_over or match.version != seen.version:
                raise Refusal("stale", "The game has gone on.")
            return self._fault(match, failure)

        await self.attempt(decide)

    async def attempt(self, decide: Callable[[Match], Awaitable[Decision]]) -> bool:
        """Make a change that nobody asked for, and return whether it was allowed."""
        try:
            await self.change(decide)
        except Refusal:
            return False
        return True

    # Watch mode

    async def follow_edits(self) -> None:
        """In watch mode, bring the table under the rules as they were last saved."""
        if self.is_behind(self.match):
            await self.attempt(self._reload)

    def is_behind(self, match: Match) -> bool:
        """Whether the table has yet to follow an edit. A finished game never does, so its result stands."""
        if not self.is_watched or self.blocker is not None or match.rules_version == self.game.version:
            return False
        return match.result is None or bool(match.longer_line)

    async def replayed(self, match: Match, moves: list[Move]) -> Data:
        """Return what the `reload` job makes of some moves, under the rules as they were last saved."""
        actions = [(move.seat, move.action) for move in moves]
        data: Data = await self.game.ask(
            "reload", match.id, opening=match.opening, options=match.setup.options, actions=actions
        )
        return data

    async def _reload(self, match: Match) -> Decision:
        """Take the new rules only if the whole game goes on under them. Otherwise store nothing, and wait."""
        if not self.is_behind(match):
            raise Refusal("stale", "The table has the latest rules.")
        version, moves = self.game.version, match.longer_line or match.moves
        try:
            data = await self.replayed(match, moves)
        except Failure as failure:
            if failure.kind == "outdated":
                raise Refusal("rules", failure.trace) from None
            blocker = Blocker(
                f"The new rules cannot set this game up. Nothing is lost.\n\n{failure.trace}", True
            )
        else:
            if (stopped := data.pop("stopped")) is None and "result" not in data:
                return Decision(Event("reload", data | {"rules_version": version}))
            blocker = after_edit(match, moves, len(data["marks"]), stopped)
        self._mismatch = (version, blocker)
        self.notify()
        raise Refusal("rules", blocker.text)
