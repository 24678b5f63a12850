"""One page's socket: reading its messages, answering them in order, and keeping its frame up to date."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import hashlib
import json
from collections.abc import Awaitable, Callable
from typing import Final

from starlette.websockets import WebSocket, WebSocketDisconnect

from playtable.server.json_text import to_json
from playtable.server.rates import TokenBucket
from playtable.server.refusals import AlreadyDone, Refusal
from playtable.server.socket import messages
from playtable.server.socket.frames import FrameBuilder
from playtable.server.tables.bots_and_timers import hint
from playtable.server.tables.commands import answer_to, arrive, decide, moves_in_words, require_seat, url_of
from playtable.server.tables.match import Data, Match
from playtable.server.tables.seat_commands import inspect
from playtable.server.tables.table import LiveTable
from playtable.server.tasks import Tasks

TRY_AGAIN: Final = 1013
_TOO_FAST: Final = 1008
_FAILED: Final = 1011
_MOST_WAITING: Final = 32


class Connection:
    """One page's socket, which is a `Subscriber` of its table."""

    def __init__(self, socket: WebSocket, table: LiveTable, browser: str | None) -> None:
        self.browser = browser
        self._socket = socket
        self._table = table
        self._frames = FrameBuilder(table, browser)
        self._look: messages.Look | None = None
        self._look_after_move: messages.Look | None = None
        """While this page's own move is being made, what it will look at next."""
        self._is_stale = asyncio.Event()
        self._framing = asyncio.Lock()
        self._changes = asyncio.Queue[messages.Change | messages.Question](_MOST_WAITING)
        self._hinting: asyncio.Task[None] | None = None
        self._tasks = Tasks()

    def refresh(self) -> None:
        self._is_stale.set()

    def drawing_after(self, guess: Match) -> Data | None:
        look = self._look_after_move or self._look
        return None if look is None else self._frames.viewpoint.drawing_after(guess, look)

    async def run(self) -> None:
        table = self._table
        before = table.online_here
        table.subscribers.add(self)
        if table.online_here != before:
            table.notify()
        self._tasks.start(arrive(table, self.browser))
        self._tasks.start(self._or_close(self._show_frames))
        self._tasks.start(self._or_close(self._make_changes))
        try:
            await self._listen()
        finally:
            before = table.online_here
            table.subscribers.remove(self)
            if table.online_here != before:
                table.notify()
            await self._tasks.cancel()

    async def _or_close(self, work: Callable[[], Awaitable[None]]) -> None:
        """Close the socket if the work fails. A page would wait for ever on a silent one."""
        try:
            await work()
        except Exception:
            await self._close(_FAILED, "The server failed.")
            raise

    async def _send(self, message: Data | str) -> None:
        # Once the socket has closed, `_listen` hears of it.
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_text(message if isinstance(message, str) else to_json(message))

    async def _close(self, code: int, reason: str) -> None:
        with contextlib.suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(code, reason)

    async def _refuse(self, id: str | None, refusal: Refusal) -> None:
        await self._send({"type": "refused", "id": id, "code": refusal.code, "reason": str(refusal)})

    # Listening

    async def _listen(self) -> None:
        allowance = TokenBucket(self._table.context.settings.limits.messages)
        while (received := await self._socket.receive())["type"] == "websocket.receive":
            if not allowance.take():
                return await self._close(_TOO_FAST, "Too many messages.")
            text = received.get("text") or ""
            try:
                await self._hear(messages.read_message(text))
            except Refusal as refusal:
                await self._refuse(_id_in(text), refusal)

    async def _hear(self, message: messages.Message) -> None:
        if isinstance(message, messages.Ping):
            await self._send({"type": "pong"})
        elif isinstance(message, messages.Look):
            self._look = message
            self.refresh()
        elif isinstance(message, messages.Hint):
            if self._hinting is not None and not self._hinting.done():
                raise Refusal("too-fast", "The bot is still thinking about your last hint.")
            self._hinting = self._tasks.start(self._hint(message))
        elif self._changes.full():
            raise Refusal("too-fast", "Too many requests are waiting. Let them be answered first.")
        else:
            self._changes.put_nowait(message)

    # Answering

    async def _hint(self, request: messages.Hint) -> None:
        try:
            await self._table.catch_up()
            require_seat(self._table.match, self.browser, request.seat)
            answer = await hint(self._table, request.seat)
            require_seat(self._table.match, self.browser, request.seat)
            await self._send({"type": "done", "id": request.id, **answer})
        except Refusal as refusal:
            await self._refuse(request.id, refusal)

    async def _make_changes(self) -> None:
        while True:
            request = await self._changes.get()
            try:
                answer = await self._answer(request)
            except Refusal as refusal:
                await self._show_frame()
                await self._refuse(request.id, refusal)
            else:
                await self._show_frame()
                await self._send({"type": "done", "id": request.id, **answer})

    async def _answer(self, request: messages.Change | messages.Question) -> Data:
        if not isinstance(request, messages.Question):
            return await self._change(request)
        await self._table.catch_up()
        if isinstance(request, messages.Inspect):
            return await inspect(self._table, self.browser, request.token)
        match = self._table.match
        require_seat(match, self.browser, request.seat)
        if isinstance(request, messages.Moves):
            return {"moves": await moves_in_words(self._table, match, request.seat)}
        return {"url": f"{url_of(match.id)}#private={match.seating.link_of(request.seat)}"}

    async def _change(self, request: messages.Change) -> Data:
        table = self._table
        # With the browser in it, nobody can use up another's request.
        digest = hashlib.sha256(f"{self.browser} {request.id}".encode()).hexdigest()[:16]
        await table.follow_edits()
        # No frame may show the new position with the old selection.
        async with self._framing:
            self._look_after_move = self._look_after(request)
            try:
                deciding = functools.partial(decide, table, self.browser, self._socket.state.client, request)
                answer = answer_to(await table.change(deciding, digest))
            except AlreadyDone as settled:
                return settled.answer
            finally:
                self._look_after_move = None
            if (look := self._look_after(request)) is not None:
                self._look = look
                self.refresh()
        return answer

    def _look_after(self, request: messages.Change) -> messages.Look | None:
        """Return the look that a move carries, or a later one of the page's. Other requests give None."""
        if not isinstance(request, messages.Move) or self._look is None:
            return None
        sent = {"selection": request.selection, "memory": request.memory, "serial": request.serial}
        notes: Data = {name: value for name, value in sent.items() if value is not None}
        is_latest = notes.get("serial", self._look.serial) >= self._look.serial
        return self._look.model_copy(update=notes) if is_latest else self._look

    # Showing

    async def _show_frames(self) -> None:
        while True:
            await self._is_stale.wait()
            await self._show_frame()

    async def _show_frame(self) -> None:
        """Send the page all that had happened when this was called, unless it has that already."""
        async with self._framing:
            if not self._is_stale.is_set():
                return
            self._is_stale.clear()
            if self._look is not None:
                try:
                    await self._send(await self._frames.frame(self._look))
                except Refusal as refusal:
                    await self._close(TRY_AGAIN, str(refusal))


def _id_in(text: str) -> str | None:
    """Return the id of a message that may be malformed in any other way."""
    with contextlib.suppress(ValueError, RecursionError, AttributeError):
        id = json.loads(text).get("id")
        return id[: messages.LONGEST_ID] if isinstance(id, str) else None
    return None
