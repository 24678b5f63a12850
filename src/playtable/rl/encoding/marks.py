"""The steps that generated encoders share. They run in both engines, and return `at` as `put` does."""

from __future__ import annotations

import itertools
from typing import Final, TypeVar

from playtable.compiler.primitives import hot, lowest_bit, spread, without_lowest_bit
from playtable.rules.boards import Cells
from playtable.rules.schema.features import Indexes, Values, put
from playtable.rules.secrets import Hand, Pack, counting
from playtable.rules.secrets.packs import MOST_CARDS
from playtable.rules.secrets.piles import Place

T = TypeVar("T")

_HARMONIC: Final = (0.0, *itertools.accumulate(1 / place for place in range(1, MOST_CARDS + 1)))


def looked_up(table: tuple[int, ...], index: int) -> int:
    return table[index] if 0 <= index < len(table) else -1


def below(index: int, size: int) -> int:
    return index if index < size else -1


def turned(turns: tuple[int, ...], seat: int, width: int, kind: int) -> int:
    """Return what a kind of piece becomes when its owner is counted from the observer."""
    return -1 if kind < 0 else turns[seat * width + kind]


def or_other(index: int, other: int) -> int:
    return other if index < 0 else index


def paired(first: int, second: int, width: int) -> int:
    """Return the flat index of a row and a column, or -1 if either is."""
    return -1 if first < 0 or second < 0 else first * width + second


def put_bits(out: Values, indexes: Indexes, at: int, start: int, width: int, number: int) -> int:
    for place in range(width):
        at = put(out, indexes, at, start + place, float(number >> place & 1))
    return at


@hot
def put_eight(out: Values, start: int, cell: int, mine: Cells, theirs: Cells) -> None:
    """Write both seats' dense planes for eight cells, with no branch for the processor to guess."""
    spread(out, start + 2 * cell, mine.bits >> cell, theirs.bits >> cell)


def put_pile(
    out: Values, indexes: Indexes, at: int, pile: Place[T], seat: int, counts: int, order: int, last: int
) -> int:
    """Emit the cards that a seat has seen in a pile. With `order` at -1, only their counts."""
    for kind, start, end in counting.runs_in(pile, seat):
        at = put(out, indexes, at, counts + kind, float(end - start))
        if order >= 0:
            at = put(out, indexes, at, order + kind, _HARMONIC[end] - _HARMONIC[start])
            if end == len(pile):
                at = put(out, indexes, at, last + kind, 1.0)
    return at


def put_hand(
    out: Values, indexes: Indexes, at: int, hand: Hand[T], seat: int, counts: int, possible: int
) -> int:
    for kind in counting.known_in(hand, seat):
        at = put(out, indexes, at, counts + kind, 1.0)
    kinds = counting.possible_in(hand, seat)
    while kinds:
        at = put(out, indexes, at, possible + lowest_bit(kinds), 1.0)
        kinds = without_lowest_bit(kinds)
    return at


def put_expected(out: Values, indexes: Indexes, at: int, place: Place[T], seat: int, start: int) -> int:
    for kind, count in counting.expected_in(place, seat):
        at = put(out, indexes, at, start + kind, count)
    return at


def put_loose(out: Values, indexes: Indexes, at: int, pack: Pack[T], seat: int, start: int) -> int:
    for kind in counting.loose_in(pack, seat):
        at = put(out, indexes, at, start + kind, 1.0)
    return at
