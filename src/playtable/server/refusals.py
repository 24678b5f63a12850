"""Saying no to a request, with a stable code and a reason for people."""

from __future__ import annotations

from typing import Final

from playtable.errors import PlaytableError

_STATUSES: Final = {
    "forbidden": 403,
    "not-found": 404,
    "not-over": 409,
    "too-large": 413,
    "too-fast": 429,
    "full": 503,
    "unavailable": 503,
}


class Refusal(PlaytableError):
    """A request that changed nothing. `field` is the part of a form that is at fault, if one is."""

    def __init__(self, code: str, reason: str, field: str = "") -> None:
        super().__init__(reason)
        self.code = code
        self.field = field

    @property
    def status(self) -> int:
        return _STATUSES.get(self.code, 400)


class AlreadyDone(Refusal):
    """What was asked for is so already. `answer` says so to the page."""

    def __init__(self, **answer: object) -> None:
        super().__init__("settled", "There is nothing to do.")
        self.answer = answer
