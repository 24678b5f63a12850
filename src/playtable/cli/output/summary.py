"""A playtest's report, laid out for the terminal."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from rich.text import Text

from playtable.cli.output.screen import seat_styles
from playtable.cli.output.terminal import counted, plain, say, show_table
from playtable.playtest import Estimate, Report
from playtable.playtest.balance.figures import Finding
from playtable.playtest.report import Performance
from playtable.playtest.wording import brief, listed, percent

if TYPE_CHECKING:
    from playtable.playtest import CountsReport

_MOST_DEALT: Final = 16


def show_report(report: Report | CountsReport, engine: str, seconds: float) -> None:
    """Print a playtest's figures and, for a full report, its findings."""
    if isinstance(report, Report):
        _show_summary(report, engine, seconds)
    else:
        _show_counts(report)
    _show_findings(getattr(report, "findings", ()))


def _show_counts(report: CountsReport) -> None:
    from playtable.playtest.findings.counts import dealt_across

    counts = listed(list(map(str, report.players)), 8)
    say(
        Text.assemble(
            plain(report.title, "bold"),
            f": {counted(report.games, 'game')}, {counts} players, seed {report.seed}",
        )
    )
    if report.interrupted:
        say("Interrupted before the end.", "yellow")
    if not (reports := [each for each in report.by_players if each.games]):
        return
    rows = {
        seat.name: [percent(each.by_seat[place].win_rate) if place < each.players else "" for each in reports]
        for place, seat in enumerate(reports[-1].by_seat)
    }
    for (_, name), dealt in dealt_across(reports).items():
        rates = [percent(dealt[each.players].win_rate) if each.players in dealt else "" for each in reports]
        rows[reports[0].label(name)] = rates
    rows["Par"] = [percent(sum(each.wins) / each.players / each.games) for each in reports]
    rows["Bots"] = [each.cast.bot for each in reports]
    heading = ["Wins", *(counted(each.players, "player") for each in reports)]
    show_table([(heading, [[plain(name), *map(plain, cells)] for name, cells in rows.items()])], figures=True)


def _show_summary(report: Report, engine: str, seconds: float) -> None:
    _show_heading(report)
    if report.games == 0:
        return
    interval = f"{report.confidence:.0%} interval"
    styles = seat_styles([seat.name for seat in report.by_seat])
    seats = [(plain(seat.name, style), seat) for seat, style in zip(report.by_seat, styles, strict=True)]
    bots = [(_bot_label(bot), bot) for bot in report.by_bot if len(report.by_bot) > 1]

    endings = [("Draws" if report.players > 1 else "No win or loss", report.draws, report.draw_rate)]
    endings = endings if report.draws or report.players > 1 else []
    endings += [("All lose", report.losses, report.loss_rate)] if report.losses else []
    endings += [("Cut off", report.cut_off, report.cut_off_rate)] if report.cut_off else []
    endings += [("Stuck", report.stuck, report.stuck_rate)] if report.stuck else []
    rows = [_rate_row(label + plain(" wins"), seat.wins, seat.win_rate, report) for label, seat in seats]
    rows += [_rate_row(plain(label), count, rate, report) for label, count, rate in endings]
    sections = [(["By seat", "Games", "Share", interval], rows)]
    if report.players == 1 and report.draws == report.games == report.by_seat[0].scored_games:
        sections.clear()  # It is played only for its score.
    if bots:
        rows = [_rate_row(label + plain(" wins"), bot.wins, bot.win_rate, report) for label, bot in bots]
        sections.append((["By bot", "Games", "Share", interval], rows))
    scorers = seats + bots if report.rotate or len(bots) < len(seats) else seats
    if scored := [(label, who) for label, who in scorers if who.score is not None]:
        rows = [_mean_row(label, who.scored_games, who.score) for label, who in scored]
        sections.append((["Score", "Games", "Mean", interval], rows))
    if staked := [(label, who) for label, who in scorers if who.mean_return not in (None, who.score)]:
        rows = [_mean_row(label, report.games, who.mean_return) for label, who in staked]
        sections.append((["Return", "Games", "Mean", interval], rows))
    if dealt := [each for each in getattr(report, "dealt", ()) if each.is_single and each.win_rate][
        :_MOST_DEALT
    ]:
        rows = [
            _rate_row(
                plain(f"{each.name} wins"), round(each.win_rate.value * each.holders), each.win_rate, report
            )
            for each in dealt
        ]
        sections.append((["By deal", "Games", "Share", interval], rows))
    length = _mean_row(plain("Actions"), report.games, report.length)
    sections.append((["Length", "Games", "Mean", interval], [length]))
    show_table(sections, figures=True)

    say()
    longest = counted(report.longest or 0, "action")
    if report.shortest == report.longest:
        say(f"Every game took {longest}.")
    else:
        say(f"Games took from {report.shortest:,} to {longest}.")
    for note in _notes(report):
        say(note)
    pace = report.games / max(seconds, 1e-9)
    if getattr(getattr(report, "cast", None), "is_picked", False):
        say(f"Made in {_rounded(seconds)} s, {engine}.", "dim")
        return
    say(f"Played in {_rounded(seconds)} s, {engine}: {_rounded(pace)} games a second.", "dim")


