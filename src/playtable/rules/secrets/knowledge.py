"""What each seat knows about each card, and what becomes of that when cards are mixed.

All of it is sound: nobody is credited with more than they could have worked out. Where the exact
knowledge would be too intricate to keep, a little is forgotten.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from playtable.compiler.primitives import Bits, bit, has_bit, lowest_bit
from playtable.rules.flow.log import EVERYONE

UNUSED: Final = 1 << 62


class Token:
    """One card where it lies. A sample gives it another `kind`; all else about it is public."""

    allowed: Bits
    shuffle_group: ShuffleGroup | None

    def __init__(self, serial: int, kind: int, allowed: Bits) -> None:
        self.serial = serial
        self.kind = kind
        self.seen: int = EVERYONE
        """The seats that know its kind."""
        self.allowed = allowed
        """The kinds that have not been ruled out."""
        self.shuffle_group = None
        self.pool = 0
        """While it is not public, it names the cards that it may have changed places with.

        Everybody knows what a pool holds as a group, since a card joins one only with all that it was mixed
        with, and leaves only by being shown. A group says more, but is forgotten when part of it is mixed.
        """
        self.used_from: int = UNUSED
        """The time on the ledger's clock from which more may be inferred about it than its pool says."""

    def is_seen_by(self, seat: int) -> bool:
        return self.seen >> seat & 1 == 1


@dataclass(eq=False)
class Member:
    """These seats know that a card of this kind is somewhere in a group."""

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
    """Unlike which members are left, this is public, so the shape of the groups may depend on it."""
    has_split_another: bool = False
    """Whether making it took only some cards of another group, so that what that one held is forgotten."""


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
    """Note that these seats have just seen a card of a group."""
    group = token.shuffle_group
    if group is None:
        return
    is_public = token.seen == EVERYONE
    for member in group.members:
        if member.kind == token.kind:
            member.seats, seats = member.seats & ~seats, seats & ~member.seats
    if is_public:
        spend_quota(group.quotas, token.kind)
        group.tokens.remove(token)
        token.shuffle_group = None


def union_of(kinds: list[Bits]) -> Bits:
    union: Bits = 0
    for each in kinds:
        union |= each
    return union


def _dissolve(group: ShuffleGroup) -> None:
    possible = union_of(group.quotas)
    for token in group.tokens:
        token.allowed &= possible
        token.shuffle_group = None


def mix(tokens: list[Token], viewers: int) -> ShuffleGroup:
    """Make these cards interchangeable to all but `viewers`. The caller then calls `settle`."""
    mixed = ShuffleGroup(tokens.copy(), [], [])
    merged: list[ShuffleGroup] = []
    for token in tokens:
        group = token.shuffle_group
        if group is not None and group not in merged:
            if sum(other.shuffle_group is group for other in tokens) == len(group.tokens):
                merged.append(group)
            else:
                _dissolve(group)
                mixed.has_split_another = True
    for group in merged:
        possible = union_of([other.allowed for other in group.tokens])
        mixed.quotas.extend(quota & possible for quota in group.quotas)
        mixed.members.extend(member for member in group.members if member.seats)
        mixed.has_had_members |= group.has_had_members
    for token in tokens:
        if token.shuffle_group is None:
            mixed.quotas.append(bit(token.kind) if token.seen == EVERYONE else token.allowed)
        if token.seen & ~viewers:
            mixed.members.append(Member(token.kind, token.seen & ~viewers))
            mixed.has_had_members = True
    return mixed


def settle(group: ShuffleGroup, *, is_whole: bool) -> None:
    """Put mixed cards in their group, unless their `allowed` says it all.

    That is so if they are alike, or are the `is_whole` of some kinds, in plain sight until now.
    """
    possible = union_of(group.quotas)
    is_alike = all(quota == possible for quota in group.quotas)
    is_needed = not is_whole and (group.has_had_members or not is_alike)
    if is_needed and not is_alike:
        group.quotas.sort(key=lowest_bit)
    for token in group.tokens:
        token.allowed = possible
        token.shuffle_group = group if is_needed else None
