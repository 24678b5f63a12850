"""A game's luck, which can be handed over to the caller draw by draw."""

from __future__ import annotations

from typing import TypeVar

from playtable.compiler.primitives import is_compiled
from playtable.engine.records.history import Outcomes
from playtable.rules.flow.chance import Chance
from playtable.rules.flow.decisions import Decisions
from playtable.rules.flow.plan import UNLIMITED
from playtable.rules.secrets.knowledge import Token
from playtable.rules.secrets.ledger import Dealer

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

    @property
    def is_open(self) -> bool:
        """Whether the next draw is the caller's."""
        return self.open_after != UNLIMITED and self.drawn >= self.open_after

    def card(self, count: int) -> int:
        """Draw one of so many cards of a shuffle that was put off."""
        index = self.below(count)
        self._note(index + 1)
        return index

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


class _OpenShuffle:
    """A shuffle that was put off. Until a place is decided, it holds any of the kinds that are left."""

    def __init__(self, tokens: list[Token], outcome: int) -> None:
        self.tokens = tokens.copy()
        self.open_places = list(range(len(tokens)))
        self.order = list(range(len(tokens)))
        """For each place, where its card lay before the shuffle."""
        self.outcome = outcome
        """Its index in `ExplicitChance.outcomes`."""


class LazyDealer(Dealer):
    """Has the caller decide a card when it is first seen or read. Outcome `i` is the `i`th lowest left."""

    def __init__(self, chance: ExplicitChance, decisions: Decisions) -> None:
        self.chance = chance
        self.decisions = decisions
        self.shuffles: list[_OpenShuffle] = []

    def defers(self, tokens: list[Token], viewers: int) -> bool:
        if not self.chance.is_open:
            return False
        for earlier in self.shuffles.copy():
            inside = [
                earlier.tokens[place] for place in earlier.open_places if earlier.tokens[place] in tokens
            ]
            if len(inside) == len(earlier.open_places):
                self.shuffles.remove(earlier)
            else:
                for token in inside:
                    self.decide(token)
        if viewers != 0 or len(tokens) < 2:
            return False
        self.shuffles.append(_OpenShuffle(tokens, 0 if is_compiled() else len(self.chance.outcomes)))
        self.chance.card(1)  # So that the game knows that chance has had its say.
        if not is_compiled():
            self.chance.outcomes += (tuple(range(len(tokens))),)
        return True

    def decide(self, token: Token) -> None:
        for shuffle in self.shuffles:
            for place in shuffle.open_places:
                if shuffle.tokens[place] is token:
                    self._draw(shuffle, place)
                    return

    def _draw(self, shuffle: _OpenShuffle, place: int) -> None:
        tokens, order = shuffle.tokens, shuffle.order
        left = sorted(shuffle.open_places, key=lambda each: tokens[each].kind)
        other = left[self.chance.card(len(left))]
        shuffle.open_places.remove(place)
        if self.decisions.is_guessing:
            return  # A sample runs the move again on a deal of its own.
        tokens[place].kind, tokens[other].kind = tokens[other].kind, tokens[place].kind
        order[place], order[other] = order[other], order[place]
        if not is_compiled():
            outcomes, at = self.chance.outcomes, shuffle.outcome
            self.chance.outcomes = (*outcomes[:at], tuple(order), *outcomes[at + 1 :])
