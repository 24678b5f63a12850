"""The numbered games of a tournament: who sits where, and whom each result counts for."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import fmean
from typing import Any, Final

from playtable.engine import LoadedGame
from playtable.engine.running.backends import Finish
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.matches import play_match
from playtable.rules.flow.chance import derive_seed

_HALF: Final = Fraction(1, 2)
_MOST_SEATS_IN_ROTATION: Final = 6
"""With more, there are too many ways to share the seats for a tournament to go through them all."""


@dataclass(frozen=True)
class Pairings:
    """A tournament's games. They come in rounds, and all those of a round have one seed."""

    game: LoadedGame
    lineup: Lineup
    """Each entrant once."""
    seed: int
    cooperative: bool

    @functools.cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(itertools.combinations(range(len(self.lineup.specs)), 2))

    @property
    def round_size(self) -> int:
        return len(self.lineup.specs) if self.cooperative else 2 * len(self.pairs)

    def seating(self, number: int) -> tuple[int, ...]:
        """The entrant in each seat. A pair's second game of a round is its first with the two exchanged."""
        round_, place = divmod(number, self.round_size)
        seats = self.game.players
        if self.cooperative:
            return (place,) * seats
        ways = (1 << seats - 1) - 1
        way = round_ if seats <= _MOST_SEATS_IN_ROTATION else derive_seed(self.seed, -1 - round_)
        sides = (way % ways + 1) << 1
        return tuple(self.pairs[place // 2][(sides >> seat & 1) ^ place % 2] for seat in range(seats))

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> Scoresheet:
        """Play a range of games, or raise CancelledError soon after `cancelled` is true."""
        results = []
        for number in range(first, first + count):
            specs = [self.lineup.specs[entrant] for entrant in self.seating(number)]
            seed = derive_seed(self.seed, number // self.round_size)
            results.append(play_match(self.game, seed, specs, cancelled).finish)
        return Scoresheet(results)

    def rounds(self, sheet: Scoresheet) -> Counter[tuple[Fraction, ...]]:
        """How many complete rounds went each way. A way has, for each pair, the first one's mean score."""
        size = self.round_size
        has_stakes = any(finish.stakes for finish in sheet.results)
        widest = max(max(each.returns) - min(each.returns) for each in sheet.results) if has_stakes else 0
        return Counter(
            self._scores(first, sheet.results[first : first + size], widest)
            for first in range(0, sheet.games - size + 1, size)
        )

    def _scores(self, first: int, results: Sequence[Finish], widest: float) -> tuple[Fraction, ...]:
        if self.cooperative:
            sums = [(sum(finish.returns), sum(finish.scores or ())) for finish in results]
            return tuple(_HALF if sums[a] == sums[b] else Fraction(sums[a] > sums[b]) for a, b in self.pairs)
        shares = [
            _share(self.pairs[place // 2][0], self.seating(first + place), finish, widest)
            for place, finish in enumerate(results)
        ]
        return tuple((there + back) / 2 for there, back in zip(shares[::2], shares[1::2], strict=True))


def _share(entrant: int, seating: Sequence[int], finish: Finish, widest: float) -> Fraction:
    """Return an entrant's part of a game's point, which its winning seats split, or else the two bots.

    In a game with stakes, the part grows with its seats' lead, from 0 to 1 at the `widest` of the tournament.
    """
    if widest:
        seated = list(zip(seating, finish.returns, strict=True))
        own, other = (
            fmean(stake for who, stake in seated if (who == entrant) == side) for side in (True, False)
        )
        return _HALF + Fraction((own - other) / widest) / 2
    winners = [who for who, verdict in zip(seating, finish.verdicts, strict=True) if verdict > 0]
    return Fraction(winners.count(entrant), len(winners)) if winners else _HALF


@dataclass(frozen=True)
class Scoresheet:
    """The results of consecutive games."""

    results: list[Finish] = field(default_factory=list)

    @property
    def games(self) -> int:
        return len(self.results)

    def __add__(self, later: Scoresheet) -> Scoresheet:
        return Scoresheet(self.results + later.results)

    def as_json(self) -> dict[str, Any]:
        """Return each different result once, and for each game its place among those."""
        places: dict[Finish, int] = {}
        games = [places.setdefault(finish, len(places)) for finish in self.results]
        return {"results": list(places), "games": games}

    @classmethod
    def from_json(cls, data: Any) -> Scoresheet:
        results = [
            Finish(int(outcome), tuple(verdicts), scores and tuple(scores), stakes and tuple(stakes))
            for outcome, verdicts, scores, stakes in data["results"]
        ]
        return cls([results[place] for place in data["games"]])
