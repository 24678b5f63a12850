"""The sentences of the events that the library records."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from playtable.engine.events.actions import Phrase
from playtable.rules.events import (
    CardsMoved,
    Changed,
    Event,
    Location,
    PieceMoved,
    PiecePlaced,
    PieceTaken,
    Revealed,
    Rolled,
    Shuffled,
)
from playtable.rules.events.english import counted, definite, is_plural, listed, noun, third_person

_SEAT: Final = re.compile(r"\b[Ss]eat (\d+)\b")
_SCORES: Final = ("score", "scores", "points", "vp", "victory points")


class Narrator:
    """Writes sentences with one table's names.

    Args:
        names: What to call each seat.
        roles: The game's own names for the seats. Only one of these, such as "Raiders", can be plural.
    """

    def __init__(self, names: Sequence[str], roles: Sequence[str]) -> None:
        self.names = names
        self._plural = [
            name.casefold() == role.casefold() and is_plural(role)
            for name, role in zip(names, roles, strict=True)
        ]

    def with_names(self, text: str) -> str:
        """Replace each "seat 0" by the name of who sits there."""
        return _SEAT.sub(lambda found: (self.names[int(found[1]) :] or [found[0]])[0], text)

    def clause(self, seat: int, verb: str, rest: str = "") -> str:
        verb = ("are" if verb == "be" else verb) if self._plural[seat] else third_person(verb)
        return f"{self.names[seat]} {verb} {rest}".rstrip()

    def action(self, seat: int, phrase: Phrase) -> str:
        rest = self.with_names(phrase.rest)
        return _as_sentence(self.clause(seat, phrase.verb, rest) if phrase.verb else _capitalised(rest))

    def sentence(self, event: Event, actor: int | None) -> str:
        return _as_sentence(self._words(event, actor))

    def _words(self, event: Event, actor: int | None) -> str:
        match event:
            case Rolled(faces, sides):
                dice = listed([str(face) for face in faces]) + ("" if sides == 6 else f" on a d{sides}")
                return f"The {'die shows' if len(faces) == 1 else 'dice show'} {dice}"
            case CardsMoved():
                return self._cards(event, actor)
            case Revealed(values, place) if place is not None:
                return f"{self._subject(place)}: {counted(values)}"
            case Revealed(values, _):
                return f"Shown: {counted(values)}"
            case Shuffled(place):
                return f"{self._subject(place) if place else 'A pile'} is shuffled"
            case PiecePlaced(piece, board, cell):
                return f"{self._subject(board)}: {self._piece(piece)} on {noun(cell)}"
            case PieceMoved(piece, _, source, target):
                return f"From {noun(source)} to {noun(target)}: {self._piece(piece)}"
            case PieceTaken(piece, _, cell):
                return f"Off the board from {noun(cell)}: {self._piece(piece)}"
            case Changed():
                return self._change(event)
        raise AssertionError(event)

    def _cards(self, event: CardsMoved, actor: int | None) -> str:
        cards, source, target = counted(event.cards), event.source, event.target
        if target is not None and target.owner is not None:
            if source is not None and source.owner == target.owner and "discard" in target.name:
                return self.clause(target.owner, "discard", cards)
            if "hand" in target.name and (source is None or re.search("deck|stock|draw|bag", source.name)):
                return self.clause(target.owner, "draw" if target.owner == actor else "get", cards)
            if source is None or source.owner != target.owner:
                return self.clause(target.owner, "get", cards + self._from(source))
        if source is not None and source.owner is not None:
            if target is None or "play" in target.name:
                return self.clause(source.owner, "play", cards)
            where = f"their {target.name}" if target.owner == source.owner else self._place(target)
            return self.clause(source.owner, "move", f"{cards} to {where}")
        if target is None:
            return f"Turned over{self._from(source)}: {cards}"
        return f"To {self._place(target)}{self._from(source)}: {cards}"

    def _change(self, event: Changed) -> str:
        place, before, after = event.place, event.before, event.after
        if place.owner is not None and place.name in _SCORES and after > before:
            return self.clause(place.owner, "score", f"{after - before:g}, and now has {after:g}")
        return f"{self._subject(place)}: {noun(after)} (was {noun(before)})"

    def _piece(self, piece: object) -> str:
        return f"{self._owners(piece)} piece" if type(piece) is int else definite(noun(piece))

    def _owners(self, seat: int) -> str:
        return self.names[seat] + ("'" if self._plural[seat] else "'s")

    def _place(self, place: Location) -> str:
        return f"{'the' if place.owner is None else self._owners(place.owner)} {place.name}"

    def _subject(self, place: Location) -> str:
        return _capitalised(self._place(place)) if place.owner is None else self._place(place)

    def _from(self, place: Location | None) -> str:
        return "" if place is None else f" from {self._place(place)}"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
