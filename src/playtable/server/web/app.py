"""Putting the routes together, with what the browser loads and what a failure shows."""

from __future__ import annotations

import hashlib
from typing import Any
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import RedirectResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from playtable.scene.faces import fonts
from playtable.scene.markup import stylesheet
from playtable.server.refusals import Refusal
from playtable.server.storage import queries
from playtable.server.tables.registry import Registry
from playtable.server.web.guard import Guard
from playtable.server.web.lobby import Lobby
from playtable.server.web.pages import data, refusal_page
from playtable.server.web.tables import TableRoutes


class _Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # Browsers ask each time whether it has changed, so an upgrade never mixes old scripts with new.
        response.headers["cache-control"] = "no-cache"
        if path.endswith(".js"):  # Windows' registry may call it plain text.
            response.headers["content-type"] = "text/javascript; charset=utf-8"
        return response


def app_for(registry: Registry) -> ASGIApp:
    handlers: dict[Any, Any] = dict.fromkeys((Refusal, HTTPException, 500), _explain)
    app = FastAPI(openapi_url=None, redirect_slashes=False, exception_handlers=handlers)

    @app.api_route("/health", methods=["GET", "HEAD"])
    async def health() -> Response:
        await registry.context.store.read(queries.ping)
        if registry.context.store.is_failing:
            raise Refusal("unavailable", "The server cannot write to its database.")
        sockets = sum(len(table.subscribers) for table in registry.tables.values())
        return data({"status": "ok", "tables": len(registry.tables), "sockets": sockets})

    @app.get("/static/scene.css")
    async def scene_styles(request: Request) -> Response:
        styles = stylesheet() + fonts.font_rules("fonts")
        headers = {
            "cache-control": "no-cache",
            "etag": f'"{hashlib.sha256(styles.encode()).hexdigest()[:16]}"',
        }
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(status_code=304, headers=headers)
        return Response(styles, headers=headers, media_type="text/css")

    Lobby(registry).add_to(app)
    TableRoutes(registry).add_to(app)
    app.mount("/static/fonts", _Assets(directory=fonts.FOLDER))
    app.mount("/static", _Assets(packages=[("playtable.server", "static")]))
    return Guard(GZipMiddleware(app, compresslevel=4), registry.context.settings)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return refusal_page(request, error)
    if not isinstance(error, HTTPException):
        reason = "The server failed on that request. Its log has the cause."
        return refusal_page(request, Refusal("internal", reason), 500)
    path, query = request.scope["path"], request.url.query
    if error.status_code == 404 and path.endswith("/"):
        # With no scheme or host, since behind a proxy the server knows neither.
        return RedirectResponse("/" + quote(path.strip("/")) + (f"?{query}" if query else ""))
    if error.status_code in (404, 405):
        return refusal_page(request, Refusal("not-found", "There is no such page."), error.status_code)
    return refusal_page(request, Refusal("malformed", error.detail), error.status_code)
