"""Taking a card that is in no place, without showing which it is if only the rules can know."""

from __future__ import annotations

from typing import TypeVar

from playtable.errors import RulesError
from playtable.rules.flow.log import EVERYONE
from playtable.rules.secrets.knowledge import Token
from playtable.rules.secrets.packs import Pack

T = TypeVar("T")


def index_of_kind(tokens: list[Token], kind: int) -> int:
    """Return the place of the first token of a kind, or -1."""
    for index, token in enumerate(tokens):
        if token.kind == kind:
            return index
    return -1


def take_loose(pack: Pack[T], card: T, *, is_face_up: bool) -> Token:
    """Take a loose card's token out of the pack's box.

    Where the rules deal by their own chance, as from a shuffled list, the loose cards count as a face-down
    heap. So do cards that have been drawn and not yet turned over.

    Args:
        is_face_up: Whether it goes where everybody will see it.
    """
    box, flow = pack._box, pack._game._flow
    kind = pack._numbers.get(card, -1)
    index = index_of_kind(box, kind)
    if index < 0:
        raise RulesError(f"{card} is already in a pile, or is not of this pack. Use `give` to move it.")
    concealment = flow.concealment
    if concealment.policy.adds_drawn_cards:
        drawn = [token for token in box if token in concealment.drawn]
        if index_of_kind(drawn, kind) >= 0:
            token = _take_unseen(pack, drawn, kind)
            concealment.drawn.remove(token)
            return token
    if concealment.policy.adds_by_chance and concealment.is_on and flow.chance.chance_hash != 0:
        heap = [token for token in box if token.seen != EVERYONE]
        if not is_face_up and (
            concealment.mixed_at != flow.chance.chance_hash or index_of_kind(heap, kind) < 0
        ):
            concealment.mixed_at = flow.chance.chance_hash
            heap = box.copy()
            pack._mix(heap, 0, is_shuffle=False)
        if index_of_kind(heap, kind) >= 0:
            return _take_unseen(pack, heap, kind)
    return box.pop(index)


def _take_unseen(pack: Pack[T], heap: list[Token], kind: int) -> Token:
    """Which token goes is public, so it is always the heap's last, and the kinds change places instead."""
    last = heap[-1]
    viewers = last.seen
    for token in heap:
        viewers &= token.seen
    if len(heap) > 1:
        pack._mix(heap, viewers, is_shuffle=False)
    for place in range(index_of_kind(heap, kind), len(heap) - 1):
        heap[place].kind = heap[place + 1].kind
    last.kind = kind
    pack._box.remove(last)
    return last
