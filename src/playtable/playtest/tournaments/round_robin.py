"""A round robin between bots, and its standings."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final

from playtable.bots import BotSpec, described_apart
from playtable.engine import LoadedGame, load
from playtable.engine.arguments import checked_number, quoted
from playtable.engine.loading.find_game import GameSpec
from playtable.engine.loading.options import plain_options
from playtable.errors import UsageError
from playtable.playtest.forms import json_of
from playtable.playtest.running.checkpoints import Checkpoint, FileSpec, seed_for
from playtable.playtest.running.identity import identity_of
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.runner import Interrupted
from playtable.playtest.running.scheduler import ClusterSpec, JobScheduler
from playtable.playtest.running.series import Series, games_of, random_games
from playtable.playtest.statistics.estimates import CONFIDENCE, Estimate
from playtable.playtest.tournaments.pairings import Pairings, Scoresheet
from playtable.playtest.tournaments.ratings import Ratings

FORMAT: Final = 1
MOST_BOTS: Final = 32
MOST_GAMES: Final = 1_000_000
"""In the whole tournament."""
_PILOT_GAMES: Final = 32


@dataclass(frozen=True)
class Standing:
    """One bot's results."""

    name: str
    games: int
    rating: Estimate
    """In Elo points, about a mean of 0."""
    lead: Estimate | None
    """Over the next bot down."""
    score: Estimate
    """Its share of the points, from 0 to 1."""
    against: dict[str, Estimate]
    """Its share of the points against each other bot."""
    win_rate: float
    """How often a seat that it played won."""
    mean_return: float | None
    """The mean stake of a seat that it played, in a game that has stakes."""


@dataclass(frozen=True)
class Standings:
    """What a tournament found."""

    game: str
    title: str
    players: int
    options: dict[str, Any]
    max_actions: int
    seed: int
    cooperative: bool
    games: int
    requested_games: int
    undecided: int
    """How many games were drawn, stuck or cut off."""
    interrupted: bool
    bots: tuple[Standing, ...]
    """The best first. It is empty if no round was finished."""
    confidence: float = CONFIDENCE

    def as_json(self) -> dict[str, Any]:
        return json_of(self, "tournament", FORMAT)


def tournament(
    game: LoadedGame | GameSpec,
    bots: str | Sequence[BotSpec],
    games: int = 100,
    *,
    seed: int | None = None,
    workers: int | None = None,
    cluster: ClusterSpec | None = None,
    cooperative: bool | None = None,
    progress: Callable[[int, int], object] | None = None,
    checkpoint: FileSpec | None = None,
) -> Standings:
    """Have every bot play every other, with seats exchanged on the same seeds, and rate them.

    Args:
        game: What `playtable.load` returns, or its first argument.
        bots: Two or more, as a list or joined by commas.
        games: How many each pair plays, made even. In a co-operative game, how many each bot plays.
        seed: Decides every game, unless a bot's budget is a time. Without one, the result has a fresh one.
        workers: How many games to play at once. By default, one on each core. It changes no figure.
        cluster: A Dask scheduler's address or client, whose workers then play the games.
        cooperative: Whether each bot plays all the seats by itself. By default, it does if the seats win,
            lose or score as one in every game that is played.
        progress: Called often, on this thread, with the count of finished games and of all games.
        checkpoint: A file to keep the progress in. If it exists, the tournament goes on from there.
    """
    entrants = entrants_of(bots)
    games = checked_number(games, "games", 1, MOST_GAMES)
    seed = seed_for(seed, checkpoint)
    if not isinstance(game, LoadedGame):
        game = load(game)
    if cooperative is not None and not cooperative and game.players == 1:
        raise UsageError(f"This game of {game.title} has one seat, so bots cannot play against each other.")
    pilot = random_games(game, _PILOT_GAMES, 0) if cooperative is None else None
    pairings = Pairings(
        game, Lineup(entrants, False), seed, pilot.is_cooperative if pilot else bool(cooperative)
    )
    series = Series(game, pairings.lineup, seed)
    with (
        JobScheduler(workers, cluster) as scheduler,
        Checkpoint(checkpoint, "tournament", lambda: identity_of(series)) as kept,
    ):
        sheet, total = _play(scheduler, kept, pairings, games, progress)
        if pilot and not pilot.is_contested and sheet.games == total:
            # Random players may never get far enough to show what kind of game it is. The bots' games do.
            played = games_of(0, [(0, finish) for finish in sheet.results])
            if played.is_contested if pairings.cooperative else played.is_cooperative:
                pairings = replace(pairings, cooperative=not pairings.cooperative)
                sheet, total = _play(scheduler, kept, pairings, games, progress)
    standings = _standings(pairings, sheet, total)
    if standings.interrupted:
        raise Interrupted(standings)
    return standings


