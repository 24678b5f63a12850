"""The log: each action, each line and event of the rules, and each card and die. Only CPython keeps it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Final, NamedTuple

from playtable.compiler.primitives import Constant

if TYPE_CHECKING:
    from playtable.rules.events import Event

EVERYONE: Final = -1
"""A set of seats has one bit per seat. This one includes spectators."""
SPECTATOR: Final = 62
"""A seat number that only `EVERYONE` includes."""


class Trace(NamedTuple):
    """What the library notes of one card, die or secret. `state.events` makes events of these."""

    kind: type[Event] | None
    source: int = 0
    """The `trace_key` of a pile or secret, or the sides of a die."""
    target: int = 0
    value: object = None
    """Known only to the entry's audience."""
    is_secret: bool = False
    """Whether the rules picked the hidden value, perhaps by a roll that would give it away."""


class Several(NamedTuple):
    """What `choose_several` still asks for, as the value of a trace, for the table to pick together."""

    taken: int
    least: int
    most: int
    options: tuple[object, ...]


@dataclass(frozen=True, eq=False, repr=False)
class LogEntry(Constant):
    """A line of the log, linked to the one before so that copies of a state share their past.

    An action has its `seat` and `number`; a line that the rules wrote has its `text`, and perhaps an `event`.
    """

    previous: LogEntry | None
    step: int
    seat: int | None = None
    number: int | None = None
    text: str = ""
    audience: int = EVERYONE
    event: Event | None = None
    trace: Trace | None = None
    has_secrets: bool = field(init=False)
    """Whether this or any earlier line, traces aside, is kept from spectators."""

    def __post_init__(self) -> None:
        is_secret = self.trace is None and not self.is_for(None)
        object.__setattr__(
            self, "has_secrets", is_secret or (self.previous is not None and self.previous.has_secrets)
        )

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


def several_asked(last: LogEntry | None) -> Several | None:
    """Return what the waiting question asks for, if it is one of `choose_several`."""
    while last is not None and last.number is None:
        if last.trace is not None and isinstance(last.trace.value, Several):
            return last.trace.value
        last = last.previous
    return None


def entries(last: LogEntry | None, *, since: int = -1, with_traces: bool = False) -> list[LogEntry]:
    """Return the log of the steps after `since`, oldest first."""
    found = []
    while last is not None and last.step > since:
        if with_traces or last.trace is None:
            found.append(last)
        last = last.previous
    return found[::-1]


def last_shared_step(one: LogEntry | None, other: LogEntry | None) -> int:
    """Return the last step up to which two logs share all their entries, or -1. Only later ones are read."""
    shared = max(one.step if one else 0, other.step if other else 0)
    while one is not other:
        if other is None or (one is not None and one.step >= other.step):
            assert one is not None
            shared, one = one.step - 1, one.previous
        else:
            shared, other = other.step - 1, other.previous
    return shared
