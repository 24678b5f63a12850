"""Writing the code that observes piles, hands and secret values. It reads only what a seat knows."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from playtable.rl.encoding.source import Place, Source, block
from playtable.rl.encoding.vocabularies import MOST_WORDS
from playtable.rules.actions.domains import notation_of
from playtable.rules.secrets import Hand, Pack, Secret, Slot


def _kinds(lists: Sequence[Sequence[Any]]) -> tuple[int, tuple[str, ...]]:
    """Room for the longest list of kinds, and their names if all the lists are the same."""
    is_shared = all(each is lists[0] or each == lists[0] for each in lists)
    return max(map(len, lists)), tuple(map(notation_of, lists[0])) if is_shared else ()


def write_cards(source: Source, place: Place, places: Sequence[Any]) -> list[str]:
    """For a pile, a hand or a slot."""
    width, labels = _kinds([each.pack.cards for each in places])
    value, index, card, kind = place.value, source.variable(), source.variable(), source.variable()
    body = [f"out[{source.part(place, '', 'counts', [width], labels)} + {kind}] += 1"]
    rest = []
    if all(isinstance(each, Hand) for each in places):
        possible = source.part(place, ".possible", "flags", [width], labels)
        rest.append(f"mark_possible(out, {possible}, {width}, {value}, seat)")
    elif not all(isinstance(each, Slot) for each in places):
        order = source.part(place, ".order", "fractions", [width], labels)
        last = source.part(place, ".last", "flags", [width], labels)
        body.append(f"mark_order(out, {order} + {kind}, {last} + {kind}, {index}, len({value}))")
    known = [f"{kind} = {value}.pack._numbers[{card}]", *block(f"if {kind} < {width}", body)]
    return [
        *block(
            f"for {index}, {card} in enumerate({value}.known_to(seat))",
            block(f"if {card} is not None", known),
        ),
        *rest,
        f"out[{source.part(place, '.size', 'counts')}] = len({value})",
    ]


def write_pack(source: Source, place: Place, packs: Sequence[Pack[Any]]) -> list[str]:
    """The cards that are in no pile are in plain sight. In a trick-taking game, they are those played."""
    width, labels = _kinds([pack.cards for pack in packs])
    token, loose = source.variable(), source.part(place, ".loose", "counts", [width], labels)
    count = block(f"if {token}.kind < {width}", [f"out[{loose} + {token}.kind] += 1"])
    return block(f"for {token} in {place.value}._box", count)


def write_secret(source: Source, place: Place, secrets: Sequence[Secret[Any]]) -> list[str]:
    width, labels = _kinds([secret.values for secret in secrets])
    kind = f"{place.value}._token.kind"
    if width <= MOST_WORDS:
        known = block(
            f"if {kind} < {width}", [f"out[{source.part(place, '', 'flags', [width], labels)} + {kind}] = 1"]
        )
    else:
        known = [f"out[{source.part(place, '', 'counts')}] = {kind} + 1"]
    return [
        *block(f"if {place.value}.is_known(seat)", known),
        f"out[{source.part(place, '.is_set', 'flags')}] = int({place.value}.is_set)",
    ]
