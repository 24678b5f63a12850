"""Where a game's decisions come from: a journal of given answers, or a playout's own dice.

A question in mid-move cannot be paused. The rules unwind with `Waiting` instead, and once the answer
is in the journal the move runs again from its checkpoint.
"""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import is_compiled
from playtable.errors import RulesError
from playtable.rules.chance import Chance, Generator
from playtable.rules.ending import CUT_OFF, Ending, GameOver
from playtable.rules.log import LogEntry

RESEED: Final = -1
"""Events are pairs, a seat and an action's number. This in place of the seat makes it a new seed."""

_SHORT_LIST: Final = 24


class Waiting(BaseException):
    """Unwinds the rules when the journal has no answer to a question."""


def tidy(numbers: list[int]) -> None:
    """Sort a list of action numbers and drop its repeats."""
    for index in range(1, len(numbers)):
        if numbers[index] <= numbers[index - 1]:
            break
    else:
        return
    if len(numbers) > _SHORT_LIST:
        numbers.sort()
    else:
        for index in range(1, len(numbers)):
            number = numbers[index]
            while index > 0 and numbers[index - 1] > number:
                numbers[index] = numbers[index - 1]
                index -= 1
            numbers[index] = number
    kept = 1
    for index in range(1, len(numbers)):
        if numbers[index] != numbers[kept - 1]:
            numbers[kept] = numbers[index]
            kept += 1
    del numbers[kept:]


class Decisions:
    """The decision that is due, and the count and source of all decisions."""

    def __init__(self, chance: Chance, ending: Ending, limit: int) -> None:
        self.chance = chance
        self.ending = ending
        self.limit = limit
        self.count = 0
        self.seat = 0
        self.offered: list[int] = []
        self.asking = False
        self.prompt = ""
        self.journal: list[int] = []
        """The events since the checkpoint."""
        self.cursor = 0
        self.autoplay = False
        self.guided = False
        """Whether a playout follows the game's weights."""
        self.dice = Generator(0)
        self.tracing = False
        self.trail: list[int] = []
        """While tracing, every event: what a record needs in order to reproduce a fault."""
        self.log: LogEntry | None = None

    def check_limit(self) -> None:
        if self.count >= self.limit:
            self.ending.outcome = CUT_OFF
            raise GameOver

    def made(self, seat: int, number: int) -> None:
        self.count += 1
        if self.tracing:
            self.trace(seat, number)
        if not is_compiled():
            self.log = LogEntry(self.log, self.count, seat, number)

    def trace(self, seat: int, number: int) -> None:
        self.trail.append(seat)
        self.trail.append(number)

    def reseed(self, seed: int) -> None:
        self.chance.reseed(seed)
        if self.tracing:
            self.trace(RESEED, seed)

    def answer(self, seat: int) -> int:
        """The number, from `offered`, that `seat` answers. It is -1 if a playout is to pick."""
        self.check_limit()
        while self.cursor < len(self.journal):
            who, number = self.journal[self.cursor], self.journal[self.cursor + 1]
            self.cursor += 2
            if who == RESEED:
                self.reseed(number)
            elif who == seat and number in self.offered:
                return number
            else:
                raise RulesError(
                    "This move asked a different question when it was run again. Rules may depend only "
                    "on the game's attributes: use `self.roll` for luck, and change no globals."
                )
        if self.autoplay:
            return -1
        self.seat = seat
        self.asking = True
        raise Waiting
