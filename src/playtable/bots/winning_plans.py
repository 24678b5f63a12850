"""Looking for a seat's shortest win by its own actions alone. The compiler takes this whole."""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import Buffer, refuel
from playtable.engine.running.simulator import Simulator

LONGEST_PLAN: Final = 8


class WinFinder:
    """Searches samples of the simulator's position, by iterative deepening."""

    game: Simulator

    def __init__(self, game: Simulator) -> None:
        self.game = game
        self.seat = 0
        self.steps_left = 0
        self.plan_count = 0.0
        """How many plans there are like the last one found, to judge by the choices along it."""
        self.goes_on = False
        self.winners: list[int] = []
        """The actions that have won at once in earlier samples, which are tried first."""

    def begin(self, seat: int, steps: int) -> None:
        """Take the live position, and allow so many actions to be tried in all."""
        self.seat, self.steps_left = seat, steps
        self.winners.clear()
        self.game.save(0)

    def find(self, seed: int, longest: int, plan: Buffer) -> int:
        """Write the actions that win in a sample, and return their count, or 0, or -1 if out of steps."""
        self.game.restore(0)
        self.game.resample(self.seat, seed)
        self.game.save(1)
        for number in self.winners:
            if self._wins(number):
                plan[0] = number
                return 1
        for length in range(1, longest + 1):
            self.goes_on = False
            if self._extend(1, length, plan):
                if length == 1:
                    self.winners.append(plan[0])
                return length
            if self.steps_left <= 0:
                return -1
            if not self.goes_on:
                break
        return 0

    def plans_alike(self) -> float:
        return self.plan_count

    def _wins(self, number: int) -> bool:
        game = self.game
        game.restore(1)
        self.steps_left -= 1
        for index in range(game.list_bot_actions(self.seat)):
            if game.action(index) == number:
                game.apply(self.seat, number)
                return game.verdict(self.seat) > 0
        return False

    def _extend(self, level: int, length: int, plan: Buffer) -> bool:
        game, seat = self.game, self.seat
        game.restore(level)
        count, chance = game.list_bot_actions(seat), game.chance_hash()
        for index in range(count):
            if self.steps_left <= 0:
                return False
            self.steps_left -= 1
            refuel()
            game.restore(level)
            game.list_bot_actions(seat)
            plan[level - 1] = game.action(index)
            game.apply(seat, plan[level - 1])
            if game.chance_hash() != chance:
                continue
            if game.verdict(seat) > 0:
                self.plan_count = float(count)
                return True
            if game.seat() == seat and level == length:
                self.goes_on = True
            elif game.seat() == seat:
                game.save(level + 1)
                if self._extend(level + 1, length, plan):
                    self.plan_count *= count
                    return True
        return False


ENTRIES: Final = ("begin", "find", "plans_alike")
