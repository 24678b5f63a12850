"""The balance report as one object: its figures, and the forms that it can be written in."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.playtest.balance import figures
from playtable.playtest.balance.dealt import kept_of, match_ups_of, sides_of
from playtable.playtest.balance.players import players_of
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.balance.spreadsheet import csv_of
from playtable.playtest.experiments.casting import Cast
from playtable.playtest.findings.listing import findings_of
from playtable.playtest.findings.outliers import with_verdicts
from playtable.playtest.findings.trials import with_trial_verdicts
from playtable.playtest.forms import framed
from playtable.playtest.measuring.subjects import Subjects
from playtable.playtest.report import Report, report_of
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.statistics.tally import Tally


@dataclass(frozen=True)
class Origin:
    """What a report was asked for, and the players that it picked."""

    games: int | None = None
    minutes: float | None = None
    cast: Cast | None = None
    picks_players: bool = False
    counts: tuple[int, ...] = ()
    """The counts of players of the larger report that it is a part of, if any."""


@dataclass(frozen=True, repr=False)
class BalanceReport(Report):
    """A `Report` with all that was measured. In a notebook it shows itself as its page."""

    findings: tuple[figures.Finding, ...]
    cast: figures.Players
    trials: figures.Trials | None
    strategies: tuple[figures.Strategy, ...]
    together: bool
    """Whether all seats win or lose as one."""
    table_score: Estimate | None
    """If they do, the mean of their scores."""
    measured_games: int
    replayed_games: int
    first_player_win_rate: Estimate | None
    """That of whichever seat made a game's first action."""
    lengths: figures.Distribution | None
    turns: Estimate | None
    winning_scores: figures.Distribution | None
    margins: figures.Distribution | None
    choices_per_decision: figures.Distribution | None
    endings: tuple[figures.Ending, ...]
    ending_details: tuple[figures.Detail, ...]
    leads: figures.Leads | None
    ladder: figures.Ladder | None
    choices: tuple[figures.Choice, ...]
    dealt: tuple[figures.Dealt, ...]
    match_ups: tuple[figures.MatchUp, ...]
    sides: tuple[figures.Side, ...]
    kept: tuple[figures.Kept, ...]
    occupancy: tuple[figures.Occupancy, ...]
    counters: tuple[figures.Counter, ...]
    sample_games: tuple[figures.SampleGame, ...]
    people: tuple[figures.People, ...]
    _loaded: dataclasses.InitVar[LoadedGame]
    _asked: dataclasses.InitVar[Origin]

    def __post_init__(self, _loaded: LoadedGame, _asked: Origin) -> None:
        vars(self).update(_game=_loaded, _origin=_asked)

    def __repr__(self) -> str:
        heading = f"<BalanceReport of {self.title}: {self.games:,} games, seed {self.seed}>"
        return "\n".join([heading, *(f"- {finding.headline}" for finding in self.findings)])

    @property
    def is_for_score(self) -> bool:
        """Whether all seats share one fate and play for a score or a stake, so that a draw is no fault."""
        seat = self.by_seat[0]
        return self.together and (seat.mean_return is not None or seat.scored_games >= max(1, self.draws))

    def label(self, name: str) -> str:
        """Return what people call one of the report's subjects, such as `Moot Hall` for `moot-hall`."""
        return Subjects.of(build_of(vars(self)["_game"])).label(name)

    def as_bot(self) -> bytes | None:
        """Return the content of a `.bot` file for the bot that was trained in full, if one was."""
        cast: Cast | None = vars(self)["_origin"].cast
        return cast.league[-1] if cast and cast.members else None

    def as_csv(self) -> str:
        """Return the report as CSV, with a row for each figure and its interval."""
        return csv_of(self.as_json())

    def as_html(self) -> str:
        """Return the report as a page that needs no other file."""
        from playtable.playtest.page.writing import page_of

        return page_of(self)

    def _repr_html_(self) -> str:
        return framed(self.as_html(), "Balance report", 720, scripts=True)


def made_from(report: BalanceReport) -> tuple[LoadedGame, Origin]:
    """Return the game that a report is on, and what it was asked for."""
    return vars(report)["_game"], vars(report)["_origin"]


def balance_report_of(
    series: Series,
    tally: Tally,
    requested: int,
    is_whole: bool = True,
    origin: Origin | None = None,
    experiments: figures.Experiments | None = None,
    people: tuple[figures.People, ...] = (),
) -> BalanceReport:
    """Return the full report on a series, from its totals."""
    origin = origin or Origin()
    basic = dataclasses.replace(report_of(series, tally, requested), interrupted=not is_whole)
    reader = FigureReader(series, tally, max(1, len(origin.counts)))
    ladder = reader.ladder()
    lengths = reader.distribution("lengths", basic.length)
    # The run itself overrules the few random games that it was planned by.
    together = set(basic.wins) == {tally.won} and (reader.plan.together or tally.won > 0)
    table_score = basic.by_bot[0].score if len(basic.by_bot) == 1 else basic.by_seat[0].score
    cast = players_of(reader, ladder, together, origin.cast, origin.picks_players)
    if experiments is None or cast.cannot_play:
        experiments = figures.Experiments(None, ())
    report = BalanceReport(
        **{field.name: getattr(basic, field.name) for field in dataclasses.fields(basic)},
        findings=(),
        cast=cast,
        trials=experiments.trials and with_trial_verdicts(experiments.trials, experiments.strategies, reader),
        strategies=experiments.strategies,
        together=together,
        table_score=table_score if together else None,
        measured_games=reader.measured_games,
        replayed_games=reader.replayed_games,
        first_player_win_rate=reader.first_player_win_rate(),
        lengths=lengths,
        turns=reader.figure("turns").mean(),
        winning_scores=reader.distribution("winning scores", reader.figure("winning score").mean()),
        margins=reader.distribution("margins", reader.figure("margin").mean()),
        choices_per_decision=reader.choices_per_decision(),
        endings=reader.endings(),
        ending_details=reader.ending_details(),
        leads=reader.leads(),
        ladder=ladder,
        # A trained bot favours or shuns nearly everything, so only experiments can judge its cards.
        choices=with_verdicts(reader, not (origin.cast and origin.cast.can_experiment)),
        dealt=tuple(reader.dealt),
        match_ups=tuple(match_ups_of(tally.measures, reader.deals)),
        sides=() if together else tuple(sides_of(tally.measures, reader.deals)),
        kept=tuple(kept_of(tally.measures)),
        occupancy=reader.occupancy(),
        counters=reader.counters(),
        sample_games=reader.sample_games(lengths.median.value) if lengths and lengths.median else (),
        people=people,
        _loaded=series.game,
        _asked=origin,
    )
    return dataclasses.replace(
        report, findings=findings_of(report, reader), _loaded=series.game, _asked=origin
    )
