"""Which games of a run get the costlier measurements. It goes by their numbers, and never by a clock."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Final

_LADDER_EVERY: Final = 6


@dataclass(frozen=True)
class MeasurementPlan:
    """Which games of a run get each measurement. Checkpoints store its fields by name."""

    measured_games: int
    """Later games count only toward the wins, the mean length and the mean scores."""
    dense_games: int
    """Each of the first games is replayed and has a ladder game, so that a short run has enough of both."""
    replay_every: int
    """After those, one game in this many is replayed for its ending, counters and leads."""
    replayed_games: int
    """No later game is replayed."""
    forecast_games: int
    """No later game is played out to find who leads."""
    rungs: tuple[str, ...]
    """The bots of the ladder, the weakest first. The last plays against each of the others."""
    ladder_games: int
    """The most that are played."""
    together: bool
    """Whether all seats win or lose as one. Then a ladder game has one rung in every seat."""
    is_own_top_rung: bool
    """Whether they do, and the run's own games are those of the last rung."""

    def as_stored(self, stored: Any) -> MeasurementPlan:
        """Return the plan that a checkpoint's run was begun with, or else this one.

        A plan depends on the engine and the version of Playtable, and a run must keep to one throughout.
        """
        match stored:
            case [{"rungs": list(rungs), **rest}] if tuple(rungs) == self.rungs:
                fields = vars(self).keys() - {"rungs"}
                if rest.keys() == fields and all(isinstance(value, int) for value in rest.values()):
                    return replace(self, **{name: stored[0][name] for name in fields})
        return self

    def replays(self, number: int, seats: int) -> bool:
        # Whole rounds of rotation are taken, so that the sample has each bot in each seat.
        is_picked = number < self.dense_games or number // seats % self.replay_every == 0
        return is_picked and number < self.replayed_games

    def ladder_game(self, number: int) -> int | None:
        """The number of the ladder game that goes with a game of the run, if one does."""
        later, rest = divmod(number - self.dense_games, _LADDER_EVERY)
        found = number if later < 0 else self.dense_games + later if rest == 0 else None
        return found if found is not None and found < self.ladder_games else None

    def ladder_games_in(self, games: int) -> int:
        later = max(0, games - self.dense_games)
        return min(self.ladder_games, games - later - (-later // _LADDER_EVERY))
