"""What every request passes through: checks of its host, origin, rate and size, and the browser's cookie."""

from __future__ import annotations

import hashlib
import re
import secrets
from typing import Final

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from playtable.bagel.limits import FILE_BYTES
from playtable.engine.arguments import quoted
from playtable.server.addresses import is_own_name, origin_of
from playtable.server.rates import RateLimiter, client_at
from playtable.server.refusals import Refusal
from playtable.server.settings import Settings
from playtable.server.web.pages import refusal_page

COOKIE: Final = "playtable"

_TOKEN: Final = re.compile("[A-Za-z0-9_-]{43}")
_COOKIE_SECONDS: Final = 400 * 86_400
_HEADERS: Final = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class Guard:
    """Middleware that puts the `client`, and as `browser` its cookie's digest, in the request's state."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._public = settings.public_url and origin_of(settings.public_url)
        self._requests = RateLimiter(settings.limits.requests, "requests")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        is_socket = scope["type"] == "websocket"
        token: str | None = connection.cookies.get(COOKIE, "")
        if not _TOKEN.fullmatch(token or ""):
            token = None if is_socket else secrets.token_urlsafe(32)
        connection.state.browser = token and hashlib.sha256(token.encode()).hexdigest()[:32]
        connection.state.client = client_at(connection.client.host if connection.client else "")
        try:
            self._check(connection)
            if not is_socket:
                receive = await self._whole_body(connection, receive)
        except Refusal as refusal:
            if is_socket:
                return await send({"type": "websocket.close"})
            return await refusal_page(connection, refusal)(scope, receive, self._adding_headers(send, None))
        # Another site's request comes without the cookie, and a new one would cost the browser its seats.
        is_welcome = connection.headers.get("sec-fetch-dest", "document") in ("document", "empty")
        is_welcome &= not scope["path"].startswith(("/static/", "/health"))
        await self._app(scope, receive, self._adding_headers(send, token if is_welcome else None))

    def _check(self, connection: HTTPConnection) -> None:
        scope, headers = connection.scope, connection.headers
        if scope["path"] == "/health":
            return  # A load balancer asks by whatever name it has.
        host = headers.get("host", "")
        if not is_own_name(host, self._settings):
            remedy = "If that is its name, start it with --public-url."
            raise Refusal("forbidden", f"This server does not answer to {quoted(host)}. {remedy}")
        if scope.get("method") not in ("GET", "HEAD"):
            # A program sends no Origin, and has no victim's cookie either.
            origin = headers.get("origin")
            if origin not in (None, self._public, f"http://{host}", f"https://{host}"):
                raise Refusal("forbidden", "That request came from another site's page.")
        self._requests.take(connection.state.client)

    async def _whole_body(self, connection: HTTPConnection, receive: Receive) -> Receive:
        is_upload = connection.scope["path"] == "/uploads"
        most = self._settings.limits.form_bytes + (FILE_BYTES if is_upload else 0)
        body, has_more = bytearray(), True
        while has_more:
            message = await receive()
            body += message.get("body", b"")
            has_more = message.get("more_body", False)
            if len(body) > most:
                limit = f"{FILE_BYTES // 10**6} MB for a game" if is_upload else f"{most // 1000} kB"
                raise Refusal("too-large", f"That is over the limit of {limit}.")
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return receive_again

    def _adding_headers(self, send: Send, token: str | None) -> Send:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if token is not None and headers["cache-control"] == "no-store":
                    secure = "; Secure" if str(self._public).startswith("https:") else ""
                    cookie = f"{COOKIE}={token}; Max-Age={_COOKIE_SECONDS}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie + secure)
            await send(message)

        return send_with_headers
