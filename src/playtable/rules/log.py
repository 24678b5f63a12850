"""What has happened, in words. Only CPython keeps it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final

from playtable.compiler.primitives import Constant

EVERYONE: Final = -1
"""A set of seats has one bit per seat. This one includes spectators."""
SPECTATOR: Final = 62
"""A seat number that only `EVERYONE` includes."""


@dataclass(frozen=True, eq=False, repr=False)
class LogEntry(Constant):
    """A line of the log, linked to the one before so that copies of a state share their past.

    An action has its `seat` and `number`; a line that the rules wrote has its `text`.
    """

    previous: LogEntry | None
    step: int
    seat: int | None = None
    number: int | None = None
    text: str = ""
    audience: int = EVERYONE

    def is_for(self, seat: int | None) -> bool:
        return self.audience >> (SPECTATOR if seat is None else seat) & 1 == 1


def with_last_action_for(last: LogEntry | None, audience: int) -> LogEntry | None:
    """The same log, with its last action known only to these seats."""
    if last is None:
        return None
    if last.number is not None:
        return replace(last, audience=audience)
    return replace(last, previous=with_last_action_for(last.previous, audience))


def entries(last: LogEntry | None) -> list[LogEntry]:
    """The whole log, oldest first."""
    found = []
    while last is not None:
        found.append(last)
        last = last.previous
    return found[::-1]
