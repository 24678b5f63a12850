"""Looking for mistakes in a game's rules, by loading them and playing at random."""

from playtable.playtest.checking.examination import Verdict, check
from playtable.playtest.checking.findings import Finding

__all__ = ["Finding", "Verdict", "check"]
