"""Dealing the cards that a seat has not seen afresh, in keeping with all that it knows.

Only the seat's knowledge and the generator decide the deal, never where the cards really are. So two
positions that the seat cannot tell apart give the very same sample.
"""

from __future__ import annotations

from typing import Final

from playtable.compiler.primitives import Bits, bit, has_bit, lowest_bit
from playtable.rules.flow.chance import Generator
from playtable.rules.secrets.knowledge import ShuffleGroup, Token, spend_quota, union_of

_TRIES: Final = 20
_PAIRINGS: Final = 100
_EXCHANGES_PER_CARD: Final = 6
_LEAST_EXCHANGES: Final = 40


class Impossible(Exception):
    """No deal agrees with what was asked for."""


def redeal(unknown: list[Token], pool: list[int], seat: int, rng: Generator) -> None:
    """Give the kinds in `pool`, which is sorted, to the tokens in `unknown`."""
    loose = [token for token in unknown if token.shuffle_group is None]
    groups: list[ShuffleGroup] = []
    for token in unknown:
        if token.shuffle_group is not None and token.shuffle_group not in groups:
            groups.append(token.shuffle_group)
    shares = [[token for token in unknown if token.shuffle_group is group] for group in groups]
    quotas = [_demands_of(group, share, seat) for group, share in zip(groups, shares, strict=True)]
    demands = [token.allowed for token in loose] + [quota for each in quotas for quota in each]
    for _ in range(_TRIES):
        if not _match(demands, pool, rng):
            break
        if _hand_out(loose, shares, pool, rng):
            if any(token.allowed != share[0].allowed for share in shares for token in share):
                _even_out_lots(loose, shares, demands, pool, rng)
            return
    for _ in range(_PAIRINGS if groups else 0):
        if _deal_paired(loose, shares, quotas, pool, rng):
            return
    # What is known of single cards is exact, so unless constraints contradict it there is a solution.
    if not _deal(unknown, pool, rng):
        raise Impossible


def _demands_of(group: ShuffleGroup, share: list[Token], seat: int) -> list[Bits]:
    """What the unknown cards of a group must be between them. Sorting keeps unseen orders out of it."""
    quotas = group.quotas.copy()
    if len(share) < len(quotas):
        for kind in sorted(token.kind for token in group.tokens if token not in share):
            spend_quota(quotas, kind)
    kinds = [member.kind for member in group.members if member.seats >> seat & 1]
    unplaced = kinds.copy()
    for token in share:
        if token.allowed.bit_count() == 1:
            kind = lowest_bit(token.allowed)
            if kind in unplaced:
                unplaced.remove(kind)
            else:
                kinds.append(kind)
    sure: list[Bits] = []
    for kind in sorted(kinds):
        if quotas:
            spend_quota(quotas, kind)
            sure.append(bit(kind))
    possible = union_of([token.allowed for token in share])
    return sure + [quota & possible for quota in quotas]


def _deal_paired(
    loose: list[Token], shares: list[list[Token]], quotas: list[list[Bits]], pool: list[int], rng: Generator
) -> bool:
    """Give each card of a group one of its quotas first. That succeeds where both are narrow."""
    tokens = loose.copy()
    demands = [token.allowed for token in loose]
    for share, own in zip(shares, quotas, strict=True):
        left = own.copy()
        for token in sorted(share, key=lambda token: token.allowed.bit_count()):
            fitting = [index for index, quota in enumerate(left) if quota & token.allowed]
            if not fitting:
                return False
            tokens.append(token)
            demands.append(left.pop(fitting[rng.below(len(fitting))]) & token.allowed)
    if not _match(demands, pool, rng):
        return False
    for index, token in enumerate(tokens):
        token.kind = pool[index]
    return True


