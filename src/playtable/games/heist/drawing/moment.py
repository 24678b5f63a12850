"""The moving parts of the position as they stood at an earlier event.

One action can hold an event card, a whole guard phase and the start of the next turn, and the table shows
those one after another.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias, TypeVar

from playtable.games.heist import happenings as told
from playtable.games.heist.crew import STARTING_STEALTH, Burglar
from playtable.games.heist.guards import STARTING_SPEEDS
from playtable.games.heist.plan import PLAN
from playtable.games.heist.table import Table
from playtable.rules import Cell, Cells, Event

T = TypeVar("T")
Subject: TypeAlias = tuple[str, Any]
"""Such as ("stealth", who) or ("alarm", room)."""


def _changes_in(event: Event) -> dict[Subject, Any]:
    match event:
        case told.Placed(who, room):
            return {("room", who): room}
        case told.Escaped(who):
            return {("room", who): None}
        case told.StealthChanged(who, stealth):
            return {("stealth", who): stealth}
        case told.GuardPosted(floor, room) | told.GuardStepped(floor, room):
            return {("guard", floor - 1): room}
        case told.GuardTurned(floor, room):
            return {("goal", floor - 1): room}
        case told.GuardSpedUp(floor, speed):
            return {("speed", floor - 1): speed}
        case told.TurnBegan(who=who):
            return {("turn", None): who}
        case told.AlarmRaised(room):
            return {("alarm", room): True}
        case told.AlarmsStopped(rooms):
            return {("alarm", room): False for room in rooms}
        case told.RoomRevealed(room):
            return {("shown", room): True}
        case told.Marked(rooms=rooms):
            return {("marked", room): True for room in rooms}
    return {}


def _values_before(events: Sequence[Event], end: int) -> dict[Subject, Any]:
    """Of whatever has changed since. What had no value yet is None."""
    wanted = {subject for event in events[end:] for subject in _changes_in(event)}
    values: dict[Subject, Any] = dict.fromkeys(wanted)
    for event in reversed(events[:end]):
        if not wanted:
            break
        values |= {subject: value for subject, value in _changes_in(event).items() if subject in wanted}
        wanted -= _changes_in(event).keys()
    return values


class Moment:
    """The position after the first `end` events."""

    def __init__(self, game: Table, events: Sequence[Event], end: int) -> None:
        self._game = game
        self._then = _values_before(events, end)
        building = game.building
        self.hidden = PLAN.cells - self._rooms("shown", PLAN.cells - building.hidden)
        self.alarms = self._rooms("alarm", building.alarms)
        self.marked = self._rooms("marked", building.marked)
        self._whereabouts = [(burglar, self.room_of(burglar)) for burglar in game.crew]
        self.is_current_turn = ("turn", None) not in self._then
        self.active = game.burglar(self._then.get(("turn", None)) or game.active.who)

    def _rooms(self, kind: str, rooms: Cells) -> Cells:
        """Those that were switched on, given those that now are."""
        for (changed, room), was_on in self._then.items():
            if changed == kind:
                rooms = rooms.plus(room) if was_on else rooms.minus(room)
        return rooms

    def _value(self, subject: Subject, now: T, at_first: T) -> T:
        value: T | None = self._then.get(subject, now)
        return at_first if value is None else value

    def room_of(self, burglar: Burglar) -> Cell | None:
        return self._value(("room", burglar.who), burglar.position, None)

    def is_on_roof(self, burglar: Burglar) -> bool:
        return burglar.is_on_roof and ("room", burglar.who) not in self._then

    def burglars_in(self, room: Cell) -> list[Burglar]:
        return [burglar for burglar, place in self._whereabouts if place == room]

    def people_on(self, floor: int) -> tuple[object, ...]:
        """Return who stands where on a floor and where its guard is going, as a key for `@reused` parts."""
        crew = ((each.who, room.index) for each, room in self._whereabouts if room and room.z == floor)
        return self.guard_room(floor), self.destination(floor), *crew

    def stealth(self, burglar: Burglar) -> int:
        return self._value(("stealth", burglar.who), burglar.stealth, STARTING_STEALTH)

    def guard_room(self, floor: int) -> Cell | None:
        return self._value(("guard", floor), self._game.guards[floor].position, None)

    def destination(self, floor: int) -> Cell | None:
        return self._value(("goal", floor), self._game.guards[floor].destination, None)

    def speed(self, floor: int) -> int:
        return self._value(("speed", floor), self._game.guards[floor].speed, STARTING_SPEEDS[floor])
