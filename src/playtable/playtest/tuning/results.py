"""What tuning found, as plain data that is also its JSON."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final

from playtable.playtest.forms import json_of
from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.tuning.targets import Verdict

FORMAT: Final = 1


@dataclass(frozen=True)
class Trial:
    """Settings that the search tried. Its figures flatter the best, which were picked by them."""

    settings: dict[str, Any]
    games: int
    figures: tuple[Estimate | None, ...]
    """One for each target."""
    refusal: str | None
    """Why the rules would not take these settings."""


@dataclass(frozen=True)
class Outcome:
    """A target's figure on fresh seeds, which had no part in choosing the winner."""

    label: str
    is_share: bool
    low: float | None
    high: float | None
    """This and `low` are the edges of the band that was aimed at."""
    before: Estimate | None
    after: Estimate | None
    verdict: Verdict


@dataclass(frozen=True)
class Tuning:
    """What tuning found: the best settings, and how they did on fresh seeds."""

    game: str
    title: str
    players: int
    bots: tuple[str, ...]
    rotate: bool
    seed: int
    requested_games: int
    interrupted: bool
    games: int
    """All that were played."""
    start: dict[str, Any]
    """What the varied options were."""
    best: dict[str, Any] | None
    """What they should be, in the form that `load` takes. None if no trial was finished."""
    met: bool
    """Whether every target's figure lay in its band on the fresh seeds."""
    confirmation_seed: int
    confirmation_games: int
    targets: tuple[Outcome, ...]
    trials: tuple[Trial, ...]
    """The best first."""

    def as_json(self) -> dict[str, Any]:
        return json_of(self, "tune", FORMAT)
