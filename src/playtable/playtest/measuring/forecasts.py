"""Telling who leads a game that keeps no running score, by playing it out. The compiler takes `Forecast`."""

from __future__ import annotations

import functools
import threading
from typing import Any, Final

from playtable import compiler
from playtable.compiler.primitives import refuel
from playtable.engine.running.backends import Runner
from playtable.engine.running.simulator import Simulator
from playtable.rules.flow.chance import Generator

PLAYOUTS: Final = 48
_CLEAR: Final = 2.5
"""A lead counts once it is this many standard errors, so that the playouts' own luck seldom changes it."""

_compiling = threading.Lock()


class Forecast:
    game: Simulator

    def __init__(self, game: Simulator) -> None:
        self.game = game
        self.rng = Generator(0)
        self.values: list[float] = []
        """For each playout, each seat's."""
        self.seats = 0

    def leaders(self, seed: int) -> int:
        """The seats that are clearly ahead, as bits. Partners lead together."""
        self._play_out(seed)
        best = 0
        for seat in range(1, self.seats):
            if self._gap(seat, best, 1) > 0:
                best = seat
        leaders, is_anyone_behind = 0, False
        for seat in range(self.seats):
            gap, squares = self._gap(best, seat, 1), self._gap(best, seat, 2)
            if squares == 0:
                leaders |= 1 << seat
            elif gap * gap < _CLEAR * _CLEAR * squares:
                return 0
            else:
                is_anyone_behind = True
        return leaders if is_anyone_behind else 0

    def _play_out(self, seed: int) -> None:
        game = self.game
        self.seats = game.seat_count()
        self.rng.state = seed
        self.values.clear()
        game.save(0)
        for playout in range(PLAYOUTS):
            refuel()
            game.restore(0)
            seat, seed = playout % self.seats, self.rng.word()
            # Where dealing afresh could make an impossible position, the true one is played out.
            if game.is_inferring(seat, True):
                game.reseed(seat, seed)
            else:
                game.redeal(seat, seed)
            game.play_out(self.rng.word(), True)
            for seat in range(self.seats):
                self.values.append(game.value_to(seat))

    def _gap(self, seat: int, other: int, power: int) -> float:
        total = 0.0
        for first in range(0, len(self.values), self.seats):
            gap = self.values[first + seat] - self.values[first + other]
            total += gap if power == 1 else gap * gap
        return total


@functools.cache
def _program() -> Any:
    unlinked: Any = None
    return compiler.compile_program(Forecast(unlinked), ("leaders",), linked=Simulator)


def leaders_on(runner: Runner, seed: int) -> int:
    """Who leads in the machine's position, which is lost."""
    if Forecast not in runner.companions:
        if runner.runtime.is_compiled:
            with _compiling:
                runner.companions[Forecast] = _program().instantiate(link=runner.simulator)
        else:
            runner.companions[Forecast] = Forecast(runner.simulator)
    forecast: Forecast = runner.companions[Forecast]
    return forecast.leaders(seed)
