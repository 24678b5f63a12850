"""Deciding which of a zone's cards are drawn, which are counted together, and which show only a name."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from playtable.engine.display.layout.faces import is_word, is_wordy
from playtable.engine.display.layout.inventory import Face, Zone
from playtable.engine.display.layout.targets import Response, Targets
from playtable.scene import Viewer

LEGIBLE: Final = 46
"""Where playing cards are lower than this, a card with words shows only its name."""
PORTRAIT: Final = 64
"""Where they are this tall, a card that is only a name has an emblem."""
MOST_UNGROUPED: Final = 7
_MOST_LAID_OUT: Final = 20
"""Beyond this many cards, a zone shows only those that can be clicked and counts the rest."""
_MOST_WORDY: Final = 40
_MOST_TAGS: Final = 4
_LOW_SCREEN: Final = 450
_PLAYED: Final = re.compile(r"played|in play|taken", re.IGNORECASE)


@dataclass
class Entry:
    """A card, or several alike that are drawn as one. Without a face, a run of cards that lie face down."""

    face: Face | None
    count: int = 1
    response: Response = (None, "none")


class Listing(NamedTuple):
    entries: list[Entry]
    left_out: Sequence[Face] = ()
    """The cards that there is no room for."""
    is_brief: bool = False
    """Whether tags stand for the cards."""


def is_sideways(viewer: Viewer) -> bool:
    """Return whether the screen is as low as a phone on its side."""
    return viewer.height < _LOW_SCREEN and viewer.width > 1.5 * viewer.height


def is_cramped(viewer: Viewer) -> bool:
    return viewer.compact or is_sideways(viewer)


def has_words(zone: Zone) -> bool:
    """Return whether a zone is of cards that have to be read."""
    cards = zone.faces[:_MOST_LAID_OUT] if zone.style == "cards" else ()
    return zone.style == "supply" or any(face is not None and is_wordy(face) for face in cards)


def is_spent(zone: Zone) -> bool:
    """Return whether a zone holds wordy cards that nobody need read again, so that their names will do."""
    return (zone.is_discards or _PLAYED.search(zone.title) is not None) and has_words(zone)


def names_in(zone: Zone) -> Listing:
    """Return a zone's open cards as tags that do not respond."""
    return Listing(_grouped([Entry(face) for face in zone.faces if face is not None]), is_brief=True)


def listing_of(zone: Zone, targets: Targets, viewer: Viewer, height: float, is_trick: bool) -> Listing:
    """Return what is drawn of a zone, where a playing card has that height."""
    entries = _entries(zone, targets)
    if zone.style != "cards":
        return Listing(entries)
    is_own, is_idle = zone.seat == viewer.seat is not None, not any(each.response[0] for each in entries)
    is_brief, most, shown = False, _MOST_LAID_OUT, _MOST_LAID_OUT // 2
    if has_words(zone):
        is_trick = is_trick and not is_spent(zone)
        is_spread = (zone.is_hand and is_own and not is_cramped(viewer)) or bool(zone.spots)
        if not is_trick and not (is_spread and len(entries) <= MOST_UNGROUPED):
            entries = _grouped(entries)
        is_long = len(entries) > 2 or height < PORTRAIT or any(face and face.text for face in zone.faces)
        is_far = zone.seat is not None and not is_own
        is_brief = is_idle and not is_trick and (is_spent(zone) or (is_far and is_long))
        most = shown = _MOST_TAGS if is_brief and zone.is_discards else _MOST_WORDY
    elif zone.is_discards and is_idle and len(entries) > _MOST_TAGS:
        top = entries[-1] if entries[-1].face else Entry(None, len(zone.faces))
        return Listing([top], [each.face for each in entries[:-1] if each.face])
    elif zone.seat is not None and any(zone.faces) and all(is_word(face) for face in zone.faces if face):
        entries, is_brief = _grouped(entries), is_idle and height < (LEGIBLE if zone.is_hand else PORTRAIT)
    elif zone.seat is not None and list(zone.faces) == [None] and not zone.is_hand:
        is_brief = is_idle and height < LEGIBLE and is_cramped(viewer)
    if len(entries) <= most or (is_own and zone.is_hand):
        return Listing(entries, is_brief=is_brief)
    # The latest cards of a long pile are its last.
    first = len(entries) - shown
    kept = [each for at, each in enumerate(entries) if at >= first or each.response[0] or not each.face]
    rest = (each for each in entries[:first] if not each.response[0])
    return Listing(kept, [each.face for each in rest if each.face for _ in range(each.count)], is_brief)


def _entries(zone: Zone, targets: Targets) -> list[Entry]:
    """Return an entry for each card. Face-down ones make one, unless they are picked by their places."""

    def response(*spots: str) -> Response:
        responses = (targets.response(zone, spot) for spot in spots if spot)
        return next((each for each in responses if each[0]), (None, "none"))

    entries = [
        Entry(None, 1, response(spot))
        if face is None
        else Entry(face, 1 if face.count is None else face.count, response(face.name, face.alias, spot))
        for face, spot in zip(zone.faces, zone.spots or itertools.repeat(""), strict=False)
    ]
    merged: list[Entry] = []
    for is_stack, run in itertools.groupby(entries, lambda each: each.face is None and not each.response[0]):
        alike = list(run)
        merged += [Entry(None, len(alike))] if is_stack else alike
    return merged


def _grouped(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries with copies counted, where it makes no difference which is clicked."""
    groups: dict[object, Entry] = {}
    for place, entry in enumerate(entries):
        is_card = entry.face is not None and (is_wordy(entry.face) or is_word(entry.face))
        key = (entry.face, entry.response[0] and repr(entry.response)) if is_card else place
        if groups.setdefault(key, entry) is not entry:
            groups[key].count += 1
    return list(groups.values())
