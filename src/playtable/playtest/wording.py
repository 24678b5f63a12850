"""Figures and names as reports, comparisons and tunings write them."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from typing import Final

from playtable.playtest.statistics.estimates import Estimate

_LONGEST_OPTION: Final = 40


def _reach(estimate: Estimate) -> float | None:
    """The further of its two ends, so that "±" never understates."""
    if estimate.low is None or estimate.high is None:
        return None
    return max(estimate.high - estimate.value, estimate.value - estimate.low)


def percent(estimate: Estimate | float | None) -> str:
    """Write a share, such as "58 % ± 2", or "99 % (91 to 100)" where "±" would run past 0 or 100."""
    if estimate is None:
        return "none"
    if not isinstance(estimate, Estimate):
        return f"{100 * estimate:.{1 if 0 < estimate < 0.01 else 0}f} %"
    reach = 100 * (_reach(estimate) or 0)
    places = 0 if reach >= 1 else 1 if reach >= 0.1 else 2
    value, low, high = (100 * (each or 0) for each in (estimate.value, estimate.low, estimate.high))
    if reach > min(value, 100 - value) + 1e-9:
        ends = (f"{end:.{places if 0 < end < 100 else 0}f}" for end in (value, low, high))
        return "{} % ({} to {})".format(*ends)
    return f"{value:.{places}f} % ± {max(reach, 0.01):.{places}f}"


def amount(estimate: Estimate | None) -> str:
    """Write a mean, such as "21.4 ± 0.3", with as many places as the interval supports."""
    if estimate is None:
        return "none"
    reach = _reach(estimate)
    if not reach or abs(estimate.value) >= 1e15:
        return f"{estimate.value:z,.6g}" if abs(estimate.value) >= 100 else f"{estimate.value:z.3g}"
    places = min(6, max(0, -math.floor(math.log10(reach / 2))))
    return f"{estimate.value:z,.{places}f} ± {reach:,.{places}f}"


def points(change: Estimate | None, payoff: str = "wins", unit: str = " points") -> str:
    """Write a change in win rate, such as "+12 ± 3 points", or else one in a score or a stake."""
    if change is None:
        return "none"
    if payoff != "wins":
        return "+" * (change.value > 0) + amount(change).replace("-", "\N{MINUS SIGN}")
    value = f"{100 * change.value:+z.0f}".replace("+0", "0").replace("-", "\N{MINUS SIGN}")
    return f"{value} ± {max(1, round(100 * (_reach(change) or 0)))}{unit}"


def capitalised(text: str) -> str:
    """Return the text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, such as "1,200 games"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 4) -> str:
    """Write a list, such as "a, b and 3 more"."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def brief(value: object) -> str:
    """An option's value, from its JSON."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list) and value and all(isinstance(row, dict) for row in value):
        return counted(len(value), "row")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if len(text) <= _LONGEST_OPTION else text[: _LONGEST_OPTION - 3] + "..."
