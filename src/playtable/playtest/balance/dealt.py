"""Reading the figures of what seats are dealt and what they end with, and of the sides that roles form."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Final

from playtable.playtest.balance.figures import Dealt, Kept, MatchUp, Side
from playtable.playtest.measuring.deals import Deals, Holders
from playtable.playtest.measuring.rows import moments_of, table
from playtable.playtest.statistics.estimates import Moments, Ratio, rate
from playtable.playtest.statistics.measures import Measures
from playtable.playtest.wording import listed

_MOST_MATCHED: Final = 16
"""The match-ups of a larger family are each too rare to be read."""


def dealt_of(measures: Measures, deals: Deals) -> dict[Dealt, Holders]:
    """Return each thing that was dealt, with its sums."""
    found = {}
    for family in deals.families.values():
        for name, row in measures.rows(table("dealt", family.name)).items():
            holders = Holders.of(row)
            dealt = Dealt(
                family=family.name,
                name=name,
                is_single=family.is_single,
                is_secret=family.is_secret,
                games=holders.wins.games,
                holders=holders.wins.trials,
                win_rate=holders.wins.rate(),
                par=holders.par / holders.wins.trials,
                mean_return=holders.returns.mean(),
                score=holders.scores.mean(),
            )
            found[dealt] = holders
    return found


def match_ups_of(measures: Measures, deals: Deals) -> Iterator[MatchUp]:
    """Yield how each thing fares in the games that have each other one."""
    for family in deals.families.values():
        if family.is_single and len(measures.rows(table("dealt", family.name))) <= _MOST_MATCHED:
            for pair, (games, wins, _, _) in measures.rows(table("match-ups", family.name)).items():
                name, other = json.loads(pair)
                yield MatchUp(family.name, name, other, games, rate(wins, games))


def sides_of(measures: Measures, deals: Deals) -> Iterator[Side]:
    """Yield the sides of each family whose things win in teams, such as a game's hidden roles."""
    for family in (each.name for each in deals.families.values() if each.is_single):
        holders = {name: Holders.of(row).wins for name, row in measures.rows(table("dealt", family)).items()}
        teams = {name: frozenset([name]) for name in holders}
        for pair, (_, wins, theirs, shared) in measures.rows(table("match-ups", family)).items():
            name, other = json.loads(pair)
            if wins == theirs == shared:
                teams |= dict.fromkeys(joined := teams[name] | teams[other], joined)
        sides = [sorted(team) for team in dict.fromkeys(teams.values())]
        # Things that have only ever lost together need be no team, unless they face one.
        has_team = any(
            holders[team[0]].hits and (len(team) > 1 or _wins_as_one(holders[team[0]])) for team in sides
        )
        for team in sides if has_team and len(sides) > 1 else ():
            usual = max(team, key=lambda name: holders[name].games)
            own = holders[usual]
            name = _announced(measures, family, usual) or listed(team)
            yield Side(family, name, tuple(team), own.games, own.rate())


def _wins_as_one(wins: Ratio) -> bool:
    """Return whether several seats hold a thing, and all of them have always won or lost together."""
    return wins.trials > wins.games and wins.hit_squares == wins.products > wins.hits


def _announced(measures: Measures, family: str, name: str) -> str | None:
    """Return the text that the rules give with a result whenever this thing wins, and only then."""
    rows = {tuple(json.loads(pair)): row for pair, row in measures.rows(table("announced", family)).items()}
    _, wins = rows.get((name, ""), (0, 0))
    return next(
        (text for (own, text), row in rows.items() if own == name and text and row == (wins, wins)), None
    )


def kept_of(measures: Measures, every: bool = False) -> Iterator[Kept]:
    """Yield the things that seats hold: unless `every`, only families whose numbers change in play."""
    games = moments_of(measures.rows("figures").get("inventories")).count
    tables = [
        json.loads(name) for name in measures.tables if name.startswith(('["begun with"', '["ended with"'))
    ]
    for family in sorted({family for _, family in tables}):
        begun, ended = (measures.rows(table(moment, family)) for moment in ("begun with", "ended with"))
        found, has_changed = [], every
        for name in sorted({*begun, *ended}):
            holders = Holders.of(ended.get(name, (0,) * 19))
            copies = holders.copies + Moments.of([0], [games - holders.copies.count])
            (at_start,) = begun.get(name, (0,))
            has_changed |= copies.total != at_start
            count = holders.wins.trials
            par = holders.par / count if count else None
            found.append(
                Kept(family, name, at_start / games, copies.count_mean(), count, holders.wins.rate(), par)
            )
        yield from found if has_changed and ended else ()
