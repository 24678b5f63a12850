"""What a seat knows of hidden things, as numbers for an observation. All of it runs in both engines."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, TypeVar

from playtable.compiler.primitives import Bits
from playtable.rules.secrets.packs import Pack
from playtable.rules.secrets.piles import Hand, Place
from playtable.rules.secrets.values import Secret

T = TypeVar("T")

UNSEEN: Final = -1


def runs_in(place: Place[T], seat: int) -> Iterator[tuple[int, int, int]]:
    """Yield each run of like cards that a seat has seen in a pile: its kind, its start and its end."""
    tokens, start = place._tokens, 0
    while start < len(tokens):
        first, end = tokens[start], start + 1
        if first.is_seen_by(seat):
            while end < len(tokens) and tokens[end].kind == first.kind and tokens[end].is_seen_by(seat):
                end += 1
            yield first.kind, start, end
        start = end


def known_in(hand: Hand[T], seat: int) -> list[int]:
    """Return the kinds of the cards that a seat knows to be in a hand, in no order."""
    return hand._known_kinds(seat)


def possible_in(hand: Hand[T], seat: int) -> Bits:
    """Return the kinds that have not been publicly ruled out for the cards that the seat has not seen."""
    possible: Bits = 0
    for token in hand._tokens:
        if not token.is_seen_by(seat):
            possible |= token.allowed
    return possible & hand.pack._every_kind


def expected_in(place: Place[T], seat: int) -> Iterator[tuple[int, float]]:
    """Yield kinds, each with how many the seat can expect among the cards here that it has not seen.

    Everybody knows what a pool holds. So where all of a pool's unseen cards lie here, as in a deck-builder's
    own deck, the counts are exact. Otherwise this place has its share of them.
    """
    pack = place.pack
    pools: list[int] = []
    for token in place._tokens:
        if not token.is_seen_by(seat) and token.pool not in pools:
            pools.append(token.pool)
    if pools and pack._ledger.is_tracking:
        for pool in pools:
            counts, total, here = [0] * pack._kind_count, 0, 0
            for tokens in pack._covered:
                for token in tokens:
                    if token.pool == pool and not token.is_seen_by(seat):
                        counts[token.kind] += 1
                        total += 1
                        here += tokens is place._tokens
            for kind, count in enumerate(counts):
                if count:
                    yield kind, count * here / total


def loose_in(pack: Pack[T], seat: int) -> Iterator[int]:
    """Yield the kind of each card that a seat has seen and that lies in no pile."""
    for token in pack._box:
        if token.is_seen_by(seat):
            yield token.kind


def known_value(secret: Secret[T], seat: int) -> int:
    """Return the place of a secret's value among its `values`, or `UNSEEN`."""
    return secret._token.kind if secret.is_known(seat) else UNSEEN
