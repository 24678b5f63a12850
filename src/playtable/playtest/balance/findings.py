"""Saying in plain words what a run shows about seats, endings, skill and leads.

Each family of tests has its part of one 5 % risk of a false alarm, and shares it among its comparisons.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import Finding
from playtable.playtest.balance.outliers import by_results, standouts
from playtable.playtest.balance.reading import Reading
from playtable.playtest.statistics.estimates import Estimate, Moments, rate, z_for
from playtable.playtest.wording import amount, capitalised, counted, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_SEAT_RISK: Final = 0.02
_OTHER_RISK: Final = 0.005
"""For each of endings, counters and people."""

_SLIGHT_EDGE: Final = 0.02
_MANY_DRAWS: Final = 0.3
_MANY_CUT_OFF: Final = 0.01
_TOO_HARD: Final = 0.05
_LUCK_LIMIT: Final = 0.3
"""A game is one of luck if thinking surely gains less than this part of what there is to gain."""


def findings_of(report: BalanceReport, reading: Reading) -> tuple[Finding, ...]:
    if report.games == 0:
        return ()
    bots = listed(reading.series.lineup.kinds)
    found = [
        *(_table_result(report, bots) if report.together else _seats(report, reading, bots)),
        *_skill(report, reading),
        *standouts(report.choices, bots, report.measured_games),
        *(by_results(reading.choices) if reading.series.lineup.is_random else ()),
        *_endings(report, bots),
        *_leads(report, bots),
        *_counters(report, bots),
        *_people(report, bots),
    ]
    return tuple(sorted(found, key=lambda finding: ("warning", "note", "fact").index(finding.level)))


def _low(estimate: Estimate | None) -> float:
    return -math.inf if estimate is None or estimate.low is None else estimate.low


def _high(estimate: Estimate | None) -> float:
    return math.inf if estimate is None or estimate.high is None else estimate.high


def _table_result(report: BalanceReport, bots: str) -> Iterator[Finding]:
    headline = f"The bots win {percent(report.by_seat[0].win_rate)} of games"
    together = "All seats win or lose together. " if report.players > 1 else ""
    yield Finding("fact", "difficulty", (), headline, f"{together}Played by {bots}; people may do better.")


def _seats(report: BalanceReport, reading: Reading, bots: str) -> Iterator[Finding]:
    """A seat's edge is its part of each game, less an even part. With two seats that is the sign test."""
    seats = report.by_seat
    rates = listed([f"{percent(seat.win_rate)} for {seat.name}" for seat in seats], most=8)
    if len(report.by_bot) > 1:
        shares = listed([f"{bot.name} wins {percent(bot.win_rate)}" for bot in report.by_bot])
        detail = "The bots took turns in every seat." if report.rotate else "Each bot kept its seat."
        yield Finding("fact", "bots", (), f"{shares} of games", detail)
        if not report.rotate:
            detail = f"Wins: {rates}. Each of {bots} kept its seat. Add --rotate, or use one bot for all."
            yield Finding("note", "seats", (), "A better seat cannot be told from a better bot", detail)
            return
    first, tested = reading.first_seat(), reading.edges()
    z = z_for(_SEAT_RISK, (1 if len(seats) == 2 else len(seats)) + (first is None))
    edges = {
        who: float(edge.total / edge.count)
        for who, edge in tested.items()
        if abs(edge.total) > z * math.sqrt(edge.squares)
    }
    detail = f"Wins with {bots}: {rates}."
    opening = edges.pop("first", None)
    if first is not None:  # Then it is that seat's own edge.
        opening = None
    if edges:
        who = max(edges, key=lambda who: (edges[who] > 0, abs(edges[who])))
        seat, kind = seats[int(who)], "first-player" if int(who) == first else "seat"
        yield _edge(seat.name, seat.win_rate, edges[who], kind, detail)
    if opening:
        detail = f"The seat that acts first varies from game to game. Played by {bots}."
        yield _edge("the first player", report.first_player_win_rate, opening, "first-player", detail)
    if not any(report.wins):
        yield Finding("fact", "seats", (), "No game had a winner", f"Played by {bots}.")
    elif not edges and not opening:
        if (games := tested["0"].count) < report.games:
            detail += f" Only the first {games:,} games were tested, so a small edge could still be there."
        else:
            detail += " An edge about as large as those margins could still be there."
        yield Finding("fact", "seats", (), "No seat has a clear advantage", detail)


def _edge(name: str, win_rate: Estimate | None, edge: float, kind: str, detail: str) -> Finding:
    what = f"a {kind} {'advantage' if edge > 0 else 'disadvantage'}"
    return Finding(
        "warning" if abs(edge) >= _SLIGHT_EDGE else "note",
        "seats",
        (name,),
        f"{capitalised(name)} wins {percent(win_rate)} of games: {what}",
        f"{detail} That is too uneven for chance.",
    )


