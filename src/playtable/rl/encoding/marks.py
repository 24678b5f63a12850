"""The small steps that encoders share. They run in both engines."""

from __future__ import annotations

from typing import TypeVar

from playtable.compiler.primitives import Bits, Floats, has_bit, hot, spread
from playtable.rl.encoding.parts import LARGEST
from playtable.rules.boards import Cells
from playtable.rules.secrets import Hand

T = TypeVar("T")


def relative(other: int, seat: int, players: int) -> int:
    """How many places after the observer a seat sits, or -1 if the number is no seat."""
    if not 0 <= other < players:
        return -1
    return other - seat if other >= seat else other - seat + players


def looked_up(table: tuple[int, ...], index: int) -> int:
    return table[index] if 0 <= index < len(table) else -1


def clamped(number: float) -> float:
    return max(-LARGEST, min(LARGEST, number)) if number == number else 0.0


def mark_bits(out: Floats, start: int, width: int, number: int) -> None:
    for place in range(width):
        out[start + place] = float(number >> place & 1)


@hot
def mark_eight(out: Floats, start: int, cell: int, mine: Cells, theirs: Cells) -> None:
    """Both seats' planes for eight cells from this one on, with no branch for the processor to guess."""
    spread(out, start + 2 * cell, mine.bits >> cell, theirs.bits >> cell)


def mark_order(out: Floats, order: int, last: int, place: int, length: int) -> None:
    """Note where an item lies in a sequence. Of several alike, the first counts."""
    if out[order] == 0:
        out[order] = 1 / (place + 1)
    if place == length - 1:
        out[last] = 1.0


def mark_possible(out: Floats, start: int, width: int, hand: Hand[T], seat: int) -> None:
    """The kinds that have not been publicly ruled out for the cards that the seat has not seen."""
    possible: Bits = 0
    for token in hand._tokens:
        if not token.is_seen_by(seat):
            possible |= token.allowed
    if possible:
        for kind in range(min(width, len(hand.pack.cards))):
            if has_bit(possible, kind):
                out[start + kind] = 1.0


def below(index: int, size: int) -> int:
    return index if index < size else -1


def turned(turns: tuple[int, ...], seat: int, width: int, kind: int) -> int:
    """What a kind of piece becomes when its owner is counted from the observer."""
    return -1 if kind < 0 else turns[seat * width + kind]


def mark(out: Floats, start: int, kind: int) -> None:
    """Raise one of some flags, unless `kind` is -1."""
    if kind >= 0:
        out[start + kind] = 1.0
