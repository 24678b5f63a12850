"""Matches between two bots on the same deals, by which a report's players are picked."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Final

from playtable.engine import LoadedGame
from playtable.engine.running.backends import Finish
from playtable.playtest.measuring.measurer import edges_of, shared_payoff
from playtable.playtest.measuring.rows import moments_of, observation
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.matches import play_match
from playtable.playtest.statistics.estimates import Moments
from playtable.playtest.statistics.measures import Measures
from playtable.rules.flow.chance import derive_seed

_SHUT_OUT: Final = 0.3


@dataclass(frozen=True)
class DuelTally:
    """The totals of a duel's deals."""

    measures: Measures

    @property
    def games(self) -> int:
        return self.figure("wins").count

    def figure(self, name: str) -> Moments:
        """Return the challenger's lead in `wins` or `payoff`, its `own wins` or the `rival's wins`."""
        return moments_of(self.measures.rows("duel").get(name))

    def rival_wins_under(self, part: float) -> bool:
        """Return whether the rival won less than this part of what the challenger did."""
        return self.figure("rival's wins").total < part * self.figure("own wins").total

    @property
    def shuts_a_seat_out(self) -> bool:
        """Whether some seat hardly ever won, whoever sat there."""
        wins = self.measures.rows("seats")["wins"]
        return min(wins) <= _SHUT_OUT * sum(wins) / len(wins)

    def __add__(self, other: DuelTally) -> DuelTally:
        return DuelTally(self.measures + other.measures)


@dataclass(frozen=True)
class Duel:
    """A job whose numbered games are deals, each of which the challenger plays from every seat.

    The lineup's first bot is the challenger, and its second takes the other seats. Where all seats share one
    fate, each of the two plays a deal once, in every seat.
    """

    game: LoadedGame
    lineup: Lineup
    seed: int
    together: bool

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> DuelTally:
        measures = Measures()
        for number in range(first, first + count):
            own, theirs, payoff = self._deal(derive_seed(self.seed, number), measures, cancelled)
            figures = {"own wins": own, "rival's wins": theirs, "wins": own - theirs, "payoff": payoff}
            for name, value in figures.items():
                if value is not None:
                    measures.add("duel", name, observation(value))
        return DuelTally(measures)

    def _deal(
        self, seed: int, measures: Measures, cancelled: Callable[[], bool]
    ) -> tuple[float, float, float | None]:
        (challenger, rival), seats = self.lineup.specs, range(self.game.players)

        def finish_with(taken: set[int]) -> Finish:
            specs = [challenger if seat in taken else rival for seat in seats]
            finish = play_match(self.game, seed, specs, cancelled).finish
            measures.add("seats", "wins", (verdict > 0 for verdict in finish.verdicts))
            return finish

        if self.together:
            own, theirs = finish_with(set(seats)), finish_with(set())
            ours, others = shared_payoff(own), shared_payoff(theirs)
            lead = None if ours is None or others is None else ours - others
            return own.verdicts[0] > 0, theirs.verdicts[0] > 0, lead
        finishes = [(seat, finish_with({seat})) for seat in seats]
        wins = fmean(each.verdicts[seat] > 0 for seat, each in finishes)
        rest = fmean(each.verdicts[other] > 0 for seat, each in finishes for other in seats if other != seat)
        has_stakes = any(each.stakes for _, each in finishes)
        return wins, rest, fmean(edges_of(each)[1][seat] for seat, each in finishes) if has_stakes else None