def _show_findings(findings: Sequence[Finding]) -> None:
    """Print the findings: a line for each fact, and the reasons for the rest."""
    marks = {"warning": ("Warning: ", "bold red"), "note": ("Note: ", "bold yellow"), "fact": ("", "")}
    for finding in findings:
        mark, style = marks[finding.level]
        if mark or finding is next(each for each in findings if each.level == "fact"):
            say()
        say(Text.assemble(plain(mark, style), plain(f"{finding.headline}.", "bold" if mark else "")))
        for line in finding.detail.split("\n") if mark else ():
            say(line, "dim")


def _show_heading(report: Report) -> None:
    games = f": {counted(report.games, 'game')}, {counted(report.players, 'player')}, seed {report.seed}"
    say(Text.assemble(plain(report.title, "bold"), games))
    if given := [f"{name}={brief(value)}" for name, value in report.options.items() if value is not None]:
        say(f"Options: {', '.join(given)}")
    if len(report.by_bot) == 1:
        say(f"Bots: {report.bots[0]} in every seat")
    elif report.rotate:
        say(f"Bots: {', '.join(report.bots)}, rotating through the seats")
    else:
        seated = zip(report.bots, report.by_seat, strict=True)
        say("Bots: " + ", ".join(f"{spec} as {seat.name}" for spec, seat in seated))
    if report.interrupted:
        games = f"{report.games:,} of {counted(report.requested_games, 'game')}"
        is_picking = not report.games and hasattr(report, "cast") and report.cast.is_picked
        say(
            "Interrupted while picking the players." if is_picking else f"Interrupted after {games}.",
            "yellow",
        )


def _notes(report: Report) -> list[str]:
    notes = []
    if report.cut_off:
        notes.append(f"Games were cut off at {counted(report.max_actions, 'action')}; see --max-actions.")
    if report.stuck:
        notes.append("In a stuck game nobody can move, and no rule ends it. `playtable check` shows one.")
    for seat in report.by_seat:
        if seat.infinite_scores:
            games = counted(seat.infinite_scores, "game")
            notes.append(f"The score of {seat.name} was infinite in {games}, so it has no mean.")
    if sum(report.wins) + report.draws + report.losses + report.cut_off + report.stuck > report.games:
        notes.append("A shared win counts for each of its winners.")
    if len(report.by_bot) > 1 and not report.rotate:
        notes.append(
            "Each bot kept its seat. To tell a better bot from a better seat, leave out --no-rotate."
        )
    return notes


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.1f}" if number >= 1 else f"{number:.2g}"


def _bot_label(bot: Performance) -> Text:
    return plain(bot.name if bot.seats == 1 else f"{bot.name} (x{bot.seats})")


def _rate_row(label: Text, count: int, rate: Estimate | None, report: Report) -> Sequence[Text | str]:
    assert rate is not None and rate.low is not None and rate.high is not None
    places = 1 if report.games < 100_000 else 2
    span = f"{100 * rate.low:.{places}f} to {rate.high:.{places}%}"
    return [label, f"{count:,}", f"{rate.value:.{places}%}", span]


def _mean_row(label: Text, count: int, mean: Estimate | None) -> Sequence[Text | str]:
    assert mean is not None
    if mean.low is None or mean.high is None:
        return [label, f"{count:,}", f"{mean.value:,.1f}", "none"]
    # As many places as it takes for the two ends to differ.
    places = 1 if mean.high <= mean.low else min(6, max(1, -math.floor(math.log10(mean.high - mean.low))))
    span = f"{mean.low:z,.{places}f} to {mean.high:z,.{places}f}"
    return [label, f"{count:,}", f"{mean.value:z,.{places}f}", span]
