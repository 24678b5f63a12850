"""The seeded generator inside every state. Its arithmetic is part of the record format."""

from __future__ import annotations

from typing import TypeVar

from playtable.compiler.primitives import (
    multiply_high,
    shift_right_unsigned,
    wrap,
    wrapping_add,
    wrapping_multiply,
)
from playtable.errors import UsageError
from playtable.rules.flow.chacha import ChaCha20

T = TypeVar("T")

# The constants of SplitMix64 (Steele, Lea and Flood, 2014).
_STEP = wrap(0x9E3779B97F4A7C15)
_FIRST_MIX = wrap(0xBF58476D1CE4E5B9)
_SECOND_MIX = wrap(0x94D049BB133111EB)

SCRIPTED_NUMBER = -1
"""In a script, this comes before a number; a shuffle is its length and then its order."""


def _mix(word: int) -> int:
    word = wrapping_multiply(word ^ shift_right_unsigned(word, 30), _FIRST_MIX)
    word = wrapping_multiply(word ^ shift_right_unsigned(word, 27), _SECOND_MIX)
    return word ^ shift_right_unsigned(word, 31)


def derive_seed(seed: int, index: int) -> int:
    """Return the seed of the `index`th stream that comes from `seed`. Both are 64-bit words."""
    return _mix(wrapping_add(_mix(seed), wrapping_multiply(wrapping_add(index, 1), _STEP)))


class Generator:
    """A SplitMix64 random generator, for playouts, bots and sampling."""

    def __init__(self, seed: int) -> None:
        self.state = seed

    def word(self) -> int:
        """Draw 64 bits, as a signed integer."""
        self.state = wrapping_add(self.state, _STEP)
        return _mix(self.state)

    def below(self, count: int) -> int:
        """Draw a number from 0 to `count - 1`."""
        return multiply_high(self.word(), count)

    def fraction(self) -> float:
        """Draw a number from 0 up to, but never, 1."""
        return shift_right_unsigned(self.word(), 11) / 9007199254740992.0


class Chance:
    """A game's source of chance: scripted outcomes first, then those of SplitMix64 or of ChaCha20."""

    def __init__(self) -> None:
        self.state = 0
        """SplitMix64's state."""
        self.cipher: ChaCha20 | None = None
        """Takes the place of SplitMix64 in a game that was started from a secret seed."""
        self.script: list[int] = []
        self.chance_hash = 0
        """A running digest of every outcome, by which a replay notices a change in the rules."""

    def reseed(self, seed: int) -> None:
        """Go on from this seed with SplitMix64, and forget any script or key."""
        self.state = seed
        self.cipher = None
        self.script.clear()

    def below(self, count: int) -> int:
        """Draw a number from 0 to `count - 1`."""
        if self.cipher is not None:
            return multiply_high(self.cipher.word(), count)
        self.state = wrapping_add(self.state, _STEP)
        return multiply_high(_mix(self.state), count)

    def number(self, low: int, high: int) -> int:
        """Draw a number from `low` to `high`, both included."""
        outcome = self._scripted_number(low, high) if self.script else low + self.below(high - low + 1)
        self._note(outcome)
        return outcome

    def shuffle(self, items: list[T]) -> None:
        """Shuffle a list in place, by Fisher-Yates from the last place down."""
        if len(items) < 2:
            return
        if self.script:
            self._scripted_shuffle(items)
            return
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            self._note(other)
            items[last], items[other] = items[other], items[last]

    def _note(self, outcome: int) -> None:
        self.chance_hash = wrapping_add(wrapping_multiply(wrapping_add(self.chance_hash, 1), _STEP), outcome)

    def _scripted_number(self, low: int, high: int) -> int:
        if self.script[0] != SCRIPTED_NUMBER or not low <= self.script[1] <= high:
            raise UsageError(f"The next outcome in `chance` must be a number from {low} to {high}.")
        outcome = self.script[1]
        del self.script[:2]
        return outcome

    def _scripted_shuffle(self, items: list[T]) -> None:
        count = len(items)
        if self.script[0] != count:
            raise UsageError(f"The next outcome in `chance` must be an order of 0 to {count - 1}.")
        before = items.copy()
        for place in range(count):
            self._note(self.script[place + 1])
            items[place] = before[self.script[place + 1]]
        del self.script[: count + 1]
