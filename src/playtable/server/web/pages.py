"""Rendering templates, and telling a person or a program of a refusal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from playtable.server.json_text import to_json
from playtable.server.refusals import Refusal

_HEADINGS: Final = {
    403: "That is not allowed",
    404: "Nothing here",
    409: "Not yet",
    413: "That is too large",
    429: "Not so fast",
    500: "Something went wrong",
    503: "The server is busy",
}

_templates = jinja2.Environment(loader=jinja2.PackageLoader("playtable.server"), autoescape=True)
# Rules may come from a visitor's upload, so they get no markup, pictures or links of their own.
_markdown = MarkdownIt("js-default", {"html": False}).disable(["image", "link", "autolink", "reference"])


def _rendered(paragraphs: Sequence[str]) -> Markup:
    return Markup(_markdown.render("\n\n".join(paragraphs)))


_templates.filters["markdown"] = _rendered


def page(template: str, status: int = 200, **values: Any) -> Response:
    # An uploaded game's text may hold what UTF-8 cannot.
    return HTMLResponse(_templates.get_template(template).render(values).encode(errors="replace"), status)


def data(value: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(to_json(value), status, headers, "application/json")


def refusal_page(connection: HTTPConnection, refusal: Refusal, status: int | None = None) -> Response:
    status = status or refusal.status
    if connection.scope["path"].startswith(("/api/", "/health")):
        return data({"code": refusal.code, "reason": str(refusal)}, status)
    is_waiting = refusal.code == "unavailable" and connection.scope.get("method") == "GET"
    heading = "One moment" if is_waiting else _HEADINGS.get(status, "That did not work")
    return page("error.html", status, heading=heading, reason=str(refusal), is_waiting=is_waiting)
