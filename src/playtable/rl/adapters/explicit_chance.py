"""A game's luck, which can be handed over to the caller draw by draw."""

from __future__ import annotations

from typing import TypeVar

from playtable.compiler.primitives import is_compiled
from playtable.engine.records.history import Outcomes
from playtable.rules.flow.chance import Chance
from playtable.rules.flow.plan import UNLIMITED

T = TypeVar("T")


class ExplicitChance(Chance):
    """Chance that is ordinary for `open_after` draws, and then takes its outcomes from `decided`.

    A move cannot pause for an outcome. So when none is left, it notes what was wanted and lets the move
    finish on the generator. The caller throws that position away, decides, and runs the move again.
    """

    def __init__(self) -> None:
        super().__init__()
        self.drawn = 0
        self.open_after: int = UNLIMITED
        self.decided: list[int] = []
        self.undecided = 0
        """How many outcomes the first undecided draw had, negated if it was part of a shuffle. Or else 0."""
        self.is_shuffling = False
        self.outcomes: Outcomes = ()
        """Under CPython, every outcome so far, as `LoadedGame.start` takes them."""

    def number(self, low: int, high: int) -> int:
        outcome = super().number(low, high)
        if not is_compiled():
            self.outcomes += (outcome,)
        return outcome

    def below(self, count: int) -> int:
        self.drawn += 1
        if self.drawn > self.open_after and count > 1:
            if self.decided:
                return self.decided.pop(0) % count
            if self.undecided == 0:
                self.undecided = -count if self.is_shuffling else count
        return super().below(count)

    def shuffle(self, items: list[T]) -> None:
        self.is_shuffling = True
        if is_compiled():
            super().shuffle(items)
        elif len(items) > 1:
            order = list(range(len(items)))
            super().shuffle(order)
            items[:] = [items[place] for place in order]
            self.outcomes += (tuple(order),)
        self.is_shuffling = False
