"""The balance report as one object: its figures, and the forms that it can be written in."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

from playtable.engine import LoadedGame
from playtable.playtest.balance import figures
from playtable.playtest.balance.findings import findings_of
from playtable.playtest.balance.outliers import with_verdicts
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.balance.spreadsheet import csv_of
from playtable.playtest.forms import framed
from playtable.playtest.report import Report, report_of
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.statistics.tally import Tally


@dataclass(frozen=True, repr=False)
class BalanceReport(Report):
    """A `Report` with all that was measured. In a notebook it shows itself as its page."""

    findings: tuple[figures.Finding, ...]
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
    occupancy: tuple[figures.Occupancy, ...]
    counters: tuple[figures.Counter, ...]
    sample_games: tuple[figures.SampleGame, ...]
    people: tuple[figures.People, ...]
    _loaded: dataclasses.InitVar[LoadedGame]

    def __post_init__(self, _loaded: LoadedGame) -> None:
        vars(self)["_game"] = _loaded

    def __repr__(self) -> str:
        heading = f"<BalanceReport of {self.title}: {self.games:,} games, seed {self.seed}>"
        return "\n".join([heading, *(f"- {finding.headline}" for finding in self.findings)])

    @property
    def is_for_score(self) -> bool:
        """Whether all seats share one fate and play for a score or a stake, so that a draw is no fault."""
        seat = self.by_seat[0]
        return self.together and (seat.mean_return is not None or seat.scored_games >= max(1, self.draws))

    def as_csv(self) -> str:
        """Return the report as CSV, with a row for each figure and its interval."""
        return csv_of(self.as_json())

    def as_html(self) -> str:
        """Return the report as a page that needs no other file."""
        from playtable.playtest.page.writing import page_of

        return page_of(self, vars(self)["_game"])

    def _repr_html_(self) -> str:
        return framed(self.as_html(), "Balance report", 720, scripts=True)


def balance_report_of(
    series: Series, tally: Tally, requested: int, people: tuple[figures.People, ...] = ()
) -> BalanceReport:
    """Return the full report on a series, from its totals."""
    basic, reader = report_of(series, tally, requested), FigureReader(series, tally)
    lengths = reader.distribution("lengths", basic.length)
    # The run itself overrules the few random games that it was planned by.
    together = set(basic.wins) == {tally.won} and (reader.plan.together or tally.won > 0)
    table_score = basic.by_bot[0].score if len(basic.by_bot) == 1 else basic.by_seat[0].score
    report = BalanceReport(
        **{field.name: getattr(basic, field.name) for field in dataclasses.fields(basic)},
        findings=(),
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
        ladder=reader.ladder(),
        choices=with_verdicts(reader.choices),
        occupancy=reader.occupancy(),
        counters=reader.counters(),
        sample_games=reader.sample_games(lengths.median.value) if lengths and lengths.median else (),
        people=people,
        _loaded=series.game,
    )
    return dataclasses.replace(report, findings=findings_of(report, reader), _loaded=series.game)
