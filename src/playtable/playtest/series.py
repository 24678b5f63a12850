"""The numbered games of a run. Game `n` is the same whoever plays it, and in whatever batch."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from typing import Final

import numpy as np

from playtable.bots import make_bot
from playtable.engine import LoadedGame
from playtable.engine.machines import Finish
from playtable.playtest.lineup import Lineup
from playtable.playtest.tally import Games, Tally
from playtable.rules.chance import derive_seed

_PROBED_FOR_SCORES: Final = 100


@dataclass(frozen=True)
class Series:
    """All that a worker needs. Game `n` has the seed `derive_seed(seed, n)`, and its bots' come from that."""

    game: LoadedGame
    lineup: Lineup
    seed: int
    batched: bool
    """Whether whole ranges can be played in native code."""

    @classmethod
    def of(cls, game: LoadedGame, lineup: Lineup, seed: int, games: int) -> Series:
        batched = lineup.kinds == ("random",) and game.engine == "compiled"
        if batched:
            # A native batch does not report scores, so a game that keeps them goes one playout at a time.
            probed = range(min(games, _PROBED_FOR_SCORES))
            batched = all(_play_out(game, seed, number)[1].scores is None for number in probed)
        return cls(game, lineup, seed, batched)

    def play(self, first: int, count: int, cancelled: Callable[[], bool]) -> Tally:
        """Play a range of games, or raise CancelledError soon after `cancelled` is true."""
        if self.batched:
            batch, outcomes = self.game._playouts(count, self.seed, first)
            return Tally.of(Games(first, batch.lengths, outcomes, batch.returns, None), self.lineup)
        numbers = range(first, first + count)
        if self.lineup.kinds == ("random",):
            played = [_play_out(self.game, self.seed, number) for number in numbers]
        else:
            played = [self._match(number, cancelled) for number in numbers]
        return Tally.of(self._gathered(first, played), self.lineup)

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


def _play_out(game: LoadedGame, seed: int, number: int) -> tuple[int, Finish]:
    """The length and finish of the game that `game.playouts` has at this place."""
    machine = game._runtime.machine()
    simulator = machine.enter(None)
    own_seed = derive_seed(seed, number)
    try:
        simulator.prepare(own_seed)
        simulator.play_out(derive_seed(own_seed, 0), False)
    except Exception:
        game._playouts(1, seed, number)  # Fails alike, but as a RulesFault with its record.
        raise
    return simulator.length(), machine._finish()