def _play(
    scheduler: JobScheduler,
    kept: Checkpoint,
    pairings: Pairings,
    games: int,
    progress: Callable[[int, int], object] | None,
) -> tuple[Scoresheet, int]:
    """Play a tournament's games, and return them with how many were planned."""
    total = pairings.round_size * (games if pairings.cooperative else (games + 1) // 2)
    if total > MOST_GAMES:
        raise UsageError(
            f"That makes {total:,} games in all, and the limit is {MOST_GAMES:,}. Ask for fewer."
        )
    watcher = None if progress is None else lambda finished: progress(finished, total)
    key = "co-operative" if pairings.cooperative else "competitive"
    return kept.gather(scheduler, pairings, key, Scoresheet(), total, watcher), total


def entrants_of(bots: str | Sequence[BotSpec]) -> tuple[str, ...]:
    """Return the bots' descriptions.

    Raises:
        UsageError: If there are too few or too many, or one is named twice.
    """
    entrants = described_apart(bots)
    if not 2 <= len(entrants) <= MOST_BOTS:
        raise UsageError(
            f"A tournament takes from 2 to {MOST_BOTS} bots, not {len(entrants)}. "
            "Name them as in: random,mcts:200,my_bot.py:MyBot"
        )
    for entrant in entrants:
        if entrants.count(entrant) > 1:
            raise UsageError(f"The bot {quoted(entrant)} is named twice. Name each once.")
    return entrants


def _standings(pairings: Pairings, sheet: Scoresheet, requested: int) -> Standings:
    game = pairings.game
    sheet = Scoresheet(sheet.results[: sheet.games - sheet.games % pairings.round_size])
    return Standings(
        game=game.name,
        title=game.title,
        players=game.players,
        options=plain_options(game.options),
        max_actions=game.max_actions,
        seed=pairings.seed,
        cooperative=pairings.cooperative,
        games=sheet.games,
        requested_games=requested,
        undecided=sum(not any(finish.verdicts) for finish in sheet.results),
        interrupted=sheet.games < requested,
        bots=_ranked(pairings, sheet) if sheet.games else (),
    )


def _ranked(pairings: Pairings, sheet: Scoresheet) -> tuple[Standing, ...]:
    names = [str(spec) for spec in pairings.lineup.specs]
    games, seats, wins = ([0] * len(names) for _ in range(3))
    returns = [0.0] * len(names)
    for number, finish in enumerate(sheet.results):
        seating = pairings.seating(number)
        for entrant in set(seating):
            games[entrant] += 1
        for entrant, verdict, stake in zip(seating, finish.verdicts, finish.returns, strict=True):
            seats[entrant] += 1
            wins[entrant] += verdict > 0
            returns[entrant] += stake
    has_stakes = any(finish.stakes for finish in sheet.results)
    ratings = Ratings(pairings.pairs, pairings.rounds(sheet))
    order = sorted(range(len(names)), key=lambda entrant: -ratings.of(entrant).value)
    return tuple(
        Standing(
            name=names[entrant],
            games=games[entrant],
            rating=ratings.of(entrant),
            lead=None if below is None else ratings.lead(entrant, below),
            score=ratings.score(entrant, [other for other in order if other != entrant]),
            against={names[other]: ratings.score(entrant, [other]) for other in order if other != entrant},
            win_rate=wins[entrant] / seats[entrant],
            mean_return=returns[entrant] / seats[entrant] if has_stakes else None,
        )
        for entrant, below in zip(order, [*order[1:], None], strict=True)
    )
