"""What a playtest found, as plain data that is also its JSON."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final

from playtable.engine.loading.options import plain_options
from playtable.playtest.forms import json_of
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.estimates import CONFIDENCE, Estimate, rate
from playtable.playtest.statistics.tally import Standing, Tally

FORMAT: Final = 1


@dataclass(frozen=True)
class Performance:
    """How a seat or a bot did. A bot wins a game if any seat that it holds does."""

    name: str
    seats: int
    """How many seats it holds in each game."""
    wins: int
    win_rate: Estimate | None
    scored_games: int
    score: Estimate | None
    """The mean over `scored_games`. There is none if any score was infinite."""
    infinite_scores: int
    finite_score: Estimate | None
    """If some scores were infinite, the mean of the others."""
    mean_return: Estimate | None
    """The mean stake, in a game that has stakes."""


@dataclass(frozen=True)
class Report:
    """The results of a playtest.

    It holds no time and no count of workers, so equal runs give equal reports.

    A figure is None if no game has given it.
    """

    game: str
    title: str
    players: int
    options: dict[str, Any]
    max_actions: int
    bots: tuple[str, ...]
    rotate: bool
    seed: int
    requested_games: int
    interrupted: bool
    games: int
    wins: tuple[int, ...]
    draws: int
    losses: int
    cut_off: int
    stuck: int
    mean_length: float | None
    confidence: float
    by_seat: tuple[Performance, ...]
    by_bot: tuple[Performance, ...]
    draw_rate: Estimate | None
    loss_rate: Estimate | None
    cut_off_rate: Estimate | None
    stuck_rate: Estimate | None
    length: Estimate | None
    shortest: int | None
    longest: int | None

    def as_json(self) -> dict[str, Any]:
        """The report in lists and dicts, with the version of its format."""
        return json_of(self, "playtest", FORMAT)


def report_of(series: Series, tally: Tally, requested: int) -> Report:
    """Return the report on a series, from its totals."""
    game, lineup, games = series.game, series.lineup, tally.games
    length = tally.lengths.count_mean()

    def performance(name: str, seats: int, standing: Standing) -> Performance:
        return Performance(
            name=name,
            seats=seats,
            wins=standing.wins,
            win_rate=rate(standing.wins, games),
            scored_games=standing.scores.count + standing.infinite_scores,
            score=standing.mean_score(),
            infinite_scores=standing.infinite_scores,
            finite_score=standing.scores.mean() if standing.infinite_scores else None,
            mean_return=standing.returns.mean() if tally.has_stakes else None,
        )

    return Report(
        game=game.name,
        title=game.title,
        players=game.players,
        options=plain_options(game.options),
        max_actions=game.max_actions,
        bots=lineup.specs,
        rotate=lineup.rotate,
        seed=series.seed,
        requested_games=requested,
        interrupted=games < requested,
        games=games,
        wins=tuple(standing.wins for standing in tally.seats),
        draws=tally.draws,
        losses=tally.losses,
        cut_off=tally.cut_off,
        stuck=tally.stuck,
        mean_length=None if length is None else length.value,
        confidence=CONFIDENCE,
        by_seat=tuple(
            performance(name, 1, standing)
            for name, standing in zip(game.seat_names, tally.seats, strict=True)
        ),
        by_bot=tuple(
            performance(kind, lineup.specs.count(kind), standing)
            for kind, standing in zip(lineup.kinds, tally.bots, strict=True)
        ),
        draw_rate=rate(tally.draws, games),
        loss_rate=rate(tally.losses, games),
        cut_off_rate=rate(tally.cut_off, games),
        stuck_rate=rate(tally.stuck, games),
        length=length,
        shortest=int(tally.lengths.least) if games else None,
        longest=int(tally.lengths.most) if games else None,
    )
