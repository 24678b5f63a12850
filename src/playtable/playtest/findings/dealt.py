"""Findings about what is dealt. Chance assigns it, so how its holders fare is an experiment already."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final, Literal

from playtable.playtest.balance.figures import Dealt, Finding, Side
from playtable.playtest.balance.reading import FigureReader
from playtable.playtest.findings.seats import is_slight, most_unlike_the_rest
from playtable.playtest.statistics.estimates import high_of, low_of
from playtable.playtest.wording import amount, capitalised, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_RISK: Final = 0.01
"""Their part of the report's risk of a false alarm."""
_MOST_NAMED: Final = 8
_SIDE_LEEWAY: Final = 0.05
"""Sides of unlike sizes are never exactly even, so only a larger edge is a finding."""


def dealt_findings(report: BalanceReport, reader: FigureReader) -> Iterator[Finding]:
    """Yield a finding for each family of things that are dealt, such as the factions."""
    families = dict.fromkeys(each.family for each in report.dealt)
    for family in families:
        things = [each for each in report.dealt if each.family == family]
        z = reader.z(_RISK, len(families) * len(things))
        if sides := [side for side in report.sides if side.family == family]:
            yield _about_sides(sides, things, z, reader)
        elif len(things) > 1 and (report.together or any(report.wins) or reader.tally.has_stakes):
            yield from _about_things(things, z, report, reader)


def _about_sides(sides: Sequence[Side], things: Sequence[Dealt], z: float, reader: FigureReader) -> Finding:
    par = sum(side.win_rate.value for side in sides if side.win_rate) / len(sides)
    best = max(sides, key=lambda side: low_of(side.win_rate))
    wins = max(
        (reader.dealt[each].wins for each in things if each.name in best.members), key=lambda w: w.games
    )

    def named(side: Side) -> str:
        members = listed([reader.label(name) for name in side.members])
        return members if side.name == listed(side.members) else f"{side.name} ({members})"

    shares = listed([f"{percent(side.win_rate)} for {named(side)}" for side in sides], _MOST_NAMED)
    detail = f"Wins with {reader.bots}: {shares}. Even sides would each win {percent(par)}."
    if low_of(wins.rate(z)) <= par + _SIDE_LEEWAY:
        return Finding("fact", "sides", (), "No side has a clear advantage", detail)
    headline = (
        f"The side of {named(best)} wins {percent(best.win_rate)} of games, where par is {percent(par)}"
    )
    subjects = best.members if best.name == listed(best.members) else (best.name, *best.members)
    return Finding("warning", "dominant", subjects, headline, detail)


def _about_things(
    things: Sequence[Dealt], z: float, report: BalanceReport, reader: FigureReader
) -> Iterator[Finding]:
    family, has_stakes = things[0].family.lower(), reader.tally.has_stakes
    edges = _edges_together(things, z, reader) if report.together else _edges(things, z, reader)

    ranked = sorted(
        things, key=lambda each: -(result.value if (result := each.mean_return or each.win_rate) else 0)
    )
    shown = ranked if len(ranked) <= _MOST_NAMED else [*ranked[:3], *ranked[-3:]]
    figures = listed([f"{_figure(each)} for {reader.label(each.name)}" for each in shown], _MOST_NAMED)
    figures = f"{'Mean returns' if has_stakes else 'Wins'} with {reader.bots}: {figures}."
    if not edges:
        if things[0].is_single:
            yield Finding("fact", "deal", (), f"No {family} has a clear advantage", figures)
        return
    sums = [reader.dealt[each].edges for each in things]
    middle = statistics.median(float(each.total / each.count) for each in sums) * (len(things) > 2)
    beyond = {each: edge - middle for each, edge in edges.items() if edge * (edge - middle) > 0}
    named = most_unlike_the_rest(beyond or edges)
    yield _about_outliers(named, edges[named[0]] > 0, figures, report, reader)
    # One strong thing makes all the others look a little weak. One that is far weaker is a fault of its own.
    implied = sum(edges[each] for each in named) / max(1, len(things) - len(named))
    others = [
        each
        for each, edge in edges.items()
        if each.is_single and edge * implied < 0 and not report.together
        for own in [reader.dealt[each].edges]
        if abs(edge) - z * math.sqrt(own.variance() / own.count) > abs(implied)
    ]
    if others:
        yield _about_outliers(others, implied < 0, figures, report, reader)


def _figure(thing: Dealt) -> str:
    return amount(thing.mean_return) if thing.mean_return else percent(thing.win_rate)


def _about_outliers(
    named: Sequence[Dealt], is_strong: bool, figures: str, report: BalanceReport, reader: FigureReader
) -> Finding:
    first, family, has_stakes = named[0], named[0].family.lower(), reader.tally.has_stakes
    named = named[:_MOST_NAMED]
    names = listed([reader.label(each.name) for each in named])
    par = sum(report.wins) / report.players / report.games if report.together else first.par
    result = (
        f"gain {_figure(first)} a game"
        if has_stakes
        else f"win {_figure(first)}, where par is {percent(par)}"
    )
    claim = f"seats that are dealt {reader.label(first.name)} {result}"
    level = _level(first, report, reader)
    if level == "fact":
        return Finding(
            level, "deal", tuple(each.name for each in named), f"The deal matters: {claim}", figures
        )
    kind = f"{'Strong' if is_strong else 'Weak'} {family}"
    headline = f"{kind}: {claim}" if len(named) == 1 else f"{kind}: {names}. {capitalised(claim)}"
    detail = f"{figures} Chance deals them, so the {family} is the cause."
    return Finding(
        level, "dominant" if is_strong else "dead", tuple(each.name for each in named), headline, detail
    )


def _edges(things: Sequence[Dealt], z: float, reader: FigureReader) -> dict[Dealt, float]:
    """Return how far above the table's mean the holders of each thing are, where that is beyond chance."""
    return {
        thing: float(edge.total / edge.count)
        for thing in things
        if abs((edge := reader.dealt[thing].edges).total) > z * math.sqrt(edge.squares)
    }


def _edges_together(things: Sequence[Dealt], z: float, reader: FigureReader) -> dict[Dealt, float]:
    """Where all share one fate, return how much more often the games with each thing are won than all."""
    usual = reader.tally.won / reader.tally.games
    return {
        thing: wins.value - usual
        for thing in things
        if (wins := reader.dealt[thing].wins.rate(z)) and not low_of(wins) <= usual <= high_of(wins)
    }


def _level(thing: Dealt, report: BalanceReport, reader: FigureReader) -> Literal["warning", "note", "fact"]:
    """A faction should be fair, and a ticket nearly so. The cards of a hand are meant to differ."""
    kept = [each for each in report.kept if each.family == thing.family and each.at_start]
    begun, left = sum(each.at_start for each in kept), sum(each.at_end.value for each in kept if each.at_end)
    is_spent = left < begun / 2 or not reader.is_kept_to_the_end(thing.family)
    if is_spent or not reader.is_designed(thing.name):
        return "fact"
    is_small = not report.together and is_slight(reader.dealt[thing].edges, reader.tally.has_stakes)
    return "warning" if thing.is_single and not is_small else "note"
