"""Running many games between bots, and reporting on them."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from playtable.playtest.report import Report
from playtable.playtest.running.runner import Interrupted, playtest
from playtable.playtest.statistics.estimates import Estimate

if TYPE_CHECKING:
    from playtable.playtest.balance.counts import CountsReport, balance_across
    from playtable.playtest.balance.report import BalanceReport
    from playtable.playtest.balance.running import balance_report
    from playtable.playtest.comparing.comparison import Comparison
    from playtable.playtest.comparing.running import compare
    from playtable.playtest.tournaments.round_robin import Standings, tournament
    from playtable.playtest.tuning.results import Tuning
    from playtable.playtest.tuning.search import tune

__all__ = [
    "BalanceReport",
    "Comparison",
    "CountsReport",
    "Estimate",
    "Interrupted",
    "Report",
    "Standings",
    "Tuning",
    "balance_across",
    "balance_report",
    "compare",
    "playtest",
    "tournament",
    "tune",
]

_HOMES = {
    "BalanceReport": "balance.report",
    "balance_report": "balance.running",
    "CountsReport": "balance.counts",
    "balance_across": "balance.counts",
    "Comparison": "comparing.comparison",
    "compare": "comparing.running",
    "Tuning": "tuning.results",
    "tune": "tuning.search",
    "Standings": "tournaments.round_robin",
    "tournament": "tournaments.round_robin",
}


def __getattr__(name: str) -> Any:
    """Import a name when it is first used, so that a plain playtest does not pay for the rest."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
