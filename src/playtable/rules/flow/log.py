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


def with_action_for(last: LogEntry | None, step: int, audience: int) -> LogEntry | None:
    """The same log, with the action of this step known only to these seats."""
    later = []
    while last is not None and (last.number is None or last.step != step):
        later.append(last)
        last = last.previous
    assert last is not None
    last = replace(last, audience=audience)
    for entry in reversed(later):
        last = replace(entry, previous=last)
    return last


def entries(last: LogEntry | None) -> list[LogEntry]:
    """The whole log, oldest first."""
    found = []
    while last is not None:
        found.append(last)
        last = last.previous
    return found[::-1]
