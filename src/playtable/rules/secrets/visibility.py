"""What a seat can tell of a pile or a secret by looking at it now, whatever it was shown before."""

from __future__ import annotations

from typing import Any

from playtable.rules.flow.log import SPECTATOR
from playtable.rules.secrets.piles import Hand, Place
from playtable.rules.secrets.values import Secret


def sees_into(holder: Place[Any] | Secret[Any], seat: int | None) -> bool:
    """Return whether a seat, or with None a spectator, sees whatever is put in a place or a secret."""
    return holder._viewers >> (SPECTATOR if seat is None else seat) & 1 == 1


def direct_knowledge(holder: Place[Any] | Secret[Any], seat: int | None) -> object:
    """Return a value that is equal for two holders which look alike: all that is ruled out, and is seen."""
    is_inside = sees_into(holder, seat)
    if isinstance(holder, Secret):
        return holder.is_set, holder._candidates, holder._token.kind if is_inside else None
    kinds = [token.kind for token in holder._tokens] if is_inside else []
    possible = sorted(token.allowed for token in holder._tokens)
    return possible, sorted(kinds) if isinstance(holder, Hand) else kinds
