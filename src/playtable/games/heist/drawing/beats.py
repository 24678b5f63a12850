"""Grouping the events into beats: the rolls, cards and steps that the table shows one at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from playtable.games.heist import happenings as told
from playtable.games.heist.cards import Card
from playtable.rules import Acted, Answered, Cell, Event

Kind: TypeAlias = Literal["move", "guard", "safe", "keypad", "pet", "event", "loot", "tool", "look"]


@dataclass(frozen=True)
class Beat:
    kind: Kind
    start: int = 0
    end: int = 0
    """It tells the events from `start` up to this one."""
    seat: int | None = None
    """Whose action led to it."""
    floor: int | None = None
    room: Cell | None = None
    faces: tuple[int, ...] = ()
    cards: tuple[Card | Cell, ...] = ()
    """A room is a patrol card."""


def beats_from(events: Sequence[Event], first: int) -> list[Beat]:
    """Return those that begin at this event or later.

    A card is read before it takes effect. Anything else is shown with what it led to.
    """
    beats: list[Beat] = []
    for index, event in enumerate(events[first:], first):
        beat, last = _begun_by(event), beats[-1] if beats and beats[-1].end == index else None
        if beat is None:
            is_new_subject = isinstance(event, Acted | Answered | told.TurnBegan)
            if last and last.kind not in ("event", "loot", "tool", "look") and not is_new_subject:
                beats[-1] = replace(last, end=index + 1)
        elif last and last.kind == beat.kind and beat.kind in ("tool", "look"):
            # Two tools for an Engineer, or a Forecast's three events, are shown together.
            beats[-1] = replace(last, end=index + 1, cards=last.cards + beat.cards)
        else:
            beats.append(replace(beat, start=index, end=index + 1, seat=event.actor))
    return beats


def _begun_by(event: Event) -> Beat | None:
    match event:
        case told.GuardStepped(floor, room):
            return Beat("guard", floor=floor - 1, room=room)
        case told.GuardStopped(floor):
            return Beat("guard", floor=floor - 1)
        case told.Moved(room=room):
            return Beat("move", room=room)
        case told.PetRolled(face=face, pet=pet):
            return Beat("pet", faces=(face,), cards=(pet,))
        case told.Marked(safe, faces):
            return Beat("safe", room=safe, faces=faces)
        case told.KeypadTried(faces=faces, room=room):
            return Beat("keypad", room=room, faces=faces)
        case told.EventDrawn(card):
            return Beat("event", cards=(card,))
        case told.LootDrawn(card):
            return Beat("loot", cards=(card,))
        case told.ToolDrawn(card):
            return Beat("tool", cards=(card,))
        case told.Foreseen(card):
            return Beat("look", cards=(card,))
    return None
