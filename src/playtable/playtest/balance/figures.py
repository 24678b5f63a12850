"""The parts of a balance report, as plain data that is also its JSON. A figure is None if no game gave it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from playtable.playtest.statistics.estimates import Estimate


@dataclass(frozen=True)
class Finding:
    """One thing that a report says in words, with the evidence for it."""

    level: Literal["warning", "note", "fact"]
    """A warning is a likely fault, a note is worth a look, and a fact describes the game."""
    topic: str
    subjects: tuple[str, ...]
    """The seats, moves or cards that it is about."""
    headline: str
    detail: str


@dataclass(frozen=True)
class Share:
    """A count of games, and its part of them all."""

    name: str
    count: int
    share: Estimate | None


@dataclass(frozen=True)
class Distribution:
    """A histogram, with its mean and median."""

    games: int
    mean: Estimate | None
    median: Estimate | None
    bins: tuple[Share, ...]


@dataclass(frozen=True)
class Ending:
    """One way that games ended, and how often."""

    outcome: str
    cause: str
    where: str
    """The file and line of the rules that ended the game, if there is one."""
    count: int
    share: Estimate | None


@dataclass(frozen=True)
class Detail:
    """The games whose result had each text under one key of its details."""

    name: str
    values: tuple[Share, ...]


@dataclass(frozen=True)
class Choice:
    """A move, or a value among a move's arguments. Decisions with only one legal action are left out."""

    kind: Literal["move", "card", "number", "tile", "cell"]
    move: str
    argument: str
    """For a cell, its board."""
    name: str
    ever_legal: bool
    offered: int
    taken: int
    take_rate: Estimate | None
    chance_rate: float | None
    """What the take rate of a uniformly random player would be, in the same decisions."""
    takers: int
    """Counts each player of each game who took it at least once."""
    taker_win_rate: Estimate | None
    seat_win_rate: float | None
    """How often the takers' seats win in all games."""
    passers: int
    """Counts those who were offered it and never took it."""
    passer_win_rate: Estimate | None
    verdict: Literal["dead", "dominant"] | None = None


@dataclass(frozen=True)
class Occupancy:
    """The games that ended with a piece on each cell."""

    board: str
    cells: tuple[Share, ...]


@dataclass(frozen=True)
class Stage:
    """Who led at one point of the games, and how they fared."""

    progress: float
    """The part of the game's actions that had been made."""
    led: Estimate | None
    """Of the games that somebody won, those that had a leader here."""
    leader_wins: Estimate | None
    scores: tuple[Estimate | None, ...]
    """Each seat's running score, if the game has one."""


@dataclass(frozen=True)
class Leads:
    """How leads arise and change in the course of a game."""

    method: Literal["running score", "playouts"]
    changes: Distribution
    comeback_rate: Estimate | None
    """Of the won games that had a leader halfway, those that another seat won."""
    stages: tuple[Stage, ...]


@dataclass(frozen=True)
class Rung:
    """The result of one bot of the ladder."""

    bot: str
    games: int
    share: Estimate | None
    payoff: Estimate | None
    """The mean shared score, or the champion's mean stake beside the table's, in a game that has one."""


@dataclass(frozen=True)
class Ladder:
    """The results of bots of growing strength, which tell skill from luck.

    A rung's share is that of `champion` against it. If all seats win together, it is the rung's own.
    """

    champion: str | None
    even_share: float | None
    rungs: tuple[Rung, ...]


@dataclass(frozen=True)
class Counter:
    """One of the game's own figures. If it is kept by seat, a game gives the mean of its seats."""

    name: str
    about: str
    subject: str
    """The key, if the counter gives a dict."""
    games: int
    mean: Estimate | None
    winners_mean: Estimate | None
    losers_mean: Estimate | None
    led_games: int
    """The games in which one seat had more than any other."""
    leader_win_rate: Estimate | None
    first_seat_win_rate: Estimate | None


@dataclass(frozen=True)
class SampleGame:
    """A game that the page replays, such as the shortest."""

    name: str
    number: int
    length: int
    record: dict[str, Any]


@dataclass(frozen=True)
class Comment:
    """What a person wrote after a game."""

    seat: str
    rating: int | None
    text: str


@dataclass(frozen=True)
class Note:
    """What a person wrote in mid-game, with the position as that seat saw it."""

    seat: str
    seat_number: int
    step: int
    text: str
    before: tuple[str, ...]
    """The last few lines of the log."""
    prompt: str | None
    position: str
    record: dict[str, Any] | None
    """Of the whole game, if that has ended and was played under the present rules."""


@dataclass(frozen=True)
class People:
    """The finished tables of one version of the rules, with one count of players and one set of options."""

    version: str
    is_current: bool
    """Whether these are the rules and options that the bots played."""
    edited: bool
    """Whether the rules changed, or the game was rewound, in mid-play."""
    players: int
    options: dict[str, Any]
    """Those that differ from the bots'."""
    last_played: str
    games: int
    with_bots: int
    """The tables at which a bot held a seat too."""
    wins: tuple[Share, ...]
    draws: Share
    length: Estimate | None
    scores: tuple[Estimate | None, ...]
    ratings: int
    rating: Estimate | None
    comments: tuple[Comment, ...]
    notes: tuple[Note, ...] = ()
    interrupted: str | None = None
    """Why these tables are counted apart, such as `conceded` or `timed out`. They are never `is_current`."""