def _skill(report: BalanceReport, reading: Reading) -> Iterator[Finding]:
    ladder, results = report.ladder, reading.rung_results()
    if report.choices_per_decision is None or len(report.choices_per_decision.bins) == 1:
        detail = f"In {counted(report.measured_games, 'game')}, no decision had two legal actions."
        yield Finding("warning", "luck", (), "Pure luck: the players never have a choice", detail)
        return
    if ladder is None or len(ladder.rungs) < 2:
        return
    weakest, strongest = ladder.rungs[0], ladder.rungs[-1]
    decided = report.games - report.draws - report.cut_off - report.losses
    if ladder.even_share is None:
        shown = f"{strongest.bot} wins {percent(strongest.share)} of games"
        shown += f", and random play {percent(weakest.share)}."
        thinking = sum((result for bot, result in results.items() if bot != weakest.bot), Moments()).share()
        even, most, best = _low(weakest.share), 1.0, strongest.share
        is_skill = _low(best) > _high(weakest.share)
        # Bots that hardly ever win show only that the game is hard.
        can_tell = _low(thinking) > _TOO_HARD
    else:
        shown = f"{ladder.champion} takes {percent(weakest.share)} of the wins against random play, where "
        shown += f"{percent(ladder.even_share)} would be even, and {percent(strongest.share)} against "
        shown += f"{strongest.bot}."
        thinking, best = sum(results.values(), Moments()).share(), weakest.share
        # Partners share their wins, so the best of them cannot take all.
        even, most = ladder.even_share, decided / max(1, sum(report.wins))
        is_skill = max(_low(results[weakest.bot].share(z_for(0.01))), _low(thinking)) > even
        can_tell = 2 * decided > report.games
    limit = even + _LUCK_LIMIT * (most - even)
    if can_tell and not is_skill and _high(thinking) < limit:
        detail = f"{shown} More thought gains nothing that can be measured, at least for these bots."
        yield Finding("warning", "luck", (), "It looks like pure luck: skill makes no difference", detail)
    elif can_tell and _high(best) < limit:
        yield Finding("note", "luck", (), "It is mostly luck: skill makes little difference", shown)
    else:
        headline = "Skill matters" if is_skill else "These games do not show how much skill matters"
        yield Finding("fact", "skill", (), headline, shown)


def _endings(report: BalanceReport, bots: str) -> Iterator[Finding]:
    z = z_for(_OTHER_RISK, 2)
    if report.cut_off:
        is_many = _low(rate(report.cut_off, report.games, z)) > _MANY_CUT_OFF
        headline = f"{percent(report.cut_off_rate)} of games do not end"
        detail = f"With {bots}, they were cut off at {counted(report.max_actions, 'action')}."
        yield Finding("warning" if is_many else "note", "cut-off", (), headline, detail)
    if _low(rate(report.draws, report.games, z)) > _MANY_DRAWS:
        headline = f"{percent(report.draw_rate)} of games are drawn"
        yield Finding("warning", "draws", (), headline, f"Played by {bots}. Stronger players may draw more.")
    detail = f"With {bots}, the shortest took {report.shortest:,} and the longest {report.longest:,}."
    headline = f"A game lasts {amount(report.length)} actions"
    if report.shortest == report.longest:
        detail = f"With {bots}, every game had that length."
    else:
        headline += " on average"
    if report.choices_per_decision is not None:
        detail += f" A decision has {amount(report.choices_per_decision.mean)} actions to choose from."
    yield Finding("fact", "length", (), headline, detail)


def _leads(report: BalanceReport, bots: str) -> Iterator[Finding]:
    leads = report.leads
    if leads is not None and _high(leads.comeback_rate) - _low(leads.comeback_rate) < 0.4:
        headline = f"The leader at halfway loses {percent(leads.comeback_rate)} of the time"
        changes, method = amount(leads.changes.mean), leads.method
        detail = f"With {bots}, the lead changes {changes} times a game, judged by {method}."
        yield Finding("fact", "leads", (), headline, detail)


def _counters(report: BalanceReport, bots: str) -> Iterator[Finding]:
    """Among the subjects of one counter, those whose leaders win more often than the others' do."""
    led = [counter for counter in report.counters if counter.subject and counter.leader_win_rate]
    z = z_for(_OTHER_RISK, len(led))
    for name in dict.fromkeys(counter.name for counter in led):
        wins = {
            counter: round(counter.leader_win_rate.value * counter.led_games)
            for counter in led
            if counter.name == name and counter.leader_win_rate
        }
        usual = sum(wins.values()) / sum(counter.led_games for counter in wins)
        lows = {counter: _low(rate(count, counter.led_games, z)) for counter, count in wins.items()}
        if best := sorted((counter for counter in wins if lows[counter] > usual), key=lambda c: -lows[c]):
            names = tuple(counter.subject for counter in best)
            rates = listed([f"{each.subject} {percent(each.leader_win_rate)}" for each in best], most=6)
            detail = (
                f"With {bots}, the seat that has the most wins this often: {rates}, against {percent(usual)} "
                "overall. This is a link, not a cause: a seat that is ahead gets more of most things."
            )
            headline = f'Under "{name}", winning goes most with {listed(names)}'
            yield Finding("note", "counter", names, headline, detail)


def _people(report: BalanceReport, bots: str) -> Iterator[Finding]:
    z = z_for(_OTHER_RISK, report.players)
    for people in report.people:
        if people.is_current:
            rated = f" They rate it {amount(people.rating)} out of 5." if people.rating else ""
            differing = [
                f"{own.name} wins {percent(own.share)} with people and {percent(seat.win_rate)} with {bots}"
                for own, seat in zip(people.wins, report.by_seat, strict=True)
                for ours, theirs in [(rate(own.count, people.games, z), rate(seat.wins, report.games, z))]
                if _low(ours) > _high(theirs) or _high(ours) < _low(theirs)
            ]
            if differing:
                detail = f"{capitalised(differing[0])}.{rated}"
                yield Finding("note", "people", (), "People's results differ from the bots'", detail)
            else:
                detail = f"So far their wins by seat cannot be told from those of {bots}.{rated}"
                headline = f"People have finished {counted(people.games, 'game')} of these rules"
                yield Finding("fact", "people", (), headline, detail)
