"""The lobby: choosing a game, opening a table, uploading a game."""

from __future__ import annotations

from typing import Final

from fastapi import FastAPI, Request, Response
from starlette.datastructures import UploadFile
from starlette.responses import RedirectResponse

from playtable.bagel.limits import FILE_BYTES
from playtable.server.addresses import is_loopback
from playtable.server.games.hosted_game import HostedGame
from playtable.server.rates import RateLimiter
from playtable.server.refusals import Refusal
from playtable.server.socket.messages import TableRequest, read_table_request
from playtable.server.storage import queries
from playtable.server.tables.commands import url_of
from playtable.server.tables.match import Data, Match
from playtable.server.tables.registry import Registry
from playtable.server.user_text import LONGEST_NAME
from playtable.server.web import forms
from playtable.server.web.listings import grouped
from playtable.server.web.pages import data, page

_MOST_FINISHED_LISTED: Final = 24
_MOST_FILES: Final = 21
_COVER_HEADERS: Final = {
    "cache-control": "private, max-age=600",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
}


class Lobby:
    """The lobby's routes."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._settings = registry.context.settings
        self._store = registry.context.store
        self._uploads = RateLimiter(self._settings.limits.uploads, "uploads")

    def add_to(self, app: FastAPI) -> None:
        app.add_api_route("/", self.lobby, methods=["GET", "HEAD"])
        app.add_api_route("/games/{key}", self.game)
        app.add_api_route("/games/{key}", self.open_from_form, methods=["POST"])
        app.add_api_route("/games/{key}/cover.svg", self.cover)
        app.add_api_route("/games/{key}/remove", self.remove_upload, methods=["POST"])
        app.add_api_route("/uploads", self.upload, methods=["POST"])
        app.add_api_route("/tables/{id}/remove", self.remove_table, methods=["POST"])
        app.add_api_route("/tables/{id}/restore", self.restore_table, methods=["POST"])
        app.add_api_route("/tables", self.own_tables)
        app.add_api_route("/api/tables", self.open_from_json, methods=["POST"])

    async def lobby(self, request: Request) -> Response:
        return await self._lobby(request.state.browser)

    async def _lobby(self, browser: str, refusal: Refusal | None = None) -> Response:
        games = await self._registry.catalog.offered_to(browser)
        tables = await self._tables_of(browser)
        status = 200 if refusal is None else refusal.status
        is_private = self._settings.public_url is None and is_loopback(self._settings.host)
        return page(
            "lobby.html",
            status,
            games=games,
            tables=tables,
            settings=self._settings,
            is_private=is_private,
            most_bytes=FILE_BYTES,
            upload_error=refusal,
        )

    async def _tables_of(self, browser: str) -> Data:
        listings = await self._store.read(queries.listings_of, browser, _MOST_FINISHED_LISTED)
        return grouped(self._registry, listings, browser)

    async def own_tables(self, request: Request) -> Response:
        """Return the parts of the lobby that change, for an open page to poll."""
        return page("lobby-tables.html", tables=await self._tables_of(request.state.browser))

    async def game(self, request: Request, key: str) -> Response:
        game = await self._registry.catalog.find(key)
        name = await self._store.read(queries.name_of, request.state.browser)
        return self._game_page(game, forms.blank_form(game.about, name or ""))

    def _game_page(self, game: HostedGame, form: forms.Form, refusal: Refusal | None = None) -> Response:
        return page(
            "game.html",
            200 if refusal is None else refusal.status,
            game=game,
            form=form,
            levels=self._registry.context.levels,
            timers=forms.TIMERS,
            longest_name=LONGEST_NAME,
            settings=self._settings,
            error=refusal,
            at_fault=None if refusal is None else forms.field_at_fault(game.about, refusal),
        )

    async def cover(self, key: str) -> Response:
        picture = await (await self._registry.catalog.find(key)).cover()
        if picture is None:
            return RedirectResponse("/static/lobby.svg")
        return Response(picture.encode(errors="replace"), headers=_COVER_HEADERS, media_type="image/svg+xml")

    async def _open(self, request: Request, order: TableRequest) -> Match:
        return await self._registry.create(order, request.state.browser, request.state.client)

    async def open_from_form(self, request: Request, key: str) -> Response:
        game = await self._registry.catalog.find(key)
        async with request.form() as posted:
            form = forms.filled_form(game.about, posted)
        try:
            match = await self._open(request, forms.table_request_from(key, game.about, form))
        except Refusal as refusal:
            return self._game_page(game, form, refusal)
        return RedirectResponse(url_of(match.id), 303)

    async def open_from_json(self, request: Request) -> Response:
        match = await self._open(request, read_table_request(await request.body()))
        url = url_of(match.id)
        invitation = None if match.seating.is_full else f"{url}#seat={match.setup.invitation}"
        return data({"id": match.id, "url": url, "socket": f"{url}/socket", "invitation": invitation}, 201)

    async def upload(self, request: Request) -> Response:
        try:
            self._uploads.take(request.state.client)
            async with request.form(max_files=_MOST_FILES) as posted:
                chosen = (file for file in posted.getlist("file") if isinstance(file, UploadFile))
                if not (files := [(file.filename, await file.read()) for file in chosen if file.filename]):
                    raise Refusal("invalid", "Choose a game's JSON file first.")
                game = await self._registry.catalog.upload(request.state.browser, files)
        except Refusal as refusal:
            return await self._lobby(request.state.browser, refusal)
        return RedirectResponse(f"/games/{game.key}", 303)

    async def remove_upload(self, request: Request, key: str) -> Response:
        await self._store.write(
            queries.disown_upload, request.state.browser, (await self._registry.catalog.find(key)).key
        )
        return RedirectResponse("/", 303)

    async def remove_table(self, request: Request, id: str) -> Response:
        return await self._set_hidden(request, id, True)

    async def restore_table(self, request: Request, id: str) -> Response:
        return await self._set_hidden(request, id, False)

    async def _set_hidden(self, request: Request, id: str, is_hidden: bool) -> Response:
        match = await self._registry.stored(id)
        await self._store.write(queries.set_hidden, request.state.browser, match.id, is_hidden)
        return RedirectResponse("/", 303)
