"""The numbered games of a run. Game `n` is the same whoever plays it, and in whatever batch."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass

import numpy as np

from playtable.bots import make_bot
from playtable.engine import LoadedGame
from playtable.engine.machines import Finish
from playtable.playtest.lineup import Lineup
from playtable.playtest.tally import Games, Tally
from playtable.rules.chance import derive_seed


@dataclass(frozen=True)
class Series:
    """All that a worker needs. Game `n` has the seed `derive_seed(seed, n)`, and its bots' come from that."""

    game: LoadedGame
    lineup: Lineup
    seed: int

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> Tally:
        """Play a range of games, or raise CancelledError soon after `cancelled` is true."""
        return Tally.of(self.games(first, count, cancelled), self.lineup)

    def games(self, first: int, count: int, cancelled: Callable[[], bool]) -> Games:
        """The same games as `play`, a row each, and not measured."""
        if self.lineup.kinds == ("random",):
            batch, endings = self.game._playouts(count, self.seed, first)
            return Games(first, batch.lengths, endings.outcomes, batch.returns, endings.scores)
        played = [self._match(number, cancelled) for number in range(first, first + count)]
        return self._gathered(first, played)

    def _match(self, number: int, cancelled: Callable[[], bool]) -> tuple[int, Finish]:
        seed = derive_seed(self.seed, number)
        bots = [
            make_bot(spec, derive_seed(seed, 1 + seat), cancelled)
            for seat, spec in enumerate(self.lineup.in_game(number))
        ]
        state = self.game.start(seed)
        length = 0
        while (seat := state.seat) is not None:
            action = bots[seat].choose(state)
            if cancelled():  # The search may have been cut short, so this game must not count.
                raise CancelledError
            state.apply(action)
            length += 1
        assert state._position.finish is not None
        return length, state._position.finish

    def _gathered(self, first: int, played: Iterable[tuple[int, Finish]]) -> Games:
        lengths, finishes = zip(*played, strict=True)
        unscored = (math.nan,) * self.game.players
        return Games(
            first,
            np.array(lengths, np.int64),
            np.array([finish.outcome for finish in finishes], np.int64),
            np.array([finish.returns for finish in finishes], np.int64),
            np.array([finish.scores or unscored for finish in finishes], np.float64),
        )