def _hand_out(loose: list[Token], shares: list[list[Token]], pool: list[int], rng: Generator) -> bool:
    for index, token in enumerate(loose):
        token.kind = pool[index]
    start = len(loose)
    for share in shares:
        if not _deal(share, pool[start : start + len(share)], rng):
            return False
        start += len(share)
    return True


def _even_out_lots(
    loose: list[Token], shares: list[list[Token]], demands: list[Bits], pool: list[int], rng: Generator
) -> None:
    """What is known of one card bears on what its group holds, which dealing group by group missed."""
    tokens = loose.copy()
    for share in shares:
        left = share.copy()
        while left:
            kinds = [token.kind for token in left]
            tokens.append(left.pop(kinds.index(pool[len(tokens)])))
    count = len(tokens)
    for _ in range(_LEAST_EXCHANGES + _EXCHANGES_PER_CARD * count):
        here, there = rng.below(count), rng.below(count)
        first, second = tokens[here], tokens[there]
        if not (has_bit(first.allowed, second.kind) and has_bit(second.allowed, first.kind)):
            continue
        if (
            first.shuffle_group is not None
            and first.shuffle_group is second.shuffle_group
            and rng.below(2) == 0
        ):
            tokens[here], tokens[there] = second, first
        elif not (has_bit(demands[here], second.kind) and has_bit(demands[there], first.kind)):
            continue
        first.kind, second.kind = second.kind, first.kind


def _deal(tokens: list[Token], kinds: list[int], rng: Generator) -> bool:
    if not _match([token.allowed for token in tokens], kinds, rng):
        return False
    for index, token in enumerate(tokens):
        token.kind = kinds[index]
    return True


def _match(demands: list[Bits], kinds: list[int], rng: Generator) -> bool:
    """Put `kinds` in a random order in which each meets its demand, and say whether there is one."""
    count = len(kinds)
    for last in range(count - 1, 0, -1):
        other = rng.below(last + 1)
        kinds[last], kinds[other] = kinds[other], kinds[last]
    was_mended = False
    for place in range(count):
        if not has_bit(demands[place], kinds[place]):
            was_mended = True
            if not _mend(place, place, demands, kinds, [], rng):
                return False
    if was_mended:
        _even_out(demands, kinds, rng)
    return True


def _even_out(demands: list[Bits], kinds: list[int], rng: Generator) -> None:
    """Mending favours some orders. Random exchanges that keep every demand tend to all orders alike.

    Some go round three places, since with three different voids no swap of two may be possible.
    """
    count = len(kinds)
    for _ in range(_LEAST_EXCHANGES + _EXCHANGES_PER_CARD * count):
        first, second = rng.below(count), rng.below(count)
        if first == second or not has_bit(demands[first], kinds[second]):
            continue
        third = rng.below(2 * count)
        if third >= count or third in (first, second):
            if has_bit(demands[second], kinds[first]):
                kinds[first], kinds[second] = kinds[second], kinds[first]
        elif has_bit(demands[second], kinds[third]) and has_bit(demands[third], kinds[first]):
            kinds[first], kinds[second], kinds[third] = kinds[second], kinds[third], kinds[first]


def _mend(
    place: int, settled: int, demands: list[Bits], kinds: list[int], tried: list[int], rng: Generator
) -> bool:
    """Find a card for `place`, keeping all places up to `settled` satisfied: an augmenting path."""
    count, start = len(kinds), rng.below(len(kinds))
    for step in range(count):
        other = start + step if start + step < count else start + step - count
        if has_bit(demands[place], kinds[other]) and (
            other > settled or has_bit(demands[other], kinds[place])
        ):
            kinds[place], kinds[other] = kinds[other], kinds[place]
            return True
    tried.append(place)
    for other in range(settled + 1):
        if has_bit(demands[place], kinds[other]) and other not in tried:
            kinds[place], kinds[other] = kinds[other], kinds[place]
            if _mend(other, settled, demands, kinds, tried, rng):
                return True
            kinds[place], kinds[other] = kinds[other], kinds[place]
    return False
