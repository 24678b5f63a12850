"""A table as it is stored: how it was set up, and all that its events add up to."""

from __future__ import annotations

import collections
import copy
import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Final, Literal, NamedTuple, TypeAlias

from playtable.server.tables.seating import Seat, Seating

Data: TypeAlias = dict[str, Any]
Kind: TypeAlias = Literal[
    "move",
    "back",
    "reload",
    "fault",
    "feedback",
    "rematch",
    "branch",
    "chat",
    "note",
    "join",
    "name",
    "arrive",
    "transfer",
    "claim",
    "refuse",
    "reopen",
    "replace",
    "concede",
    "abandon",
]

_LONG_TIMER: Final = 3600
"""A clock of this many seconds or more runs out even while nobody has the table open."""
_BOT_OVERDUE_SECONDS: Final = 60


@dataclass(frozen=True)
class Setup:
    """How a table was opened. It never changes."""

    game: str
    title: str
    rules_version: str
    options: Data
    """Only those that were changed from their defaults."""
    opening: Data
    """The record before any action."""
    standing: Data
    """`turns`, which pairs each seat that is to act with a key for its decision, and the `result`."""
    seats: tuple[Seat, ...]
    timer: float | None
    invitation: str
    host: str | None = None
    """The browser that made the table, which need not have a seat."""
    at: float = field(default_factory=time.time)
    awaited: Sequence[int] = ()
    """The seats that were given to people who are not there yet."""
    moves: Sequence[Sequence[Any]] = ()
    """For a table that branches off another, each seat, action and mark before the branch."""


@dataclass(frozen=True)
class Event:
    """One stored change to a table."""

    kind: Kind
    data: Data
    request: str | None = None
    """The digest of the request that caused it, if a page's did."""
    at: float = field(default_factory=time.time)


_A_MOVE: Final = Event("move", {})


class Move(NamedTuple):
    seat: int
    action: str
    mark: str
    digest: str
    """Of the opening and every move up to this one, which is how a worker finds the state in its cache."""
    at_random: Literal["timed_out", "bot_failed"] | None = None


class Turn(NamedTuple):
    """A decision that a seat has yet to make. Others may act, or interrupt, while it stays the same."""

    key: str
    since_version: int
    since_time: float


def next_digest(before: str, seat: int, action: str, mark: str) -> str:
    """Return the `Move.digest` of a move, from that of the one before."""
    text = f"{before} {seat} {action} {mark}"
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


