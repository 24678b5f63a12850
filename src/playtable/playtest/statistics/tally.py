"""Exact running totals over games, which take the same room however many games they hold."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from playtable.errors import RecordError
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.statistics.estimates import Estimate, Moments
from playtable.playtest.statistics.measures import Measures
from playtable.rules.flow.ending import CUT_OFF, DRAW, LOSS, STUCK

FORMAT: Final = 2
"""Format 1 lacks stuck games, returns and infinite scores."""

_NOT_IN_FORMAT_1: Final[tuple[Any, ...]] = (0, Moments().as_json())

LARGEST_SCORE: Final = 1e100
"""Past this a score stands for infinity, which has no mean."""


@dataclass(frozen=True, eq=False)
class Games:
    """Consecutive finished games of a run, a row each."""

    first: int
    lengths: NDArray[np.int64]
    outcomes: NDArray[np.int64]
    """Codes from `rules.ending`."""
    verdicts: NDArray[np.int64]
    """A column for each seat: 1 for a win, -1 for a loss, and otherwise 0."""
    returns: NDArray[Any]
    """The stakes, or the verdicts of a game without any."""
    scores: NDArray[np.float64] | None
    """NaN where a game gave no scores."""

    @property
    def is_contested(self) -> bool:
        """Whether the seats fared differently in any game."""
        return bool(
            (self.returns != self.returns[:, :1]).any() or (self.verdicts != self.verdicts[:, :1]).any()
        )

    @property
    def is_cooperative(self) -> bool:
        """Whether the seats only ever won, lost or scored as one. Mere draws show nothing."""
        if self.returns.shape[1] == 1:
            return True
        scores = np.empty(0) if self.scores is None else self.scores[~np.isnan(self.scores[:, 0]), 0]
        return not self.is_contested and bool(self.returns.any() or len(np.unique(scores)) > 1)


@dataclass(frozen=True)
class Standing:
    """How a seat has fared, or a bot. Each game counts once, however many seats the bot held in it."""

    wins: int = 0
    scores: Moments = field(default_factory=Moments)
    """The finite ones."""
    infinite_scores: int = 0
    returns: Moments = field(default_factory=Moments)

    def __add__(self, other: Standing) -> Standing:
        return Standing(
            self.wins + other.wins,
            self.scores + other.scores,
            self.infinite_scores + other.infinite_scores,
            self.returns + other.returns,
        )

    def mean_score(self) -> Estimate | None:
        """Return the mean score. There is none if any score was infinite."""
        return None if self.infinite_scores else self.scores.mean()

    def as_json(self) -> list[Any]:
        return [self.wins, self.scores.as_json(), self.infinite_scores, self.returns.as_json()]

    @classmethod
    def from_json(cls, data: Sequence[Any]) -> Standing:
        wins, scores, infinite, returns = data if len(data) > 2 else [*data, *_NOT_IN_FORMAT_1]
        return cls(int(wins), Moments.from_json(scores), int(infinite), Moments.from_json(returns))


@dataclass(frozen=True)
class Tally:
    """The totals of a run. Tallies add up to the same in any order and grouping."""

    seats: tuple[Standing, ...]
    bots: tuple[Standing, ...]
    """In the order of `Lineup.kinds`."""
    draws: int = 0
    losses: int = 0
    cut_off: int = 0
    lengths: Moments = field(default_factory=Moments)
    measures: Measures = field(default_factory=Measures)
    """Empty unless the games were measured for a balance report."""
    stuck: int = 0
    has_stakes: bool = False
    """Whether any game's returns were other than its verdicts."""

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
            stuck=int(np.count_nonzero(games.outcomes == STUCK)),
            has_stakes=games.returns.dtype.kind == "f" and not np.array_equal(games.returns, games.verdicts),
        )

    @property
    def games(self) -> int:
        return self.lengths.count

    @property
    def won(self) -> int:
        """How many games had a winner."""
        return self.games - self.draws - self.losses - self.cut_off - self.stuck

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            tuple(mine + theirs for mine, theirs in zip(self.seats, other.seats, strict=True)),
            tuple(mine + theirs for mine, theirs in zip(self.bots, other.bots, strict=True)),
            self.draws + other.draws,
            self.losses + other.losses,
            self.cut_off + other.cut_off,
            self.lengths + other.lengths,
            self.measures + other.measures,
            self.stuck + other.stuck,
            self.has_stakes or other.has_stakes,
        )

    def as_json(self) -> dict[str, Any]:
        """Exact, so that a run can go on from it."""
        return {
            "format": FORMAT,
            "seats": [seat.as_json() for seat in self.seats],
            "bots": [bot.as_json() for bot in self.bots],
            "endings": [self.draws, self.losses, self.cut_off],
            "stuck": self.stuck,
            "has_stakes": self.has_stakes,
            "lengths": self.lengths.as_json(),
            "measures": self.measures.as_json(),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Tally:
        try:
            if data["format"] not in (1, FORMAT):
                raise RecordError("These saved totals are from another version of Playtable.")
            seats, bots = (tuple(map(Standing.from_json, data[key])) for key in ("seats", "bots"))
            draws, losses, cut_off = map(int, data["endings"])
            stuck, has_stakes = int(data.get("stuck", 0)), bool(data.get("has_stakes"))
            lengths, measures = Moments.from_json(data["lengths"]), Measures.from_json(data["measures"])
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
            raise RecordError("These saved totals are damaged.") from None
        return cls(seats, bots, draws, losses, cut_off, lengths, measures, stuck, has_stakes)


def _bot_standing(games: Games, lineup: Lineup, kind: str) -> Standing:
    period = len(lineup.specs) if lineup.rotate else 1
    total = Standing()
    for offset in range(period):
        held = [seat for seat, spec in enumerate(lineup.in_game(games.first + offset)) if spec == kind]
        total += _standing(games, slice(offset, None, period), held)
    return total


def _standing(games: Games, rows: slice, seats: list[int]) -> Standing:
    """Count the games that any of these seats won, with their mean score and return in each."""

    def total(by_seat: NDArray[Any]) -> NDArray[Any]:
        # Added column by column, since NumPy's own order of summing depends on the array's shape.
        with np.errstate(all="ignore"):
            return np.asarray(sum(by_seat[rows, seat] for seat in seats))

    wins = int(np.count_nonzero(np.logical_or.reduce([games.verdicts[rows, seat] > 0 for seat in seats])))
    if games.returns.dtype.kind == "f":
        returns = moments_in(total(games.returns) / len(seats))
    else:  # Counting is far quicker than sorting.
        counts = np.bincount(total(games.returns) + len(seats))
        seen = np.flatnonzero(counts)
        returns = Moments.of(((seen - len(seats)) / len(seats)).tolist(), counts[seen].tolist())
    if games.scores is None:
        return Standing(wins, returns=returns)
    scores = total(games.scores) / len(seats)
    finite = scores[np.abs(scores) <= LARGEST_SCORE]
    scored = int(np.count_nonzero(~np.isnan(games.scores[rows, seats[0]])))
    return Standing(wins, moments_in(finite), scored - len(finite), returns)


def moments_in(observed: NDArray[Any]) -> Moments:
    """Return the exact moments of an array of finite values."""
    values, counts = np.unique(observed, return_counts=True)
    return Moments.of(values.tolist(), counts.tolist())
