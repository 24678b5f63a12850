"""The parts of a balance report, as plain data that is also its JSON. A figure is None if no game gave it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final, Literal

from playtable.playtest.statistics.estimates import Estimate

IN_USE: Final = 0.3
"""A card is in use if this share of players take it in a game."""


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

    kind: Literal["move", "card", "number", "tile", "piece", "cell"]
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
    per_game: Estimate | None
    """How often it is taken in a game by all seats together, whether or not there was another action."""
    verdict: Literal["dead", "dominant"] | None = None


@dataclass(frozen=True)
class Dealt:
    """A thing that seats may begin with, such as a faction, a role or a ticket, and how they then fare."""

    family: str
    name: str
    is_single: bool
    """Whether each seat has just one of the family."""
    is_secret: bool
    games: int
    holders: int
    """Counts each seat of each game that began with it."""
    win_rate: Estimate | None
    par: float
    """How often an average seat won in the same games."""
    mean_return: Estimate | None
    score: Estimate | None


@dataclass(frozen=True)
class MatchUp:
    """How often one dealt thing wins in the games that have another."""

    family: str
    name: str
    against: str
    games: int
    win_rate: Estimate | None


@dataclass(frozen=True)
class Side:
    """Dealt things whose holders always win or lose together."""

    family: str
    name: str
    """The word in which the rules announce its wins, or else its members."""
    members: tuple[str, ...]
    games: int
    win_rate: Estimate | None


@dataclass(frozen=True)
class Kept:
    """How many of a thing all seats together have at a game's start and at its end."""

    family: str
    name: str
    at_start: float
    at_end: Estimate | None
    holders: int
    """Counts each seat of each game that ended with one."""
    holder_win_rate: Estimate | None
    par: float | None


@dataclass(frozen=True)
class Trial:
    """The experiment on one card. Its figures are changes from par, on the same deals."""

    move: str
    name: str
    worth: Estimate
    """The result of a seat that takes it, less that of one that is barred from it. If the card is not in use,
    the first seat is made to take it."""
    when_barred: Estimate
    when_made_to: Estimate
    """When the seat has to take it at its first chance."""
    margin: Estimate | None
    """That seat's lead in score, which still tells cards apart when it loses every game with any of them."""
    has_adapted: bool
    """Whether the barred seat was trained under the bar, as it is for the cards that it misses most."""
    take_rate: float
    chance_rate: float
    takers: float
    """The share of players who take it in a game."""
    place: Literal["goal", "stepping stone", "rival"]
    """A goal is the dearest of its move's cards, and a stepping stone is passed over for dearer ones."""
    verdict: Literal["dominant", "strong", "dead", "unused"] | None = None
    over_nothing: Estimate | None = None
    """For a card that is not in use and may be declined, how much better a seat that is made to take it
    does than one that lets that chance go by. It is in points of lead if there is a `margin`."""


@dataclass(frozen=True)
class Trials:
    """The experiments on a game's cards."""

    payoff: Literal["wins", "stake", "score"]
    games: int
    """In each arm of each."""
    par: float
    floor: float
    """The result of playing as badly as can be: no wins, or what random play gets."""
    cards: tuple[Trial, ...]


@dataclass(frozen=True)
class Habit:
    """Something that a strategy takes: a card, or in a game without any a move."""

    move: str
    name: str
    per_game: float
    moment: float
    """How far through a game it is taken, on average."""


@dataclass(frozen=True)
class Strategy:
    """One way to play that training found."""

    name: str
    origin: str
    habits: tuple[Habit, ...]
    results: tuple[Estimate | None, ...]
    """In one seat, against a table of each of the report's strategies. If all share one fate, its own."""


@dataclass(frozen=True)
class Experiments:
    """All that trained bots found beyond the report's games. Checkpoints store its fields by name."""

    trials: Trials | None
    strategies: tuple[Strategy, ...]


@dataclass(frozen=True)
class Audition:
    """A trained bot's match against a search. In a contest, the search takes each seat in turn."""

    search: str
    training_games: int
    games: int
    search_wins: Estimate | None
    trained_wins: Estimate | None
    search_lead: Estimate | None
    """In stakes, or in a score that all seats share."""
    payoff: Literal["wins", "stake", "score"] = "wins"
    late_gain: Estimate | None = None
    """What the last third of training added to that payoff."""
    is_improving: bool = False


@dataclass(frozen=True)
class Players:
    """Who played a report's games, and how good they are."""

    bot: str
    is_picked: bool
    """Whether the report chose them."""
    is_trained: bool
    """Whether it trained them."""
    about: str
    strength: str
    against_random: tuple[Share, ...]
    """Its games and wins in each seat, with random play in the others."""
    audition: Audition | None
    cannot_play: tuple[str, ...]
    """The seats that it fails in. If there are any, the findings about balance and luck are withheld."""
    samples: int
    unfitted_samples: int
    """Of the histories that searches drew, those for which none that fits was found."""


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
