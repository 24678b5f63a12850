"""Saying in plain words what a run shows about seats, endings, skill and leads.

Each family of tests has its part of one 5 % risk of a false alarm, and shares it among its comparisons.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import Finding, Ladder
from playtable.playtest.balance.outliers import by_results, standouts
from playtable.playtest.balance.reading import Reading
from playtable.playtest.balance.seats import seat_findings
from playtable.playtest.statistics.estimates import Estimate, Moments, rate, z_for
from playtable.playtest.wording import amount, capitalised, counted, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_OTHER_RISK: Final = 0.005
"""For each of endings, counters and people."""

_MANY_DRAWS: Final = 0.3
_MANY_CUT_OFF: Final = 0.01
_TOO_HARD: Final = 0.05
_LUCK_LIMIT: Final = 0.3
"""A game is one of luck if thinking surely gains less than this part of what there is to gain."""
_LUCK_DEVIATIONS: Final = 0.5
"""Or, in a game for a score or stakes, less than this many standard deviations of random play's."""


def findings_of(report: BalanceReport, reading: Reading) -> tuple[Finding, ...]:
    if report.games == 0:
        return ()
    bots = listed(reading.series.lineup.kinds)
    found = [
        *seat_findings(report, reading, bots),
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


def _skill(report: BalanceReport, reading: Reading) -> Iterator[Finding]:
    ladder, results = report.ladder, reading.rung_results()
    if report.choices_per_decision is None or len(report.choices_per_decision.bins) == 1:
        detail = f"In {counted(report.measured_games, 'game')}, no decision had two legal actions."
        yield Finding("warning", "luck", (), "Pure luck: the players never have a choice", detail)
        return
    if ladder is None or len(ladder.rungs) < 2:
        return
    weakest, strongest = ladder.rungs[0], ladder.rungs[-1]
    if skill := _skill_by_payoff(ladder, reading.rung_payoffs()):
        yield skill
        return
    decided = reading.tally.won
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


def _skill_by_payoff(ladder: Ladder, payoffs: dict[str, Moments]) -> Finding | None:
    """Judge skill by a shared score or by stakes. Return None where the wins have to tell."""
    weakest, strongest = ladder.rungs[0], ladder.rungs[-1]
    if weakest.payoff is None or strongest.payoff is None:
        return None
    if ladder.champion is None:
        shown = (
            f"{strongest.bot} scores {amount(strongest.payoff)}, and random play {amount(weakest.payoff)}."
        )
        least, most = (
            _low(strongest.payoff) - _high(weakest.payoff),
            _high(strongest.payoff) - _low(weakest.payoff),
        )
    else:
        shown = f"{ladder.champion} gains {amount(weakest.payoff)} a game on a table of random players."
        least, most = _low(weakest.payoff), _high(weakest.payoff)
    if least > 0:
        return Finding("fact", "skill", (), "Skill matters", shown)
    if ladder.champion is None and len({rung.share.value for rung in ladder.rungs if rung.share}) > 1:
        return None
    if most <= _LUCK_DEVIATIONS * math.sqrt(payoffs[weakest.bot].variance()):
        detail = f"{shown} More thought gains nothing that can be measured, at least for these bots."
        return Finding("warning", "luck", (), "It looks like pure luck: skill makes no difference", detail)
    return Finding("fact", "skill", (), "These games do not show how much skill matters", shown)


def _endings(report: BalanceReport, bots: str) -> Iterator[Finding]:
    z = z_for(_OTHER_RISK, 2)
    if report.cut_off:
        is_many = _low(rate(report.cut_off, report.games, z)) > _MANY_CUT_OFF
        headline = f"{percent(report.cut_off_rate)} of games do not end"
        detail = f"With {bots}, they were cut off at {counted(report.max_actions, 'action')}."
        yield Finding("warning" if is_many else "note", "cut-off", (), headline, detail)
    if report.stuck:
        detail = (
            f"With {bots}, nobody had a legal move and no rule had ended the game. Add that rule: in "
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
    if not report.is_for_score and _low(rate(report.draws, report.games, z)) > _MANY_DRAWS:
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
