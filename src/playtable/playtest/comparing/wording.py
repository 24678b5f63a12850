"""A comparison in words, for the terminal and the page alike."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from playtable.playtest.comparing.comparison import Change, Comparison, Edit
from playtable.playtest.comparing.pairs import DEALT as DEALT
from playtable.playtest.wording import brief, capitalised, counted, listed

_MOST_USES_TOLD: Final = 5
_LEAST_SHIFT: Final = 0.02
"""A move or card whose use changes by less than this part is left to the table."""


class Verdict(NamedTuple):
    """One thing that a comparison says in words."""

    headline: str
    detail: str


def _places(change: Change) -> int:
    """Return as many decimal places as the change's interval supports."""
    width = ((change.difference.high or 0) - (change.difference.low or 0)) * (100 if change.is_share else 1)
    return min(6, max(1, -math.floor(math.log10(width / 4)))) if width > 0 else 1


def figure(change: Change, value: float) -> str:
    """Write a figure from before or after, in the change's own unit."""
    places = _places(change)
    return f"{100 * value:.{places}f} %" if change.is_share else f"{value:z,.{places}f}"


def signed(change: Change, value: float | None) -> str:
    """Write a difference with its sign. Shares change by percentage points."""
    text = f"{(value or 0) * (100 if change.is_share else 1):+z,.{_places(change)}f}"
    return text if text.strip("+0.") else text[1:]


def span(change: Change) -> str:
    """Write the interval of a change."""
    return f"{signed(change, change.difference.low)} to {signed(change, change.difference.high)}"


def edit_in_words(edit: Edit) -> str:
    """Write one difference between the versions, such as "width: 7 to 5"."""
    if edit.kind == "value":
        return f"{edit.name}: {brief(edit.before)} to {brief(edit.after)}"
    if edit.kind == "file":
        return f"{edit.name} differs"
    return f"{edit.name} added: {brief(edit.after)}" if edit.kind == "added" else f"{edit.name} removed"


def players_in_words(comparison: Comparison) -> str:
    """Write which bots played."""
    kinds = list(dict.fromkeys(comparison.bots))
    return listed(kinds) + (", changing seats" if comparison.rotate and len(kinds) > 1 else "")


def results_of(comparison: Comparison) -> list[Change]:
    """Return the changes in wins, endings, length and scores."""
    return [change for change in comparison.changes if change.kind not in ("move", "card", "kept", *DEALT)]


def uses_of(comparison: Comparison) -> list[Change]:
    """Return the changes in moves and cards: the clear ones first, and then by size."""
    return rows_of(comparison, ("move", "card"))


def rows_of(comparison: Comparison, kinds: Sequence[str]) -> list[Change]:
    """Return the changes of some kinds: the clear ones first, then match-ups last, and then by size."""
    rows = [change for change in comparison.changes if change.kind in kinds]
    return sorted(
        rows, key=lambda row: (not row.is_clear, row.kind == "match-up", -abs(row.difference.value))
    )


def verdicts_on(comparison: Comparison) -> Iterator[Verdict]:
    """Yield each clear change. If who wins is not among them, say how large one could have gone unseen."""
    results = results_of(comparison)
    wins = [change for change in results if change.kind == "wins"]
    if wins and not any(change.is_clear for change in wins):
        reach = max(abs(end or 0) for each in wins for end in (each.difference.low, each.difference.high))
        yield Verdict(
            "No clear change in which seat wins"
            if rows_of(comparison, DEALT)
            else "No clear change in who wins",
            f"In {counted(comparison.games, 'pair')} of games, a change of up to "
            f"{100 * reach:.{0 if reach >= 0.1 else 1 if reach >= 0.01 else 3}f} points "
            "could have gone unseen.",
        )
    for change in results:
        if change.is_clear:
            yield Verdict(_headline(change), _detail(change) + _on_fairness(change, results))
    dealt = [change for change in rows_of(comparison, ("dealt", "dealt stake")) if change.is_clear]
    yield from (Verdict(_headline(change), _detail(change)) for change in dealt[:_MOST_USES_TOLD])
    shifts = [
        change
        for change in uses_of(comparison)
        if change.is_clear and abs(change.difference.value) >= _LEAST_SHIFT * change.before.value
    ]
    yield from (Verdict(_headline(change), _detail(change)) for change in shifts[:_MOST_USES_TOLD])


def _headline(change: Change) -> str:
    is_up = change.difference.value > 0
    often = "more often" if is_up else "less often"
    winner = capitalised(change.subject) if change.kind == "wins" else change.subject
    return {
        "wins": f"{winner} wins {often}" if winner else f"The players win {often}",
        "dealt": f"{change.label} {often}",
        "dealt stake": f"{change.label} {'rises' if is_up else 'falls'}",
        "bot": f"{winner} wins {often}",
        "draws": f"Games are drawn {often}",
        "losses": f"Everybody loses {often}",
        "cut-off": f"Games are cut off {often}",
        "stuck": f"Games get stuck {often}",
        "infinite": f"The score of {change.subject} is infinite {often}",
        "return": f"{capitalised(change.subject)} gains {'more' if is_up else 'less'}",
        "length": f"Games are {'longer' if is_up else 'shorter'}",
        "score": f"{capitalised(change.subject)} scores {'more' if is_up else 'less'}",
    }.get(change.kind, f'"{change.subject}" is played {often}')


def _detail(change: Change) -> str:
    unit = {"length": " actions", "move": " times a game", "card": " times a game"}.get(change.kind, "")
    by = signed(change, change.difference.value) + " points" * change.is_share
    before, after = (figure(change, each.value) for each in (change.before, change.after))
    return f"From {before} to {after}{unit}: {by} ({span(change)})."


def _on_fairness(change: Change, results: list[Change]) -> str:
    """Return whether a seat came nearer to an even share, if it moved by more than the interval's reach."""
    seats = [each for each in results if each.kind == "wins"]
    if change.kind != "wins" or len(seats) < 2:
        return ""
    before = abs(change.before.value - sum(each.before.value for each in seats) / len(seats))
    after = abs(change.after.value - sum(each.after.value for each in seats) / len(seats))
    if abs(after - before) < ((change.difference.high or 0) - (change.difference.low or 0)) / 2:
        return ""
    return f" That is {'nearer to' if after < before else 'further from'} an even share."


def scale_of(changes: list[Change]) -> dict[Change, float]:
    """The difference at the end of each row's bar. Rows in the same unit share one."""

    def unit(change: Change) -> str:
        return "share" if change.is_share else "use" if change.kind in ("move", "card") else change.kind

    ends: dict[str, float] = {}
    for change in changes:
        reach = max(abs(change.difference.low or 0), abs(change.difference.high or 0))
        ends[unit(change)] = max(ends.get(unit(change), 0), reach)
    return {change: ends[unit(change)] or 1 for change in changes}
