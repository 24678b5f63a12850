"""Running many games between bots, and reporting on them."""

from playtable.playtest.estimates import Estimate
from playtable.playtest.report import Report
from playtable.playtest.runner import Interrupted, playtest

__all__ = ["Estimate", "Interrupted", "Report", "playtest"]
