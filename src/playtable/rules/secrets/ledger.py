"""A game's account of its secrets: which there are, and who was shown what during the present move."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Final

from playtable.compiler.primitives import wrapping_add, wrapping_multiply
from playtable.rules.chance import Generator, derive_seed
from playtable.rules.decisions import Decisions
from playtable.rules.secrets.knowledge import Token, locate

_FIELD: Final = 20
_FIELD_MASK: Final = (1 << _FIELD) - 1


@dataclass(frozen=True)
class Sighting:
    """A token was shown to have this kind, after so many shuffles of the present move."""

    serial: int
    epoch: int
    kind: int

    @property
    def word(self) -> int:
        return (self.epoch << _FIELD | self.serial) << _FIELD | self.kind

    @staticmethod
    def of(word: int) -> Sighting:
        return Sighting(word >> _FIELD & _FIELD_MASK, word >> 2 * _FIELD, word & _FIELD_MASK)


class Keeper(ABC):
    """Something that has tokens: a pack, or a secret value."""

    @abstractmethod
    def _redraw(self, seat: int, dice: Generator) -> None:
        """Replace whatever the seat has not seen by a guess."""


def folded_in(digest: int, number: int) -> int:
    return wrapping_add(wrapping_multiply(digest, 0x100000001B3), wrapping_add(number, 1))


class Ledger:
    def __init__(self, decisions: Decisions) -> None:
        self.decisions = decisions
        self.keepers: list[Keeper] = []
        self.token_count = 0
        self.disclosures = 0
        """How often somebody has learned something. A step that adds to it cannot be taken back."""
        self.epoch = 0
        self.sightings: list[Sighting] = []
        self.witnesses: list[int] = []
        """For each sighting, the seats to which it was news."""
        self.hints = 0
        """A digest of what has been ruled out during the present move."""
        self.pins: list[Sighting] = []
        """While a move runs again for a sample, the sightings that must come out the same."""

    def next_serial(self) -> int:
        self.token_count += 1
        return self.token_count

    @property
    def is_tracking(self) -> bool:
        """Nobody samples or looks at a playout, so there only who has seen what is kept up."""
        return not self.decisions.is_playing_out

    def begin_move(self) -> None:
        self.epoch = 0
        self.hints = 0
        self.sightings.clear()
        self.witnesses.clear()
        self.pins.clear()

    def show(self, token: Token, seats: int) -> None:
        news = seats & ~token.seen
        token.seen |= seats
        if news and self.is_tracking:
            self.disclosures += 1
            self.sightings.append(Sighting(token.serial, self.epoch, token.kind))
            self.witnesses.append(news)
            locate(token, news)

    def note_hint(self, about: int) -> None:
        self.disclosures += 1
        self.hints = folded_in(self.hints, about)

    def seen_by(self, seat: int) -> list[Sighting]:
        return [each for index, each in enumerate(self.sightings) if self.witnesses[index] >> seat & 1]

    def pinned_kind(self, token: Token) -> int:
        """The kind that a token is next shown to have, or -1."""
        for pin in self.pins:
            if pin.serial == token.serial and pin.epoch >= self.epoch:
                return pin.kind
        return -1

    def redraw(self, seat: int, dice: Generator) -> None:
        for keeper in self.keepers:
            keeper._redraw(seat, dice)

    def stir(self) -> Generator | None:
        """Note that chance has hidden something. If a sample is being made, give the dice to guess it by."""
        self.epoch += 1
        decisions = self.decisions
        return Generator(derive_seed(decisions.guess_seed, self.epoch)) if decisions.is_guessing else None