class Match:
    """A table after some of its events. Once others can see one it never changes: `after` gives the next."""

    def __init__(self, id: str, setup: Setup) -> None:
        self.id = id
        self.setup = setup
        self.revision = 0
        """How many events there have been."""
        self.version = 0
        """How many of them changed the position."""
        self.counts = collections.Counter[Kind]()
        """How many there have been of each kind."""
        self.updated = setup.at
        self.rules_version = setup.rules_version
        self.seating = Seating(setup.seats, setup.host, setup.invitation, setup.awaited)
        self.acting: list[int] = []
        self.turns: dict[int, Turn] = {}
        self.position: Any = None
        """Digests of the latest position, which are as secret as the seed."""
        self.result: Data | None = None
        """As the rules gave it, or with the outcome `conceded` or `abandoned`."""
        self.fault: Data | None = None
        self.rematch: str | None = None
        self.feedback: dict[tuple[int, int], Data] = {}
        """By seat and `Tenure.number`."""
        self.notes: list[Data] = []
        self.talk: list[Data] = []
        """The chat, and the table's own announcements, which have no `seat`."""
        self.handovers: list[Data] = []
        """Each time that a seat was reopened or given to a bot."""
        self.absent: frozenset[int] = frozenset()
        """The seats whose last action was a time-out."""
        self.answered: dict[str, Event] = {}
        self.is_edited = bool(setup.moves)
        """Whether a designer has rewound it, or changed the rules under it."""
        self.kept: list[Data] = []
        """The records that reloads and rewinds have replaced."""
        self.longer_line: list[Move] = []
        """The moves before a stored reload cut them short, until a person plays on."""
        self.is_reloaded = False
        """Whether the rules were reloaded since a person last acted."""
        self._open(setup.opening, ((*move, None) for move in setup.moves))
        self._stand(setup.standing, setup.at)

    @property
    def seats(self) -> list[Seat]:
        return self.seating.seats

    @property
    def is_over(self) -> bool:
        return self.result is not None or self.fault is not None

    @property
    def is_ended_early(self) -> bool:
        """Whether the players ended the game, and not the rules."""
        return self.result is not None and self.result["outcome"] in ("conceded", "abandoned")

    @property
    def status(self) -> Literal["playing", "over", "stopped"]:
        return "stopped" if self.fault is not None else "playing" if self.result is None else "over"

    @property
    def is_clock_running(self) -> bool:
        return self.setup.timer is not None and self.seating.is_full and not self.seating.awaited

    @property
    def wake_at(self) -> float | None:
        """When a bot or the clock will need the table in memory, for a person who is waiting."""
        if not self.acting or self.absent.issuperset(self.seating.people):
            return None
        if any(self.seats[seat].bot is not None for seat in self.acting):
            return self.updated + _BOT_OVERDUE_SECONDS
        if self.is_clock_running and (timer := self.setup.timer or 0) >= _LONG_TIMER:
            return min(self.turns[seat].since_time for seat in self.acting) + timer
        return None

    def digest_at(self, step: int) -> str:
        return self.moves[step - 1].digest if step else self._opening_digest

    def record(self) -> Data:
        """Return the game so far. It holds the seed, so it is never for a player of a live game."""
        record = self.opening | {
            "actions": [[move.seat, move.action] for move in self.moves],
            "course": " ".join([self.opening["course"], *(move.mark for move in self.moves)]),
        }
        record.pop("position", None)
        return (
            record
            if self.position is None
            else record | {"position": {"after": len(self.moves), "digests": self.position}}
        )

    def full_record(self) -> Data:
        """Return the record with the actions that led to a fault, and what the table adds to the game."""
        record = self.record()
        if self.fault is not None and self.fault["activity"] is not None:
            record |= {"actions": record["actions"] + self.fault["actions"], "fault": self.fault["activity"]}
            record.pop("position", None)

        def steps(why: str) -> list[int]:
            return [step for step, move in enumerate(self.moves, 1) if move.at_random == why]

        unusual = {
            "bot_failures": steps("bot_failed"),
            "handovers": self.handovers,
            "conceded": self.seating.conceded,
            "ending": self.is_ended_early and self.result,
        }
        record["table"] = {
            "names": [seat.name for seat in self.seats],
            "rules_version": self.rules_version,
            "timeouts": steps("timed_out"),
            **{name: value for name, value in unusual.items() if value},
        }
        return record

    def summary(self) -> Data:
        """Return what the lobby shows of the table, which is stored so that listing reads no events."""
        return {
            "game": self.setup.game,
            "title": self.setup.title,
            "reference": self.opening["game"],
            "rules_version": self.rules_version,
            "step": len(self.moves),
            "seats": [[seat.name, seat.browser, seat.is_open] for seat in self.seats],
            "acting": [[seat, self.turns[seat].since_time] for seat in self.acting],
            "timer": self.setup.timer if self.is_clock_running else None,
            "outcome": self.result and self.result["outcome"],
            "winners": self.result and self.result["winners"],
        }

    def after(self, *events: Event) -> Match:
        """Return the table after more events."""
        later = copy.copy(self)
        changing = ["moves", "turns", "answered", "counts"]
        if any(event.kind != "move" for event in events):
            changing += ["seating", "feedback", "notes", "talk", "handovers", "kept"]
        for name in changing:
            setattr(later, name, getattr(self, name).copy())
        for event in events:
            later._add(event)
        return later

    def _add(self, event: Event) -> None:
        data = event.data
        self.revision += 1
        self.counts[event.kind] += 1
        if event.request is not None:
            self.answered[event.request] = _A_MOVE if event.kind == "move" else event
        match event.kind:
            case "move":
                self._move(data)
            case "back":
                self._go_back(data)
            case "reload":
                self._reload(data)
            case "fault":
                self.fault, self.acting = data, []
            case "feedback":
                self.feedback[data["seat"], data.get("tenure", 0)] = data
            case "rematch":
                self.rematch = data["table"]
            case "branch":
                pass
            case "chat":
                self.talk.append(data | {"at": event.at})
            case "note":
                self.notes.append(data)
            case _:
                self._reseat(event)
        if event.kind in ("back", "reload"):
            self.turns.clear()
        if event.kind in ("move", "back", "reload"):
            self.version += 1
            self.updated = event.at
            self.rules_version = data.get("rules_version", self.rules_version)
            self._stand(data, event.at)

    def _open(self, opening: Data, moves: Iterable[Sequence[Any]]) -> None:
        self.opening = opening
        self._opening_digest = next_digest("", 0, json.dumps(opening), "")
        self.moves: list[Move] = []
        for move in moves:
            self._append(*move)

    def _append(self, seat: int, action: str, mark: str, at_random: Any) -> None:
        digest = next_digest(self.digest_at(len(self.moves)), seat, action, mark)
        self.moves.append(Move(seat, action, mark, digest, at_random))

    def _move(self, data: Data) -> None:
        seat = data["seat"]
        at_random = next((why for why in ("timed_out", "bot_failed") if data.get(why)), None)
        self._append(seat, data["action"], data["mark"], at_random)
        self.turns.pop(seat, None)
        self.absent = self.absent | {seat} if at_random == "timed_out" else self.absent - {seat}
        if self.seats[seat].bot is None:
            self.longer_line, self.is_reloaded = [], False

    def _go_back(self, data: Data) -> None:
        if data.get("keeps_record"):
            self.kept.append(self.full_record())
        del self.moves[data["step"] :]
        self.is_edited |= data.get("rewound", False)
        self.longer_line, self.is_reloaded, self.fault = [], False, None

    def _reload(self, data: Data) -> None:
        before, line = self.full_record(), self.longer_line or self.moves
        marked = zip(line, data["marks"], strict=False)
        self._open(data["opening"], ((move.seat, move.action, mark, move.at_random) for move, mark in marked))
        self.longer_line = line if len(self.moves) < len(line) else []
        self.position, self.fault, self.is_edited, self.is_reloaded = data.get("position"), None, True, True
        if any(before.get(name) != part for name, part in self.record().items()):
            self.kept.append(before)

    def _reseat(self, event: Event) -> None:
        data, was_running, before = event.data, self.is_clock_running, list(self.seats)
        if (sentence := self.seating.apply(event.kind, data, self.revision)) is not None:
            self.talk.append({"text": sentence})
        for place, (old, new) in enumerate(zip(before, self.seats, strict=True)):
            if old.browser is not None and (new.browser is None or "by" in data) and old != new:
                to = "bot" if new.bot is not None else "open" if new.is_open else "claimant"
                self.handovers.append({"step": len(self.moves), "seat": place, "from": old.name, "to": to})
            if old.browser != new.browser:
                self.absent -= {place}
            if place in self.turns and old.bot is not None and new.bot is None:
                self.turns[place] = self.turns[place]._replace(since_time=event.at)
        if self.is_clock_running and not was_running:
            self.turns = {seat: turn._replace(since_time=event.at) for seat, turn in self.turns.items()}
        if "result" in data:
            self.result, self.acting, self.updated, self.longer_line = data["result"], [], event.at, []

    def _stand(self, standing: Data, at: float) -> None:
        for seat, key in standing["turns"]:
            turn = self.turns.get(seat)
            if turn is None or turn.key != key:
                self.turns[seat] = Turn(key, self.version, at)
            elif seat not in self.acting:
                self.turns[seat] = turn._replace(since_time=at)
        self.acting = [seat for seat, _ in standing["turns"]]
        self.result = standing.get("result")
        self.position = standing.get("position")
