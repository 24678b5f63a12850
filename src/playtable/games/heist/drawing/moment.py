"""The moving parts of the position as they stood at an earlier line of the log.

One action can hold an event, a whole guard phase and the start of the next turn, and the table shows those
one after another.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence
from typing import Any, Final, TypeAlias

from playtable.games.heist.crew import STARTING_STEALTH, Burglar
from playtable.games.heist.guards import STARTING_SPEEDS
from playtable.games.heist.plan import PLAN
from playtable.games.heist.table import Table
from playtable.rules import Cell, Cells

Subject: TypeAlias = tuple[str, str]
"""Such as ("stealth", "Scout") or ("alarm", "1:B2")."""

ROOM: Final = r"\d:[A-D]\d"
_CHANGES: Final = tuple(
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("room", rf"(?P<of>[\w ]+?) (?:moves to|drops to|is placed in|reaches the) (?P<to>{ROOM}|roof)"),
        ("guard", rf"The floor (?P<of>\d) guard (?:starts in|steps into) (?P<to>{ROOM})"),
        ("goal", rf"The floor (?P<of>\d) guard heads for (?P<to>{ROOM})"),
        ("speed", r"The floor (?P<of>\d) guard now has speed (?P<to>\d)"),
        ("stealth", r"(?P<of>[\w ]+?) (?:now|is seen in \S+ and|pays 1 stealth and) has (?P<to>\d+) "),
        ("stealth", r"The curse leaves (?P<of>[\w ]+) with (?P<to>\d+)"),
        ("turn", r"Turn \d+: (?P<of>)(?P<to>[\w ]+),"),
    )
)
_SWITCHES: Final = (
    ("alarm", "An alarm goes off", "on"),
    ("alarm", "The alarm stops", ""),
    ("shown", " is revealed: ", "on"),
    ("marked", "That marks", "on"),
)


@functools.lru_cache(maxsize=4096)
def _changes_in(line: str) -> dict[Subject, str]:
    for kind, pattern in _CHANGES:
        if found := pattern.match(line):
            return {(kind, found["of"]): found["to"]}
    for kind, words, value in _SWITCHES:
        if words in line:
            return {(kind, room): value for room in re.findall(ROOM, line)}
    return {}


def _values_before(lines: Sequence[str], end: int) -> dict[Subject, str]:
    """Of whatever has changed since. What had no value yet is empty."""
    wanted = {subject for line in lines[end:] for subject in _changes_in(line)}
    values = dict.fromkeys(wanted, "")
    for line in reversed(lines[:end]):
        if not wanted:
            break
        for subject, value in _changes_in(line).items():
            if subject in wanted:
                wanted.remove(subject)
                values[subject] = value
    return values


def lines_of(log: Sequence[dict[str, Any]]) -> list[str]:
    """An action's line is empty."""
    return [entry.get("text", "") for entry in log]


class Moment:
    """The position once `end` lines had been logged."""

    def __init__(self, game: Table, lines: Sequence[str], end: int) -> None:
        self._game = game
        self._then = _values_before(lines, end)
        building = game.building
        self.hidden = PLAN.cells - self._rooms("shown", PLAN.cells - building.hidden)
        self.alarms = self._rooms("alarm", building.alarms)
        self.marked = self._rooms("marked", building.marked)
        self._whereabouts = [(burglar, self.room_of(burglar)) for burglar in game.crew]
        name = self._then.get(("turn", ""))
        self.is_current_turn = name is None
        self.active = next((burglar for burglar in game.crew if str(burglar) == name), game.active)

    def _rooms(self, kind: str, rooms: Cells) -> Cells:
        """Those that were switched on, given those that now are."""
        for (changed, name), value in self._then.items():
            if changed == kind:
                rooms = rooms.plus(PLAN.named(name)) if value else rooms.minus(PLAN.named(name))
        return rooms

    def _place(self, subject: Subject, now: Cell | None) -> Cell | None:
        name = self._then.get(subject)
        return now if name is None else None if name in ("", "roof") else PLAN.named(name)

    def room_of(self, burglar: Burglar) -> Cell | None:
        return self._place(("room", str(burglar)), burglar.position)

    def is_on_roof(self, burglar: Burglar) -> bool:
        return burglar.is_on_roof and ("room", str(burglar)) not in self._then

    def burglars_in(self, room: Cell) -> list[Burglar]:
        return [burglar for burglar, place in self._whereabouts if place == room]

    def stealth(self, burglar: Burglar) -> int:
        value = self._then.get(("stealth", str(burglar)))
        return burglar.stealth if value is None else int(value or STARTING_STEALTH)

    def guard_room(self, floor: int) -> Cell | None:
        return self._place(("guard", str(floor + 1)), self._game.guards[floor].position)

    def destination(self, floor: int) -> Cell | None:
        return self._place(("goal", str(floor + 1)), self._game.guards[floor].destination)

    def speed(self, floor: int) -> int:
        value = self._then.get(("speed", str(floor + 1)))
        return self._game.guards[floor].speed if value is None else int(value or STARTING_SPEEDS[floor])
