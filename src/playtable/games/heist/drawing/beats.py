"""Reading the log as beats: the rolls, cards and steps that the table shows one at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Final, Literal, TypeAlias

from playtable.games.heist.cards import Card
from playtable.games.heist.drawing.moment import ROOM, lines_of
from playtable.games.heist.events import EVENTS
from playtable.games.heist.loot import LOOT
from playtable.games.heist.plan import PLAN
from playtable.games.heist.table import Table
from playtable.games.heist.tools import TOOLS
from playtable.rules import Cell

Kind: TypeAlias = Literal["move", "guard", "safe", "keypad", "pet", "event", "loot", "tool", "look"]

CARD_ANSWERS: Final = ("keep", "top", "bottom", "order")

_ROLL: Final = re.compile(r"[\w ]+ rolls ([\d, ]+)\.$")
_PET: Final = re.compile(r"[\w ]+ rolls (\d) for the (\w+),")
_GUARD: Final = re.compile(rf"The floor (\d) guard (?:steps into ({ROOM})|stops to)")
_MOVE: Final = re.compile(rf"[\w ]+ (?:moves|drops) to ({ROOM})")
_PATROL_CARD: Final = re.compile(rf"The next patrol card is ({ROOM})")
_DRAWS: Final[tuple[tuple[Kind, re.Pattern[str]], ...]] = (
    ("event", re.compile(r"Event: ([^.]+)\.")),
    ("loot", re.compile(r".* Loot drawn: ([^.]+)\.")),
    ("tool", re.compile(r"Tool drawn: ([^.]+)\.")),
    ("look", re.compile(r"(?:Event \d:|The next event is) ([^.]+)\.")),
)


@dataclass(frozen=True)
class Beat:
    kind: Kind
    start: int
    end: int = 0
    """It tells the log's lines from `start` up to this one."""
    seat: int | None = None
    """Whose action led to it."""
    floor: int | None = None
    room: Cell | None = None
    faces: tuple[int, ...] = ()
    cards: tuple[Card | Cell, ...] = ()
    """A room is a patrol card."""


def cards_by_name(game: Table) -> dict[str, Card]:
    """The usual ones, and any that an author has put in a deck."""
    dealt = (*game.tools.cards.pack.cards, *game.loot.pack.cards, *game.events.cards.pack.cards)
    return {card.name: card for card in (*TOOLS, *LOOT, *EVENTS, *dealt)}


def beats_from(log: Sequence[dict[str, Any]], first: int, cards: Mapping[str, Card]) -> list[Beat]:
    """Those that begin at this line of the log or later."""
    lines = lines_of(log)
    beats: list[Beat] = []
    for beat in _starts(log, lines, first, cards):
        # Two tools for an Engineer, or a Forecast's three events, are shown together.
        if (
            beats
            and beat.kind in ("tool", "look")
            and (beats[-1].kind, beats[-1].end) == (beat.kind, beat.start)
        ):
            beats[-1] = replace(beats[-1], end=beat.end, cards=beats[-1].cards + beat.cards)
        else:
            beats.append(beat)
    limits = [*(beat.start for beat in beats[1:]), len(lines)]
    return [_with_consequences(beat, lines, limit) for beat, limit in zip(beats, limits, strict=False)]


def _starts(
    log: Sequence[dict[str, Any]], lines: Sequence[str], first: int, cards: Mapping[str, Card]
) -> Iterator[Beat]:
    seat = next((entry["seat"] for entry in reversed(log[:first]) if "seat" in entry), None)
    for index in range(first, len(lines)):
        seat = log[index].get("seat", seat)
        if lines[index] and (beat := _beat_at(log, lines, index, cards)) is not None:
            yield replace(beat, end=index + 1, seat=seat)


def _beat_at(
    log: Sequence[dict[str, Any]], lines: Sequence[str], index: int, cards: Mapping[str, Card]
) -> Beat | None:
    line = lines[index]
    if found := _GUARD.match(line):
        return Beat("guard", index, floor=int(found[1]) - 1, room=PLAN.named(found[2]) if found[2] else None)
    if found := _MOVE.match(line):
        return Beat("move", index, room=PLAN.named(found[1]))
    if (found := _PET.match(line)) and found[2] in cards:
        return Beat("pet", index, faces=(int(found[1]),), cards=(cards[found[2]],))
    if found := _PATROL_CARD.match(line):
        return Beat("look", index, cards=(PLAN.named(found[1]),))
    if line.startswith("That marks"):
        return Beat("safe", index, faces=faces_before(log, index))
    # A safe's roll is followed by its marks, or by a question about the Stethoscope.
    if _ROLL.match(line) and (
        gate := re.search(rf"(?:Keypad in|get into) ({ROOM})", "".join(lines[index + 1 : index + 2]))
    ):
        return Beat("keypad", index, room=PLAN.named(gate[1]), faces=faces_before(log, index + 1))
    for kind, pattern in _DRAWS:
        if (found := pattern.match(line)) and found[1] in cards:
            return Beat(kind, index, cards=(cards[found[1]],))
    return None


def _with_consequences(beat: Beat, lines: Sequence[str], limit: int) -> Beat:
    """A card is read before it takes effect. Anything else is shown with what it led to."""
    end = beat.end
    if beat.kind not in ("event", "loot", "tool", "look"):
        while end < limit and lines[end] and not lines[end].startswith("Turn "):
            end += 1
    return replace(beat, end=end)


def faces_before(log: Sequence[dict[str, Any]], end: int) -> tuple[int, ...]:
    """The last dice thrown before this line, as the Stethoscope left them."""
    turned: list[int] = []
    for entry in reversed(log[:end]):
        if entry.get("action", "").startswith("die "):
            turned = [int(face) for face in entry["action"].split()[1:]]
        elif found := _ROLL.match(entry.get("text", "")):
            faces = [int(face) for face in found[1].split(", ")]
            if turned:
                faces[faces.index(turned[0])] = turned[1]
            return tuple(faces)
    return ()


def last_line(log: Sequence[dict[str, Any]], beginning: str, count: int = 1) -> int:
    """Where the last but `count - 1` line that begins so is, or 0. With "" it finds actions."""
    for index in reversed(range(len(log))):
        line = log[index].get("text", "")
        count -= line.startswith(beginning) if beginning else not line
        if count == 0:
            return index
    return 0
