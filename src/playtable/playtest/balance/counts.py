"""One balance report across several counts of players."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from playtable.bots import BotSpec
from playtable.engine import LoadedGame
from playtable.errors import UsageError
from playtable.playtest.balance.figures import Finding
from playtable.playtest.balance.report import BalanceReport
from playtable.playtest.balance.running import Request
from playtable.playtest.balance.spreadsheet import csv_of
from playtable.playtest.findings.counts import findings_across
from playtable.playtest.forms import framed, json_of
from playtable.playtest.report import FORMAT
from playtable.playtest.running.checkpoints import FileSpec, seed_for
from playtable.playtest.running.runner import Interrupted
from playtable.playtest.running.scheduler import ClusterSpec, JobScheduler


@dataclass(frozen=True, repr=False)
class CountsReport:
    """The balance reports of one game for several counts of players, and what they show together."""

    game: str
    title: str
    players: tuple[int, ...]
    seed: int
    requested_games: int
    interrupted: bool
    games: int
    findings: tuple[Finding, ...]
    by_players: tuple[BalanceReport, ...]
    """After Ctrl-C, the later counts are missing."""

    def __repr__(self) -> str:
        heading = f"<CountsReport of {self.title}: {self.games:,} games, seed {self.seed}>"
        return "\n".join([heading, *(f"- {finding.headline}" for finding in self.findings)])

    def as_json(self) -> dict[str, Any]:
        return json_of(self, "playtest", FORMAT)

    def as_csv(self) -> str:
        """Return the report as CSV, with a row for each figure and its interval."""
        data = self.as_json()
        return csv_of(data, {f"{each['players']} players": each for each in data.pop("by_players")})

    def as_html(self) -> str:
        """Return the report as a page that needs no other file."""
        from playtable.playtest.page.writing import page_across

        return page_across(self)

    def _repr_html_(self) -> str:
        return framed(self.as_html(), "Balance report", 720, scripts=True)


def balance_across(
    versions: Sequence[LoadedGame],
    games: int | None = None,
    bots: BotSpec | None = None,
    *,
    minutes: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    rotate: bool | None = None,
    progress: Callable[[int, int], object] | None = None,
    stage: Callable[[str, float], object] | None = None,
    tables: Iterable[Mapping[str, Any]] = (),
    cluster: ClusterSpec | None = None,
    checkpoint: FileSpec | None = None,
) -> CountsReport:
    """Make one balance report on a game that is loaded for several counts of players.

    The other arguments are as for `balance_report`. The counts share the `minutes`, and each has the `games`.

    Example:
        balance_across([playtable.load("rules.py", players) for players in (2, 3, 4)])
    """
    if not isinstance(versions, Sequence) or not all(isinstance(each, LoadedGame) for each in versions):
        raise UsageError("Give a list of what `playtable.load` returns, with one for each count of players.")
    counts = tuple(sorted(each.players for each in versions))
    if len(set(counts)) != len(counts) or len(counts) < 2:
        raise UsageError("Give two or more counts of players, each once.")
    seed = seed_for(seed, checkpoint)
    request, reports = Request(games, bots, minutes, seed, rotate, progress, stage, counts), []
    groups = {count: list[Mapping[str, Any]]() for count in counts}
    for table in tables:
        groups.get(len(table["seats"]), groups[counts[0]]).append(table)
    with JobScheduler(workers, cluster) as scheduler:
        for game in sorted(versions, key=lambda each: each.players):
            reports.append(request.report_on(game, groups[game.players], scheduler, checkpoint))
            if reports[-1].interrupted:
                break
    first = reports[0]
    report = CountsReport(
        game=first.game,
        title=first.title,
        players=counts,
        seed=seed,
        requested_games=sum(each.requested_games for each in reports),
        interrupted=reports[-1].interrupted,
        games=sum(each.games for each in reports),
        findings=findings_across([each for each in reports if each.games]),
        by_players=tuple(reports),
    )
    if report.interrupted:
        raise Interrupted(report)
    return report
