"""Tracing what a seat has learned during a move back to where the cards lay before they were mixed.

A waiting move is sampled by running it again on a guess. Constraints make that guess one from which the seat
will be shown the same cards again. They come from the seat's knowledge and the generator alone.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from playtable.compiler.primitives import Bits, has_bit
from playtable.rules.flow.chance import Generator

_FIELD: Final = 20
_FIELD_MASK: Final = (1 << _FIELD) - 1


@dataclass(frozen=True)
class Fact:
    """These seats learned that a token has this kind, or with `is_denial` that it has not."""

    serial: int
    kind: int
    is_denial: bool
    seats: int


@dataclass(frozen=True)
class Source:
    """A token as it went into a mixing."""

    serial: int
    kind: int
    seen: int
    allowed: Bits


@dataclass(eq=False)
class Mixing:
    """After this many facts of the move, the kinds changed places among some tokens."""

    facts_before: int
    sources: list[Source]
    epoch: int
    """How many times chance had then hidden something, this time included. It is 0 if chance had no part."""
    is_fresh: bool = False
    """The token got a new value, so nothing is traced further back."""


@dataclass(frozen=True)
class DealConstraint:
    """A fact that the guess made at this epoch must keep."""

    serial: int
    epoch: int
    kind: int
    is_denial: bool

    @property
    def word(self) -> int:
        return ((self.epoch << _FIELD | self.serial) << _FIELD | self.kind) << 1 | int(self.is_denial)

    @staticmethod
    def of(word: int) -> DealConstraint:
        fields = word >> 1
        return DealConstraint(
            fields >> _FIELD & _FIELD_MASK, fields >> 2 * _FIELD, fields & _FIELD_MASK, word & 1 == 1
        )


def constraints_for(
    facts: list[Fact], mixings: list[Mixing], seat: int, rng: Generator
) -> list[DealConstraint]:
    constraints: list[DealConstraint] = []
    traced: list[Fact] = []
    end = len(facts)
    for mixing in reversed(mixings):
        traced += _known_to(facts[mixing.facts_before : end], seat)
        end = mixing.facts_before
        serials = [source.serial for source in mixing.sources]
        inside = [fact for fact in traced if fact.serial in serials]
        traced = [fact for fact in traced if fact.serial not in serials]
        if mixing.epoch > 0:
            constraints += [
                DealConstraint(fact.serial, mixing.epoch, fact.kind, fact.is_denial) for fact in inside
            ]
        if not mixing.is_fresh:
            traced += _traced_through(inside, mixing.sources.copy(), seat, rng)
    traced += _known_to(facts[:end], seat)
    return constraints + [DealConstraint(fact.serial, 0, fact.kind, fact.is_denial) for fact in traced]


def _known_to(facts: list[Fact], seat: int) -> list[Fact]:
    return [fact for fact in facts if fact.seats >> seat & 1]


def _traced_through(facts: list[Fact], sources: list[Source], seat: int, rng: Generator) -> list[Fact]:
    """The same facts, each about a token that its card could have come from."""
    traced: list[Fact] = []
    while facts:
        first = next((fact for fact in facts if not fact.is_denial), facts[0])
        own = [fact for fact in facts if fact.serial == first.serial]
        facts = [fact for fact in facts if fact.serial != first.serial]
        source = sources.pop(_likely_source(first, sources, seat, rng))
        if not source.seen >> seat & 1:
            traced += [Fact(source.serial, fact.kind, fact.is_denial, fact.seats) for fact in own]
    return traced


def _likely_source(fact: Fact, sources: list[Source], seat: int, rng: Generator) -> int:
    fitting: list[int] = []
    for index, source in enumerate(sources):
        if source.seen >> seat & 1:
            if source.kind == fact.kind and not fact.is_denial:
                return index
        elif not fact.is_denial and has_bit(source.allowed, fact.kind):
            fitting.append(index)
    return fitting[rng.below(len(fitting))] if fitting else rng.below(len(sources))
