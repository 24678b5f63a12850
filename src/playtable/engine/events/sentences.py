"""The sentences of the events that the library records."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import Final

from playtable.engine.events.actions import Phrase
from playtable.rules.english import (
    counted,
    definite,
    indefinite,
    is_plural,
    listed,
    noun,
    singular,
    third_person,
)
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

_SEAT: Final = re.compile(r"\b[Ss]eat (\d+)\b")
_BOARDS: Final = re.compile("cells|squares|spaces|hexes|rows|columns|points|tiles")
_SCORES: Final = ("score", "scores", "points", "vp", "victory points")
_HOLDINGS: Final = re.compile(
    r"banked|paid|spare|coins|money|gold|silver|cash|chips|credits|lives|health|energy|mana|stamina|"
    r"workers|tokens|gems|food|wood|stone|ore|grain|wounds|damage|tricks|wins|stars|fame|prestige|influence"
)


def is_holding(change: Changed) -> bool:
    """Whether a change is to a seat's score or goods, and so worth a sentence. Most are bookkeeping."""
    place = change.place
    is_number = all(type(value) in (int, float) for value in (change.before, change.after))
    is_goods = place.owner is not None and (place.is_count or _HOLDINGS.fullmatch(place.name) is not None)
    return is_number and (is_goods or place.name in _SCORES)


class Narrator:
    """Writes sentences with one table's names.

    Args:
        names: What to call each seat.
        roles: The game's own names for the seats. Only one of these, such as "Raiders", can be plural.
    """

    def __init__(self, names: Sequence[str], roles: Sequence[str]) -> None:
        self.names = names
        self._roles = roles
        self._plural = [
            name.casefold() == role.casefold() and is_plural(role)
            for name, role in zip(names, roles, strict=True)
        ]

    def line(self, text: str) -> str:
        """Return a line of the rules' own. If it opens with a role, such as "east", say who that is."""
        for name, role in zip(self.names, self._roles, strict=True):
            if text.startswith(f"{role} ") and not _SEAT.fullmatch(role):
                who = name if role.casefold() == name.casefold() else f"{name} ({role})"
                return who + self.with_names(text.removeprefix(role))
        return self.with_names(text)

    def with_names(self, text: str) -> str:
        """Replace each "seat 0" by the name of who sits there."""
        return _SEAT.sub(lambda found: (self.names[int(found[1]) :] or [found[0]])[0], text)

    def clause(self, seat: int, verb: str, rest: str = "") -> str:
        verb = ("are" if verb == "be" else verb) if self._plural[seat] else third_person(verb)
        return f"{self.names[seat]} {verb} {rest}".rstrip()

    def action(self, seat: int, phrase: Phrase) -> str:
        rest = self.with_names(phrase.rest)
        return _as_sentence(self.clause(seat, phrase.verb, rest) if phrase.verb else _capitalised(rest))

    def sentence(self, event: Event, actor: int | None, verb: str = "") -> str:
        """Word one of the library's events, given who acted and the verb of that action."""
        if isinstance(event, Rolled) and actor is not None and verb == "roll":
            return self.clause(actor, verb, listed([counted([face]) for face in event.faces])) + "."
        return _as_sentence(self._words(event, actor))

    def join_alike(self, events: Sequence[Event]) -> None:
        """Tell neighbours with one subject and verb in the first one's sentence, and quieten the rest."""
        opening = re.compile(rf"(?:{'|'.join(map(re.escape, self.names))}) \w+ ")
        for found, group in itertools.groupby(events, lambda event: opening.findall(event.text)[:1]):
            first, *others = alike = list(group)
            if others and found and all(event.text.startswith(found[0]) for event in alike):
                rests = [event.text.removeprefix(found[0]).removesuffix(".") for event in alike]
                is_list = not any(" and " in rest for rest in rests)
                first.text = f"{found[0]}{listed(rests) if is_list else ', then '.join(rests)}."
                for event in others:
                    event.quiet = True

    def _words(self, event: Event, actor: int | None) -> str:
        match event:
            case Rolled(faces, sides):
                dice = listed([str(face) for face in faces]) + ("" if sides == 6 else f" on a d{sides}")
                return f"The {'die shows' if len(faces) == 1 else 'dice show'} {dice}"
            case CardsMoved():
                return self._cards(event, actor)
            case Revealed(values, place) if place is not None:
                return f"{self._subject(place)}: {noun(values[0]) if len(values) == 1 else counted(values)}"
            case Revealed(values, _):
                return f"Shown: {counted(values)}"
            case Shuffled(place):
                return f"{self._subject(place) if place else 'A pile'} is shuffled"
            case PiecePlaced(piece, owner, board, cell):
                return self._deed(actor, "put", f"{self._piece(piece, board, owner, actor)} on {noun(cell)}")
            case PieceMoved(piece, owner, board, source, target):
                way = f"from {noun(source)} to {noun(target)}"
                return self._deed(actor, "move", f"{self._piece(piece, board, owner, actor)} {way}")
            case PieceTaken(piece, owner, board, cell):
                verb = "lose" if owner == actor else "take"
                return self._deed(actor, verb, f"{self._piece(piece, board, owner, actor)} on {noun(cell)}")
            case Changed():
                return self._change(event)
        raise AssertionError(event)

    def _cards(self, event: CardsMoved, actor: int | None) -> str:
        cards, source, target = counted(event.cards), event.source, event.target
        if target is not None and target.owner is not None:
            if (
                source
                and "discard" in target.name
                and (source.owner == target.owner or "play" in source.name)
            ):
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
        verb = "goes" if len(event.cards) == 1 else "go"
        return _capitalised(f"{cards} {verb}{self._from(source)} to {self._place(target)}")

    def _change(self, event: Changed) -> str:
        place, before, after = event.place, event.before, event.after
        if place.owner is None or not is_holding(event):
            return f"{self._subject(place)}: {noun(after)} (was {noun(before)})"
        gain = after - before
        if place.name in _SCORES:
            points = f"{abs(gain):g} {'point' if abs(gain) == 1 else 'points'}"
            return self.clause(place.owner, "score" if gain > 0 else "lose", f"{points}, making {after:g}")
        if place.is_count:
            return self.clause(place.owner, "gain" if gain > 0 else "lose", f"{abs(gain):g} {place.name}")
        amount = f"{after:g} {singular(place.name) if after == 1 else place.name}"
        return self.clause(place.owner, "have", f"{amount} now")

    def _deed(self, actor: int | None, verb: str, rest: str) -> str:
        return f"The set-up {third_person(verb)} {rest}" if actor is None else self.clause(actor, verb, rest)

    def _piece(self, piece: object, board: Location, owner: int | None, actor: int | None) -> str:
        marker = singular(board.name) if is_plural(board.name) and not _BOARDS.search(board.name) else "piece"
        name = indefinite(marker) if type(piece) is int else noun(piece)
        name = definite(name) if name[:1].isupper() else name
        return (
            name
            if owner is None or owner == actor
            else self._owners(owner) + definite(name).removeprefix("the")
        )

    def _owners(self, seat: int) -> str:
        return self.names[seat] + ("'" if self._plural[seat] else "'s")

    def _place(self, place: Location) -> str:
        if place.name == "in play":
            return "play"
        if place.owner is not None:
            return f"{self._owners(place.owner)} {place.name}"
        return place.name if re.search(r" (\w|\d+)$", place.name) else f"the {place.name}"

    def _subject(self, place: Location) -> str:
        return _capitalised(self._place(place)) if place.owner is None else self._place(place)

    def _from(self, place: Location | None) -> str:
        return "" if place is None else f" from {self._place(place)}"


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _as_sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
