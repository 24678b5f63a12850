"""What has happened, in words. Only CPython keeps it."""

from __future__ import annotations

from dataclasses import dataclass

from playtable.compiler.primitives import Constant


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


def entries(last: LogEntry | None) -> list[LogEntry]:
    """The whole log, oldest first."""
    found = []
    while last is not None:
        found.append(last)
        last = last.previous
    return found[::-1]
