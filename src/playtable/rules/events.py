"""Typed events: what happened in a game, as values that programs match on and people read as sentences."""

from __future__ import annotations

import dataclasses
import inspect
import string
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Final, dataclass_transform

from playtable.errors import RulesError, suggest
from playtable.rules.annotations import SEAT_MARK, marks_of

_STAMPS: Final = ("step", "actor", "text", "quiet")


@dataclass_transform()
class Event:
    """Something that happened. A subclass is a dataclass, and `Game.log` records one.

        class Spotted(Event):
            says = "{spy} is seen in the {room}."
            spy: Seat
            room: Room

        self.log(Spotted(self.current, room))

    Give it values that do not change, such as numbers, cells, enums and cards. `state.events` fills in
    the attributes below, which take no part in comparisons.
    """

    says: ClassVar[str] = ""
    """The sentence, with fields in braces. A field annotated `Seat` is written as the player's name."""
    seat_fields: ClassVar[frozenset[str]] = frozenset()

    step: int = 0
    """How many actions had been made."""
    actor: int | None = None
    """The seat whose action led to it. None during the set-up."""
    text: str = ""
    """The sentence, as the seat that asked may read it."""
    quiet: bool = False
    """Whether a log should leave it out, because it is bookkeeping or another sentence tells it."""

    def __init_subclass__(cls) -> None:
        annotations = inspect.get_annotations(cls)
        if taken := [name for name in _STAMPS if name in annotations]:
            raise RulesError(f"{cls.__name__} has a field `{taken[0]}`, as every event does. Rename it.")
        dataclasses.dataclass(cls)
        cls.seat_fields |= {name for name, hint in annotations.items() if _is_seat(hint)}

    def sentence(self, name_of: Callable[[int], str]) -> str:
        """Return the event in words. Override this where `says` is not enough."""
        values = {
            name: name_of(value) if name in self.seat_fields and value is not None else value
            for name, value in vars(self).items()
            if name not in _STAMPS
        }
        if not self.says:
            return f"{type(self).__name__}{': ' if values else ''}{', '.join(map(str, values.values()))}."
        text = filled_in(self.says, values, type(self).__name__)
        return text[:1].upper() + text[1:] if self.says.startswith("{") and self.seat_fields else text


def _is_seat(hint: object) -> bool:
    if isinstance(hint, str):
        return hint.removesuffix(" | None") == "Seat"
    return SEAT_MARK in marks_of(hint)


def filled_in(
    says: str, values: Mapping[str, object], owner: str, formatter: string.Formatter | None = None
) -> str:
    """Return the `says` of an event or a move, with values in place of its braces."""
    try:
        return says.format_map(values) if formatter is None else formatter.vformat(says, (), values)
    except KeyError as error:
        name = str(error.args[0])
        raise RulesError(f'`says` of {owner} names an unknown "{name}". {suggest(name, values)}') from None


@dataclasses.dataclass(frozen=True)
class Location:
    """A part of the state, such as a pile, a board or a number."""

    path: str
    """Such as "guilds[0].hand"."""
    name: str
    """Such as "hand"."""
    owner: int | None = None
    is_count: bool = False
    """Whether it is an entry of a dict, such as the count of one kind of goods."""


class Said(Event):
    """A line of plain text that the rules gave to `Game.log`."""


class Acted(Event):
    """A seat made a move. If it was secret from the seat that asks, the fields but `seat` are empty."""

    seat: int
    action: str | None
    """The notation."""
    move: str | None
    """The name of the move's method."""
    arguments: Mapping[str, Any]


class Answered(Event):
    """A seat answered a question. If that was secret from the seat that asks, `action` is None."""

    seat: int
    action: str | None
    """The notation."""
    value: Any
    """What was chosen. None for `skip` and `done`."""


class Detail(Event):
    """The base of the events that the library records about components: dice, cards, pieces and numbers."""


class Rolled(Detail):
    """Dice were rolled, one after another."""

    faces: tuple[int, ...]
    sides: int


class CardsMoved(Detail):
    """Cards went from one pile, hand or slot to another. A place is None if it is none that has a name."""

    cards: tuple[Any, ...]
    """With None for each that the seat did not see."""
    source: Location | None
    target: Location | None


class Revealed(Detail):
    """Cards were shown where they lie, or a secret value was. Only those who saw it get this event."""

    values: tuple[Any, ...]
    place: Location | None


class Shuffled(Detail):
    """A pile was shuffled."""

    place: Location | None


class PiecePlaced(Detail):
    """A piece appeared on a cell of a board, or under a key of a dict."""

    piece: Any
    owner: int | None
    board: Location
    cell: Any


class PieceMoved(Detail):
    """A piece left one cell, and one like it appeared on another."""

    piece: Any
    owner: int | None
    board: Location
    source: Any
    target: Any


class PieceTaken(Detail):
    """A piece left a cell, or was replaced."""

    piece: Any
    owner: int | None
    board: Location
    cell: Any


class Changed(Detail):
    """A public value changed, such as a score or a count of goods."""

    place: Location
    before: Any
    after: Any
