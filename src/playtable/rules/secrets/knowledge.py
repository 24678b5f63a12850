"""What each seat knows about each card, and what becomes of that when cards are mixed.

All of it is sound: nobody is credited with more than they could have worked out. Where the exact
knowledge would be too intricate to keep, a little is forgotten.
"""

from __future__ import annotations

from dataclasses import dataclass

from playtable.compiler.primitives import Bits, bit, has_bit, lowest_bit
from playtable.rules.flow.log import EVERYONE


class Token:
    """One card where it lies. A sample gives it another `kind`; all else about it is public."""

    allowed: Bits
    lot: ShuffleGroup | None

    def __init__(self, serial: int, kind: int, allowed: Bits) -> None:
        self.serial = serial
        self.kind = kind
        self.seen: int = EVERYONE
        """The seats that know its kind."""
        self.allowed = allowed
        """The kinds that have not been ruled out."""
        self.lot = None
        self.pool = 0
        """While it is not public, it names the cards that it may have changed places with.

        Everybody knows what a pool holds as a group, since a card joins one only with all that it was mixed
        with, and leaves only by being shown. A lot says more, but is forgotten when part of it is mixed.
        """

    def is_seen_by(self, seat: int) -> bool:
        return self.seen >> seat & 1 == 1


@dataclass(eq=False)
class Member:
    """These seats know that a card of this kind is somewhere in a lot."""

    kind: int
    seats: int


@dataclass(eq=False)
class ShuffleGroup:
    """Cards that were mixed together, and so are known as a group but not one by one."""

    tokens: list[Token]
    quotas: list[Bits]
    """For each of its cards, in no order, the kinds that it can be."""
    members: list[Member]
    has_had_members: bool = False
    """Unlike which members are left, this is public, so the shape of the lots may depend on it."""
    has_split_another: bool = False
    """Whether making it took only some cards of another lot, so that what that one held is forgotten."""


def spend_quota(quotas: list[Bits], kind: int) -> None:
    """Take out the quota that a card of this kind has filled."""
    narrowest = -1
    for index, quota in enumerate(quotas):
        if has_bit(quota, kind) and (narrowest < 0 or quota.bit_count() < quotas[narrowest].bit_count()):
            narrowest = index
    spent = quotas.pop(narrowest)
    # It may really have filled another one, whose place the spent one's card then takes.
    for index, quota in enumerate(quotas):
        if has_bit(quota, kind):
            quotas[index] = quota | spent


def locate(token: Token, seats: int) -> None:
    """Note that these seats have just seen a card of a lot."""
    lot = token.lot
    if lot is None:
        return
    is_public = token.seen == EVERYONE
    for member in lot.members:
        if member.kind == token.kind:
            member.seats, seats = member.seats & ~seats, seats & ~member.seats
    if is_public:
        spend_quota(lot.quotas, token.kind)
        lot.tokens.remove(token)
        token.lot = None


def union_of(kinds: list[Bits]) -> Bits:
    union: Bits = 0
    for each in kinds:
        union |= each
    return union


def _dissolve(lot: ShuffleGroup) -> None:
    possible = union_of(lot.quotas)
    for token in lot.tokens:
        token.allowed &= possible
        token.lot = None


def mix(tokens: list[Token], viewers: int) -> ShuffleGroup:
    """Make these cards interchangeable to all but `viewers`. The caller then calls `settle`."""
    mixed = ShuffleGroup(tokens.copy(), [], [])
    merged: list[ShuffleGroup] = []
    for token in tokens:
        lot = token.lot
        if lot is not None and lot not in merged:
            if sum(other.lot is lot for other in tokens) == len(lot.tokens):
                merged.append(lot)
            else:
                _dissolve(lot)
                mixed.has_split_another = True
    for lot in merged:
        possible = union_of([other.allowed for other in lot.tokens])
        mixed.quotas.extend(quota & possible for quota in lot.quotas)
        mixed.members.extend(member for member in lot.members if member.seats)
        mixed.has_had_members |= lot.has_had_members
    for token in tokens:
        if token.lot is None:
            mixed.quotas.append(bit(token.kind) if token.seen == EVERYONE else token.allowed)
        if token.seen & ~viewers:
            mixed.members.append(Member(token.kind, token.seen & ~viewers))
            mixed.has_had_members = True
    return mixed


def settle(lot: ShuffleGroup, *, is_whole: bool) -> None:
    """Put mixed cards in their lot, unless their `allowed` says it all.

    That is so if they are alike, or are the `is_whole` of some kinds, in plain sight until now.
    """
    possible = union_of(lot.quotas)
    is_alike = all(quota == possible for quota in lot.quotas)
    is_needed = not is_whole and (lot.has_had_members or not is_alike)
    if is_needed and not is_alike:
        lot.quotas.sort(key=lowest_bit)
    for token in lot.tokens:
        token.allowed = possible
        token.lot = lot if is_needed else None
