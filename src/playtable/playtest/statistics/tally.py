"""Exact running totals over games, which take the same room however many games they hold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from playtable.errors import RecordError
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.statistics.estimates import Moments
from playtable.playtest.statistics.measures import Measures
from playtable.rules.flow.ending import CUT_OFF, DRAW, LOSS

FORMAT: Final = 1

LARGEST_SCORE: Final = 1e100
"""Past this a score stands for infinity, which has no mean."""


@dataclass(frozen=True, eq=False)
class Games:
    """Consecutive finished games of a run, a row each."""

    first: int
    lengths: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    """Codes from `rules.ending`."""
    returns: NDArray[np.int64]
    scores: NDArray[np.float64] | None
    """A column for each seat, with NaN where a game gave no scores."""


@dataclass(frozen=True)
class Standing:
    """How a seat has fared, or a bot. Each game counts once, however many seats the bot held in it."""

    wins: int = 0
    scores: Moments = field(default_factory=Moments)

    def __add__(self, other: Standing) -> Standing:
        return Standing(self.wins + other.wins, self.scores + other.scores)


@dataclass(frozen=True)
class Tally:
    """Tallies add up to the same total in any order and grouping."""

    seats: tuple[Standing, ...]
    bots: tuple[Standing, ...]
    """In the order of `Lineup.kinds`."""
    draws: int = 0
    losses: int = 0
    cut_off: int = 0
    lengths: Moments = field(default_factory=Moments)
    measures: Measures = field(default_factory=Measures)
    """Empty unless the games were measured for a balance report."""

    @classmethod
    def empty(cls, lineup: Lineup) -> Tally:
        return cls((Standing(),) * len(lineup.specs), (Standing(),) * len(lineup.kinds))

    @classmethod
    def of(cls, games: Games, lineup: Lineup) -> Tally:
        return cls(
            seats=tuple(_standing(games, slice(None), [seat]) for seat in range(len(lineup.specs))),
            bots=tuple(_bot_standing(games, lineup, kind) for kind in lineup.kinds),
            draws=int(np.count_nonzero(games.outcomes == DRAW)),
            losses=int(np.count_nonzero(games.outcomes == LOSS)),
            cut_off=int(np.count_nonzero(games.outcomes == CUT_OFF)),
            lengths=moments_in(games.lengths),
        )

    @property
    def games(self) -> int:
        return self.lengths.count

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            tuple(mine + theirs for mine, theirs in zip(self.seats, other.seats, strict=True)),
            tuple(mine + theirs for mine, theirs in zip(self.bots, other.bots, strict=True)),
            self.draws + other.draws,
            self.losses + other.losses,
            self.cut_off + other.cut_off,
            self.lengths + other.lengths,
            self.measures + other.measures,
        )

    def as_json(self) -> dict[str, Any]:
        """Exact, so that a run can go on from it."""
        return {
            "format": FORMAT,
            "seats": [[seat.wins, seat.scores.as_json()] for seat in self.seats],
            "bots": [[bot.wins, bot.scores.as_json()] for bot in self.bots],
            "endings": [self.draws, self.losses, self.cut_off],
            "lengths": self.lengths.as_json(),
            "measures": self.measures.as_json(),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Tally:
        try:
            if data["format"] != FORMAT:
                raise RecordError("These saved totals are from another version of Playtable.")
            seats, bots = (
                tuple(Standing(int(wins), Moments.from_json(scores)) for wins, scores in data[key])
                for key in ("seats", "bots")
            )
            draws, losses, cut_off = map(int, data["endings"])
            lengths, measures = Moments.from_json(data["lengths"]), Measures.from_json(data["measures"])
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise RecordError("These saved totals are damaged.") from None
        return cls(seats, bots, draws, losses, cut_off, lengths, measures)


def is_together(returns: NDArray[np.int64]) -> bool:
    """Whether in these games, a row each, the seats only ever won or lost as one."""
    return returns.shape[1] == 1 or bool(returns.any() and (returns == returns[:, :1]).all())


def _bot_standing(games: Games, lineup: Lineup, kind: str) -> Standing:
    period = len(lineup.specs) if lineup.rotate else 1
    total = Standing()
    for offset in range(period):
        held = [seat for seat, spec in enumerate(lineup.in_game(games.first + offset)) if spec == kind]
        total += _standing(games, slice(offset, None, period), held)
    return total


def _standing(games: Games, rows: slice, seats: list[int]) -> Standing:
    """The games that any of these seats won, and their mean score in each."""
    wins = int(np.count_nonzero(np.logical_or.reduce([games.returns[rows, seat] > 0 for seat in seats])))
    if games.scores is None:
        return Standing(wins)
    with np.errstate(all="ignore"):
        # Added column by column, since NumPy's own order of summing depends on the array's shape.
        scores = np.asarray(sum(games.scores[rows, seat] for seat in seats)) / len(seats)
    return Standing(wins, moments_in(scores[np.abs(scores) <= LARGEST_SCORE]))


def moments_in(observed: NDArray[Any]) -> Moments:
    values, counts = np.unique(observed, return_counts=True)
    return Moments.of(values.tolist(), counts.tolist())
