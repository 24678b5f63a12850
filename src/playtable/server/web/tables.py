"""A table's page, its socket and its record."""

from __future__ import annotations

import collections
import re
from typing import Final

from fastapi import FastAPI, Response, WebSocket

from playtable.server.refusals import Refusal
from playtable.server.socket.connection import TRY_AGAIN, Connection
from playtable.server.tables.commands import url_of
from playtable.server.tables.registry import Registry
from playtable.server.user_text import LONGEST_CHAT, LONGEST_COMMENT, LONGEST_NAME
from playtable.server.web.pages import data, page

_NO_SUCH_TABLE: Final = 4404


class TableRoutes:
    """A table's routes."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._sockets = collections.Counter[str]()
        """By client."""

    def add_to(self, app: FastAPI) -> None:
        app.add_api_route("/tables/{id}", self.table, methods=["GET", "HEAD"])
        app.add_api_route("/tables/{id}/record", self.record)
        app.add_api_websocket_route("/tables/{id}/socket", self.socket)

    async def table(self, id: str) -> Response:
        about = (await self._registry.game_of(await self._registry.stored(id))).about
        return page(
            "table.html",
            title=about["title"],
            socket=f"{url_of(id)}/socket",
            rules=about["rules"],
            table_id=id,
            longest_name=LONGEST_NAME,
            longest_chat=LONGEST_CHAT,
            longest_comment=LONGEST_COMMENT,
        )

    async def record(self, id: str, kept: str = "") -> Response:
        match = await self._registry.stored(id)
        is_watched = self._registry.context.settings.watch
        if not match.is_over and not is_watched:
            raise Refusal("not-over", "A record shows every secret, so it is kept until the game is over.")
        records = {str(place): record for place, record in enumerate(match.kept, 1)}
        if kept and kept not in records:
            raise Refusal("not-found", f"This table has {len(records)} earlier records, numbered from 1.")
        name = "-".join(re.findall("[a-z0-9]+", f"{match.setup.title[:60]} {id[:6]} {kept}".lower()))
        headers = {"content-disposition": f'attachment; filename="{name}.json"'}
        return data(records[kept] if kept else match.full_record(), headers=headers)

    async def socket(self, socket: WebSocket, id: str) -> None:
        limits, client = self._registry.context.settings.limits, socket.state.client
        await socket.accept()
        self._sockets[client] += 1
        try:
            if self._sockets[client] > limits.sockets_an_address or self._sockets.total() > limits.sockets:
                raise Refusal("full", "There are too many connections.")
            table = await self._registry.table(id)
            # Spectators must not be able to keep a player out.
            room = limits.sockets_a_table * (2 if table.match.seating.seats_of(socket.state.browser) else 1)
            if len(table.subscribers) >= room:
                raise Refusal("full", "This table has too many spectators.")
            await Connection(socket, table, socket.state.browser).run()
        except Refusal as refusal:
            reason = str(refusal).encode("ascii", "replace")[:120].decode()
            await socket.close(_NO_SUCH_TABLE if refusal.code == "not-found" else TRY_AGAIN, reason)
        finally:
            self._sockets[client] -= 1
            if not self._sockets[client]:
                del self._sockets[client]
