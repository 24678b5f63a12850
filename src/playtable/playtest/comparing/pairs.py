"""Playing each seed under both versions, and summing each figure with its difference."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from playtable.engine import LoadedGame
from playtable.engine.internals import build_of
from playtable.errors import RecordError
from playtable.playtest.measuring.deals import Deals, holders_of
from playtable.playtest.measuring.holdings import things_held
from playtable.playtest.measuring.rerun import rules_at_the_end
from playtable.playtest.measuring.rows import table
from playtable.playtest.measuring.subjects import AGAINST, Subjects
from playtable.playtest.running.matches import Match
from playtable.playtest.running.series import Series
from playtable.playtest.statistics.estimates import Estimate, Moments
from playtable.playtest.statistics.tally import LARGEST_SCORE, Games, moments_in
from playtable.rules.flow.ending import CUT_OFF, DRAW, LOSS, STUCK

FORMAT: Final = 1
RANDOM_GAMES_FOLLOWED: Final = 2_000
GAMES_INVENTORIED: Final = 200

LENGTH: Final = table("length")
STAKED: Final = table("staked")
"""The games whose returns were stakes."""
FOLLOWED: Final = table("followed")
"""The games whose moves and cards were counted."""

INVENTORIED: Final = table("inventoried")
"""The games that were replayed, to see what the seats end with."""
DEALT: Final = ("dealt", "dealt stake", "match-up")

Column: TypeAlias = NDArray[Any]


@dataclass(frozen=True)
class Paired:
    """One figure under each version, and its change in the pairs of games in which both gave it."""

    before: Moments = field(default_factory=Moments)
    after: Moments = field(default_factory=Moments)
    change: Moments = field(default_factory=Moments)

    @classmethod
    def of(cls, before: Column, after: Column) -> Paired:
        was_given, is_given = np.abs(before) <= LARGEST_SCORE, np.abs(after) <= LARGEST_SCORE
        both = was_given & is_given
        return cls(
            moments_in(before[was_given]), moments_in(after[is_given]), moments_in(after[both] - before[both])
        )

    def __add__(self, other: Paired) -> Paired:
        return Paired(self.before + other.before, self.after + other.after, self.change + other.change)

    @property
    def ever_happened(self) -> bool:
        """Whether a share is above zero under either version."""
        return bool(self.before.total or self.after.total)

    def with_zeros_up_to(self, count: int) -> Paired:
        zeros = Moments.of([0], [count - self.change.count])
        return self + Paired(zeros, zeros, zeros)

    def difference(self, z: float, least_step: float) -> Estimate:
        """The mean change, with an interval as if a few more pairs had differed in each direction.

        That is Bonett and Price's interval for paired shares, carried over to amounts. It stays honest when
        the versions part in only a few games, where the plain variance is too small.
        """
        change = self.change
        if not self.before.count == self.after.count == change.count:
            return self._difference_of_means(z)
        step = max(least_step, abs(change.least), abs(change.most))
        count = change.count + z**2 / 2
        mean, centre = float(change.total / change.count), change.total / count
        reach = z * math.sqrt(max(0.0, (change.squares + z**2 / 2 * step**2) / count - centre**2) / count)
        return Estimate(mean, min(mean, centre - reach), max(mean, centre + reach))

    def _difference_of_means(self, z: float) -> Estimate:
        """Compare all that each version gave. The pairs in which both gave the figure are no fair sample."""
        before, after = self.before, self.after
        mean = float(after.total / after.count - before.total / before.count)
        # As for pairs, a few imagined observations keep a small sample from seeming certain.
        span = max(before.most, after.most) - min(before.least, after.least)
        variances = [
            (each.variance() + z**2 / 4 * span**2 / each.count) / each.count for each in (before, after)
        ]
        reach = z * math.sqrt(sum(variances))
        return Estimate(mean, mean - reach, mean + reach)


@dataclass(frozen=True)
class PairTally:
    """The running totals of a comparison."""

    figures: Mapping[str, Paired] = field(default_factory=dict)
    """By `table(kind, subject)`. A move or a card lacks the ranges of games in which nobody took it."""

    @property
    def games(self) -> int:
        return self.figures.get(LENGTH, Paired()).change.count

    def __add__(self, other: PairTally) -> PairTally:
        figures = dict(self.figures)
        for name, paired in other.figures.items():
            figures[name] = figures[name] + paired if name in figures else paired
        return PairTally(figures)

    def as_json(self) -> dict[str, Any]:
        figures = {
            name: [each.as_json() for each in (paired.before, paired.after, paired.change)]
            for name, paired in self.figures.items()
        }
        return {"format": FORMAT, "figures": figures}

    @classmethod
    def from_json(cls, data: Any) -> PairTally:
        if data["format"] != FORMAT:
            raise RecordError("These saved totals are from another version of Playtable.")
        return cls({name: Paired(*map(Moments.from_json, sums)) for name, sums in data["figures"].items()})


@dataclass(frozen=True)
class Pairing:
    """Two series with one seed and one lineup."""

    before: Series
    after: Series

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> PairTally:
        before, after = (_columns(series, first, count, cancelled) for series in (self.before, self.after))

        def absent(name: str) -> Column:
            """A card that nobody took was taken no times, but a faction that nobody had has no rate."""
            kind = json.loads(name)[0]
            rows = len(before[INVENTORIED if kind == "kept" else FOLLOWED])
            return np.full(rows, np.nan if kind in DEALT else 0.0)

        return PairTally(
            {
                name: Paired.of(*(side[name] if name in side else absent(name) for side in (before, after)))
                for name in before | after
            }
        )


def _columns(series: Series, first: int, count: int, cancelled: Callable[[], bool]) -> dict[str, Column]:
    subjects = Subjects.of(build_of(series.game))
    uses: list[Counter[str]] = []
    dealt: list[dict[str, float]] = []
    kept: list[Counter[str]] = []

    def follow(number: int, match: Match) -> None:
        uses.append(_uses_in(match, subjects))
        dealt.append(dict(_dealt_in(series.game, match)))
        if number < GAMES_INVENTORIED:
            kept.append(_kept_in(series.game, match))

    games = series.games(first, count, cancelled, follow, RANDOM_GAMES_FOLLOWED)
    columns = {name: np.asarray(column, np.float64) for name, column in _results(series, games)}
    columns[FOLLOWED] = np.ones(len(uses))
    columns[INVENTORIED] = np.ones(len(kept))
    for rows, absent in (uses, 0), (kept, 0), (dealt, np.nan):
        for name in set().union(*rows):
            columns[name] = np.array([each.get(name, absent) for each in rows], np.float64)
    return columns


def _results(series: Series, games: Games) -> Iterator[tuple[str, Column | Sequence[bool]]]:
    won, lineup = games.verdicts > 0, series.lineup
    scores = np.full(won.shape, np.nan) if games.scores is None else games.scores
    yield LENGTH, games.lengths
    for name, outcome in (("draws", DRAW), ("losses", LOSS), ("cut-off", CUT_OFF), ("stuck", STUCK)):
        yield table(name), games.outcomes == outcome
    yield STAKED, (games.returns != games.verdicts).any(axis=1)
    for seat in range(series.game.players):
        yield table("wins", seat), won[:, seat]
        yield table("score", seat), scores[:, seat]
        yield table("infinite", seat), np.abs(scores[:, seat]) > LARGEST_SCORE
        yield table("return", seat), games.returns[:, seat]
    if len(lineup.kinds) > 1:
        seated = np.array([lineup.in_game(games.first + row) for row in range(len(won))], object)
        for kind in lineup.kinds:
            yield table("bot", str(kind)), (won & (seated == str(kind))).any(axis=1)


def _dealt_in(game: LoadedGame, match: Match) -> Iterator[tuple[str, float]]:
    """Yield how the holders of each dealt thing fared, and how one of a few fared against each other one."""
    deals, finish = Deals.of(game), match.finish
    for family, hands in deals.in_game(build_of(game), match).items():
        holders = holders_of(hands)
        for name, seats in holders.items():
            yield table("dealt", name), (won := fmean(finish.verdicts[seat] > 0 for seat in seats))
            if finish.stakes:
                yield table("dealt stake", name), fmean(finish.stakes[seat] for seat in seats)
            if deals.families[family].is_single and not deals.families[family].is_secret:
                yield from (
                    (table("match-up", f"{name}{AGAINST}{other}"), won) for other in holders if name < other
                )


def _kept_in(game: LoadedGame, match: Match) -> Counter[str]:
    """Count what all the seats end a game with."""
    build, kept = build_of(game), Counter[str]()
    for held in things_held(build.schema, rules_at_the_end(build, match.seed, match.events)):
        kept[table("kept", held.name)] += held.copies * held.is_collected
    return +kept


def _uses_in(match: Match, subjects: Subjects) -> Counter[str]:
    """Count a game's moves and cards by notation, since versions may number their actions differently."""
    uses = Counter[str]()
    for number, times in Counter(number for _, number in match.events).items():
        meaning = subjects.meaning(number)
        cards = {name for kind, name in meaning.subjects if json.loads(kind)[0] == "cards"}
        uses[table("move", meaning.move)] += times
        for card in cards:
            uses[table("card", f"{meaning.move} {card}")] += times
    return uses
