"""The findings of a report across counts of players: each count's own, and what changes with the count."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Final

from playtable.playtest.balance.figures import Dealt, Finding
from playtable.playtest.findings.listing import in_order
from playtable.playtest.statistics.estimates import Estimate, widened, z_for
from playtable.playtest.wording import amount, listed, percent

if TYPE_CHECKING:
    from playtable.playtest.balance.report import BalanceReport

_RISK: Final = 0.005
_NOTABLE: Final = 0.15
"""The least change, as a part of par, that is a finding."""


def findings_across(reports: Sequence[BalanceReport]) -> tuple[Finding, ...]:
    """Return one finding for all the counts that make it, and the trends among dealt things."""
    alike: dict[tuple[object, ...], list[tuple[int, Finding]]] = {}
    for report in reports:
        for finding in report.findings:
            if finding.level != "fact" or finding.topic in ("seats", "sides", "deal", "difficulty", "cards"):
                is_plain = not finding.subjects and finding.level == "fact" and finding.topic != "difficulty"
                key = (finding.level, finding.topic, finding.subjects, finding.headline * is_plain)
                alike.setdefault(key, []).append((report.players, finding))
    found = [*_trends(reports), *map(_merged, alike.values())]
    if reports:
        lengths = listed([f"{amount(each.length)} with {each.players}" for each in reports], 8)
        found.append(
            Finding("fact", "length", (), "The length at each count", f"In actions: {lengths} players.")
        )
    return in_order(found)


def _merged(alike: Sequence[tuple[int, Finding]]) -> Finding:
    (count, first), counts = alike[0], listed([str(count) for count, _ in alike], 8)
    if len({finding.headline for _, finding in alike}) == 1:
        headline = f"With {counts} players: {first.headline}"
        lines = [
            f"With {count}: {finding.detail}" if alike[1:] else finding.detail for count, finding in alike
        ]
    else:
        headline = f"With {count} players: {first.headline}"
        lines = [
            first.detail,
            *(f"With {count} players: {finding.headline}." for count, finding in alike[1:]),
        ]
    return Finding(first.level, first.topic, first.subjects, headline, "\n".join(lines))


def dealt_across(reports: Sequence[BalanceReport]) -> dict[tuple[str, str], dict[int, Dealt]]:
    """Return each thing of which a seat is dealt just one, by family and name, at each count of players."""
    found: dict[tuple[str, str], dict[int, Dealt]] = {}
    for report in reports:
        for dealt in report.dealt:
            if dealt.is_single:
                found.setdefault((dealt.family, dealt.name), {})[report.players] = dealt
    return found


def _trends(reports: Sequence[BalanceReport]) -> Iterator[Finding]:
    """Yield the things that win a surely different part of par with the most players than with the fewest."""
    things = dealt_across([each for each in reports if not each.cast.cannot_play])
    z = z_for(_RISK, len(things))
    for (_, name), by_count in things.items():
        (fewest, first), (most, last) = min(by_count.items()), max(by_count.items())
        if fewest == most or not (first.par and last.par and first.win_rate and last.win_rate):
            continue
        change = last.win_rate.value / last.par - first.win_rate.value / first.par
        reaches = (
            _reach(first.win_rate, change > 0, z) / first.par,
            _reach(last.win_rate, change < 0, z) / last.par,
        )
        if abs(change) > max(_NOTABLE, math.hypot(*reaches)):
            rates = [
                f"{percent(each.win_rate)} with {count} (par {percent(each.par)})"
                for count, each in by_count.items()
            ]
            headline = f"A {'rise' if change > 0 else 'fall'} with more players: {reports[0].label(name)}"
            yield Finding(
                "note", "trend", (name,), headline, f"Seats that are dealt it win {listed(rates, 8)}."
            )


def _reach(estimate: Estimate, is_upward: bool, z: float) -> float:
    wide = widened(estimate, z)
    return abs(((wide.high if is_upward else wide.low) or 0) - wide.value)
