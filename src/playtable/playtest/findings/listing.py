"""The findings of a balance report: what its figures show, in plain words.

To add one, write a function that takes the report and its reader and yields `Finding`s, and list it in
`findings_of`. A new figure for it is summed in `measuring/` and read back by `FigureReader`.

Each family of tests has its part of one 5 % risk of a false alarm, and shares it among its comparisons.
"""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import Finding
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.findings.dealt import dealt_findings
from playtable.playtest.findings.outliers import choice_findings
from playtable.playtest.findings.players import player_findings, supported
from playtable.playtest.findings.seats import seat_findings
from playtable.playtest.findings.skill import skill_findings
from playtable.playtest.findings.trials import trial_findings
from playtable.playtest.statistics.estimates import high_of, low_of, rate
from playtable.playtest.wording import amount, capitalised, counted, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_OTHER_RISK: Final = 0.005
"""For each of endings, counters and people."""

_MANY_DRAWS: Final = 0.3
_MANY_CUT_OFF: Final = 0.01


def findings_of(report: BalanceReport, reader: FigureReader) -> tuple[Finding, ...]:
    """Return all the findings that a report's players can support."""
    if report.games == 0:
        return ()
    finders = (
        trial_findings,
        dealt_findings,
        seat_findings,
        skill_findings,
        choice_findings,
        _endings,
        _leads,
        _counters,
        _people,
    )
    found = [finding for finder in finders for finding in finder(report, reader)]
    return in_order(supported([*found, *player_findings(report)], report))


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Return findings with any doubts about the players first, and then by level."""

    def rank(finding: Finding) -> tuple[bool, int]:
        is_doubt = finding.topic == "players" and finding.level != "fact"
        return not is_doubt, ("warning", "note", "fact").index(finding.level)

    return tuple(sorted(findings, key=rank))


def _endings(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield the findings about length, and about games that are drawn, stuck or cut off."""
    z = reader.z(_OTHER_RISK, 2)
    if report.cut_off:
        is_many = low_of(rate(report.cut_off, report.games, z)) > _MANY_CUT_OFF
        headline = f"{percent(report.cut_off_rate)} of games do not end"
        detail = f"With {reader.bots}, they were cut off at {counted(report.max_actions, 'action')}."
        yield Finding("warning" if is_many else "note", "cut-off", (), headline, detail)
    if report.stuck:
        detail = (
            f"With {reader.bots}, nobody had a legal move and no rule had ended the game. Add that rule: in "
            "`on_stuck`, or in a JSON game's `endIf`. `playtable check` saves such a game to replay."
        )
        yield Finding("warning", "stuck", (), f"{percent(report.stuck_rate)} of games get stuck", detail)
    if unbounded := [seat for seat in report.by_seat if seat.infinite_scores]:
        lines = [
            f"{capitalised(seat.name)}: infinite in {counted(seat.infinite_scores, 'game')}"
            + (f", and a mean of {amount(seat.finite_score)} in the rest." if seat.finite_score else ".")
            for seat in unbounded
        ]
        names = tuple(seat.name for seat in unbounded)
        yield Finding(
            "note", "scores", names, "Some scores are infinite, so they have no mean", "\n".join(lines)
        )
    if not report.is_for_score and low_of(rate(report.draws, report.games, z)) > _MANY_DRAWS:
        headline = f"{percent(report.draw_rate)} of games are drawn"
        yield Finding(
            "warning", "draws", (), headline, f"Played by {reader.bots}. Stronger players may draw more."
        )
    detail = f"With {reader.bots}, the shortest took {report.shortest:,} and the longest {report.longest:,}."
    headline = f"A game lasts {amount(report.length)} actions"
    if report.shortest == report.longest:
        detail = f"With {reader.bots}, every game had that length."
    else:
        headline += " on average"
    if report.choices_per_decision is not None:
        detail += f" A decision has {amount(report.choices_per_decision.mean)} actions to choose from."
    yield Finding("fact", "length", (), headline, detail)


def _leads(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield how often the leader at halfway loses, if enough games show it."""
    leads = report.leads
    if leads is not None and high_of(leads.comeback_rate) - low_of(leads.comeback_rate) < 0.4:
        headline = f"The leader at halfway loses {percent(leads.comeback_rate)} of the time"
        changes, method = amount(leads.changes.mean), leads.method
        detail = f"With {reader.bots}, the lead changes {changes} times a game, judged by {method}."
        par = 1 - sum(report.wins) / report.players / max(1, reader.tally.won)
        detail += f" If a lead meant nothing, the leader would lose {percent(par)}."
        yield Finding("fact", "leads", (), headline, detail)


def _counters(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield, for each counter, the subjects whose leaders win more often than the others' do."""
    led = [counter for counter in report.counters if counter.subject and counter.leader_win_rate]
    z = reader.z(_OTHER_RISK, len(led))
    bots = reader.bots
    for name in dict.fromkeys(counter.name for counter in led):
        wins = {
            counter: round(counter.leader_win_rate.value * counter.led_games)
            for counter in led
            if counter.name == name and counter.leader_win_rate
        }
        usual = sum(wins.values()) / sum(counter.led_games for counter in wins)
        lows = {counter: low_of(rate(count, counter.led_games, z)) for counter, count in wins.items()}
        if best := sorted((counter for counter in wins if lows[counter] > usual), key=lambda c: -lows[c]):
            names = tuple(counter.subject for counter in best)
            rates = listed([f"{each.subject} {percent(each.leader_win_rate)}" for each in best], most=6)
            detail = (
                f"With {bots}, the seat that has the most wins this often: {rates}, against {percent(usual)} "
                "overall. This is a link, not a cause: a seat that is ahead gets more of most things."
            )
            headline = f'Under "{name}", winning goes most with {listed(names)}'
            yield Finding("note", "counter", names, headline, detail)


def _people(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield whether people's results differ from the bots'."""
    z = reader.z(_OTHER_RISK, report.players)
    bots = reader.bots
    if notes := [note for people in report.people for note in people.notes]:
        headline = f"Players pinned {counted(len(notes), 'note')} to positions"
        yield Finding(
            "note",
            "people",
            (),
            headline,
            f"For example: “{textwrap.shorten(notes[0].text, 140, placeholder='…')}”",
        )
    for people in report.people:
        if people.is_current:
            rated = f" They rate it {amount(people.rating)} out of 5." if people.rating else ""
            differing = [
                f"{own.name} wins {percent(own.share)} with people and {percent(seat.win_rate)} with {bots}"
                for own, seat in zip(people.wins, report.by_seat, strict=True)
                for ours, theirs in [(rate(own.count, people.games, z), rate(seat.wins, report.games, z))]
                if low_of(ours) > high_of(theirs) or high_of(ours) < low_of(theirs)
            ]
            if differing:
                detail = f"{capitalised(differing[0])}.{rated}"
                yield Finding("note", "people", (), "People's results differ from the bots'", detail)
            else:
                detail = f"So far their wins by seat cannot be told from those of {bots}.{rated}"
                headline = f"People have finished {counted(people.games, 'game')} of these rules"
                yield Finding("fact", "people", (), headline, detail)
