"""What the latest events add to a position: who played each card, and what was just turned over."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Final

from playtable.engine.display.layout.inventory import Face, Zone
from playtable.engine.display.layout.stock.reading import Reader
from playtable.engine.display.layout.usage import usage_of
from playtable.rules.events import Acted, Answered, CardsMoved, Event, Revealed, Rolled
from playtable.rules.schema.nodes import titled
from playtable.rules.schema.project import project_value
from playtable.scene import Viewer

if TYPE_CHECKING:
    from playtable.engine.state import State

_STEPS_A_SEAT: Final = 4
"""How far back to read, so that a late move costs what an early one does."""
_MOST_SHOWN: Final = 12


class Recent:
    def __init__(self, state: State, viewer: Viewer) -> None:
        self._state = state
        self._viewer = viewer

    @functools.cached_property
    def _events(self) -> list[Event]:
        viewer = self._viewer
        since = max(0, viewer.step - _STEPS_A_SEAT * len(viewer.names))
        return self._state.events(viewer.seat, names=viewer.names, since=since) if viewer.step else []

    def _face(self, value: object) -> Face:
        seat = self._viewer.seat
        return Reader(self._viewer.names, seat, usage_of(self._state.game._build)).face(
            project_value(self._state.game._build.schema, value, seat)
        )

    def players_of(self, zone: Zone) -> list[int]:
        """Return who played each card of a shared zone, if all came from hands, as a trick's do."""
        names = [face.name for face in zone.faces if face is not None]
        if zone.seat is not None or not 0 < len(names) == len(zone.faces) <= len(self._viewer.names):
            return []
        played, seats = self._played.copy(), list[int]()
        for name in reversed(names):
            latest = next((each for each in reversed(played) if each[0] == name), None)
            if latest is None:
                return []
            played.remove(latest)
            seats.insert(0, latest[1])
        return seats

    @functools.cached_property
    def _played(self) -> list[tuple[str, int]]:
        return [
            (self._face(card).name, event.source.owner)
            for event in self._events
            if isinstance(event, CardsMoved) and event.source and event.source.owner is not None
            if event.target is None or event.target.owner is None
            for card in event.cards
            if card is not None
        ]

    def roll(self) -> tuple[int, list[int]]:
        """Return the latest step at which dice were rolled, and their faces."""
        rolls = [event for event in self._events if isinstance(event, Rolled)]
        step = rolls[-1].step if rolls else 0
        return step, [face for event in rolls if event.step == step for face in event.faces][:_MOST_SHOWN]

    def reveals(self) -> list[Zone]:
        """Return what was last turned over, until this seat acts. The rules may have swept it up."""
        viewer, found = self._viewer, list[Revealed]()
        if not self._state._has_secrets():
            return []
        for event in self._events:
            if isinstance(event, Acted | Answered) and event.seat == viewer.seat:
                found = []
            elif isinstance(event, Revealed):
                found = [*(each for each in found if each.step == event.step), event]
        zones: dict[tuple[str, int | None], list[Face]] = {}
        for event in found:
            place = event.place
            owner = "" if place is None or place.owner is None else viewer.names[place.owner]
            title = owner or (titled(place.name) if place else "")
            zones.setdefault((title, None if place is None else place.owner), []).extend(
                map(self._face, event.values[:_MOST_SHOWN])
            )
        return [
            Zone(title, faces[:_MOST_SHOWN], seat, is_loose=True) for (title, seat), faces in zones.items()
        ]
