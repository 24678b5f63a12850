"""A table as it is stored: how it was set up, and all that its events add up to."""

from __future__ import annotations

import copy
import time
from dataclasses import dataclass, field, replace
from typing import Any, Final, Literal, NamedTuple, TypeAlias

Data: TypeAlias = dict[str, Any]
Kind: TypeAlias = Literal["move", "back", "reload", "fault", "join", "name", "feedback", "rematch"]

_NO_LINE: Final[list[Move]] = []


@dataclass(frozen=True)
class Seat:
    role: str
    """The game's own name for the seat."""
    name: str
    bot: str | None = None
    """The key of a bot's level."""
    spec: str | None = None
    """What that level meant when the table was made."""
    browser: str | None = None
    """The digest of the cookie that holds the seat."""

    @property
    def is_open(self) -> bool:
        return self.bot is None and self.browser is None


@dataclass(frozen=True)
class Setup:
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


@dataclass(frozen=True)
class Event:
    kind: Kind
    data: Data
    request: str | None = None
    """The digest of the request that caused it, if a page's did."""
    at: float = field(default_factory=time.time)


class Move(NamedTuple):
    seat: int
    action: str
    mark: str
    timed_out: bool


class Turn(NamedTuple):
    """A decision that a seat has yet to make. Others may act, or interrupt, while it stays the same."""

    key: str
    since_version: int
    since_time: float


class Match:
    """Once others can see one it never changes: `after` gives the next."""

    def __init__(self, id: str, setup: Setup) -> None:
        self.id = id
        self.setup = setup
        self.revision = 0
        """How many events there have been."""
        self.version = 0
        """How many of them changed the position."""
        self.asides = 0
        self.updated = setup.at
        self.rules_version = setup.rules_version
        self.opening = setup.opening
        self.seats = list(setup.seats)
        self.moves: list[Move] = []
        self.acting: list[int] = []
        self.turns: dict[int, Turn] = {}
        self.result: Data | None = None
        self.fault: Data | None = None
        self.rematch: str | None = None
        self.feedback: dict[int, Data] = {}
        self.answered: dict[str, Event] = {}
        self.is_edited = False
        """Whether a designer has rewound it, or changed the rules under it."""
        self.kept: list[Data] = []
        """The records that reloads have replaced."""
        self.longer_line = _NO_LINE
        """The moves before a reload cut them short, until a person plays on. The next edit may allow them."""
        self.notice: str | None = None
        self._stand(setup.standing, setup.at)

    @property
    def is_over(self) -> bool:
        return self.result is not None or self.fault is not None

    @property
    def status(self) -> Literal["playing", "over", "stopped"]:
        return "stopped" if self.fault is not None else "playing" if self.result is None else "over"

    @property
    def is_full(self) -> bool:
        return not any(seat.is_open for seat in self.seats)

    def seats_of(self, browser: str | None) -> list[int]:
        return [place for place, seat in enumerate(self.seats) if browser and seat.browser == browser]

    def record(self) -> Data:
        """It holds the seed."""
        return self.opening | {
            "actions": [[move.seat, move.action] for move in self.moves],
            "course": " ".join([self.opening["course"], *(move.mark for move in self.moves)]),
        }

    def full_record(self) -> Data:
        """With the actions that led to a fault, and what the table adds to the game."""
        record = self.record()
        if self.fault is not None and self.fault["activity"] is not None:
            record |= {"actions": record["actions"] + self.fault["actions"], "fault": self.fault["activity"]}
        record["table"] = {
            "names": [seat.name for seat in self.seats],
            "rules_version": self.rules_version,
            "timeouts": [step for step, move in enumerate(self.moves, 1) if move.timed_out],
        }
        return record

    def after(self, *events: Event) -> Match:
        later = copy.copy(self)
        for name in ("seats", "moves", "turns", "feedback", "answered", "kept"):
            setattr(later, name, getattr(self, name).copy())
        for event in events:
            later._add(event)
        return later

    def _add(self, event: Event) -> None:
        data = event.data
        self.revision += 1
        if event.request is not None:
            self.answered[event.request] = event
        match event.kind:
            case "move":
                self._move(data)
            case "back":
                del self.moves[data["step"] :]
                self.is_edited |= data.get("rewound", False)
                self.longer_line, self.notice, self.fault = _NO_LINE, None, None
            case "reload":
                self._reload(data)
            case "fault":
                self.fault, self.acting = data, []
            case "join" | "name":
                self._seat(event)
            case "feedback":
                self.feedback[data["seat"]] = data
            case "rematch":
                self.rematch = data["table"]
        if event.kind in ("back", "reload"):
            self.turns.clear()
        if event.kind in ("move", "back", "reload"):
            self.version += 1
            self.updated = event.at
            self.rules_version = data.get("rules_version", self.rules_version)
            self._stand(data, event.at)
        else:
            self.asides += 1

    def _move(self, data: Data) -> None:
        seat = data["seat"]
        self.moves.append(Move(seat, data["action"], data["mark"], data.get("timed_out", False)))
        self.turns.pop(seat, None)
        if self.seats[seat].bot is None:
            self.longer_line, self.notice = _NO_LINE, None

    def _seat(self, event: Event) -> None:
        changes = {name: event.data[name] for name in ("name", "browser") if name in event.data}
        self.seats[event.data["seat"]] = replace(self.seats[event.data["seat"]], **changes)
        if event.kind == "join":
            self.turns = {seat: turn._replace(since_time=event.at) for seat, turn in self.turns.items()}

    def _reload(self, data: Data) -> None:
        before, line = self.full_record(), self.longer_line or self.moves
        self.opening = data["opening"]
        self.moves = [move._replace(mark=mark) for move, mark in zip(line, data["marks"], strict=False)]
        self.longer_line = line if len(self.moves) < len(line) else _NO_LINE
        self.notice, self.fault, self.is_edited = data["notice"], None, True
        if any(before[name] != part for name, part in self.record().items()):
            self.kept.append(before)

    def _stand(self, standing: Data, at: float) -> None:
        for seat, key in standing["turns"]:
            turn = self.turns.get(seat)
            if turn is None or turn.key != key:
                self.turns[seat] = Turn(key, self.version, at)
            elif seat not in self.acting:
                self.turns[seat] = turn._replace(since_time=at)
        self.acting = [seat for seat, _ in standing["turns"]]
        self.result = standing.get("result")
