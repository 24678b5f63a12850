"""The numbered games of a run. Game `n` is the same whoever plays it, and in whatever batch."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass

import numpy as np

from playtable.engine import LoadedGame
from playtable.engine.internals import numbered_playouts
from playtable.engine.running.backends import Finish
from playtable.playtest.measuring.schedule import MeasurementPlan
from playtable.playtest.running.lineup import Lineup
from playtable.playtest.running.matches import Match, play_match, playout_match
from playtable.playtest.statistics.tally import Games, Tally
from playtable.rules.flow.chance import derive_seed


@dataclass(frozen=True)
class Series:
    """The games of a run: rules, bots and a seed.

    All that a worker needs. Game `n` has the seed `derive_seed(seed, n)`, and its bots' come from that.
    """

    game: LoadedGame
    lineup: Lineup
    seed: int
    plan: MeasurementPlan | None = None
    """What to measure for a balance report."""

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> Tally:
        """Play a range of games, or raise CancelledError soon after `cancelled` is true."""
        if self.plan is None:
            return Tally.of(self.games(first, count, cancelled), self.lineup)
        from playtable.playtest.measuring.measurer import Measurer

        measurer = Measurer(self.game, self.plan, cancelled)
        games = self.games(first, count, cancelled, measurer.measure, self.plan.measured_games)
        return dataclasses.replace(Tally.of(games, self.lineup), measures=measurer.finish())

    def games(
        self,
        first: int,
        count: int,
        cancelled: Callable[[], bool],
        follow: Callable[[int, Match], object] = lambda number, match: None,
        random_followed: int = 0,
    ) -> Games:
        """The same games as `play`, a row each.

        `follow` is given each game's number and course. Following a random game takes far longer than
        playing it, so of those it is given only the run's first `random_followed`.
        """

        def followed(number: int) -> Match:
            if cancelled():
                raise CancelledError
            seed = derive_seed(self.seed, number)
            if self.lineup.is_random:
                match = playout_match(self.game, seed)
            else:
                match = play_match(self.game, seed, self.lineup.in_game(number), cancelled)
            follow(number, match)
            return match

        if not self.lineup.is_random:
            matches = map(followed, range(first, first + count))
            return games_of(first, [(len(match.events), match.finish) for match in matches])
        batch, endings = numbered_playouts(self.game, count, self.seed, first)
        for number in range(first, min(first + count, random_followed)):
            followed(number)
        return Games(first, batch.lengths, endings.outcomes, endings.verdicts, batch.returns, endings.scores)


def games_of(first: int, played: Sequence[tuple[int, Finish]]) -> Games:
    """Return consecutive games as arrays, from the length and the ending of each."""
    finishes = [finish for _, finish in played]
    return Games(
        first,
        np.array([length for length, _ in played], np.int64),
        np.array([finish.outcome for finish in finishes], np.int64),
        np.array([finish.verdicts for finish in finishes], np.int64),
        np.array([finish.returns for finish in finishes], np.float64),
        np.array([finish.scores or [math.nan] * len(finish.verdicts) for finish in finishes], np.float64),
    )


def random_games(game: LoadedGame, count: int, seed: int) -> Games:
    """Play the first games of a random run."""
    return Series(game, Lineup(("random",) * game.players, False), seed).games(0, count, bool)
