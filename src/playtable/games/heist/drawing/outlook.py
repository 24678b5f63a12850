"""What one person is looking at: which beat, floor and room, and what their next click means.

The page's selection holds `room`; `menu`, an open dialog; `aim`, the start of an action that wants a room;
and during a walk `via` and `step`, the room and step that it should have reached. Its memory holds `told`,
how many events have been shown; `floor`, which counts while `floor_for` is current; `cheats` and `closed`.
"""

from __future__ import annotations

import bisect
import functools
from dataclasses import dataclass, field
from typing import Final, Literal, TypeVar

from playtable.games.heist.cards import Card
from playtable.games.heist.drawing.beats import Beat, beats_from
from playtable.games.heist.drawing.hazards import hazard_of
from playtable.games.heist.drawing.moment import Moment
from playtable.games.heist.events import EVENTS
from playtable.games.heist.game import Heist
from playtable.games.heist.happenings import EventDrawn, GuardStepped, GuardStopped, TurnBegan
from playtable.games.heist.moving import lower_ends
from playtable.games.heist.plan import FLOORS, PLAN
from playtable.games.heist.tools import TOOLS
from playtable.rules import Answered, Cell, Cells, Detail, Event, Walls
from playtable.scene import Play, Remember, Select, Viewer

E = TypeVar("E", bound=Event)

ROOMS_BY_NAME: Final = {room.name: room for room in PLAN.cells}
_FLOOR_BITS: Final = [PLAN.layer(floor).bits for floor in FLOORS]
_WIDE: Final = (950, 550)
"""The room that panels on both sides of the board need."""
_TALL: Final = 700
_LOW: Final = 600


@dataclass(frozen=True)
class Maze:
    """The walls as a key for caches. Each picture has its own copy of them."""

    arrangement: object
    walls: Walls = field(compare=False)


class Outlook:
    def __init__(self, game: Heist, viewer: Viewer) -> None:
        self.game = game
        self.viewer = viewer
        self.compact = viewer.compact or viewer.width < _WIDE[0] or viewer.height < _WIDE[1]
        self.is_short = viewer.height < _TALL
        self.is_low = viewer.height < _LOW
        self.maze = Maze(game.building.walls.arrangement, game.building.walls)
        self.events = [event for event in viewer.events if not isinstance(event, Detail)]
        self.told = self._told()
        self.beats = [beat for beat in beats_from(self.events, self.told) if self._is_news(beat)]
        self.beat = self.beats[0] if self.beats else None
        self.now = Moment(game, self.events, len(self.events) if self.beat is None else self.beat.end)
        self.actions = [] if self.beats else list(viewer.actions)
        """Nothing can be played until the table has caught up."""
        hinted = str(viewer.selection.get("hint")).split()
        named = hinted[-1] if hinted[0] in ("move", "peek") else viewer.selection.get("room")
        self.selected = ROOMS_BY_NAME.get(str(named))
        self.menu = "" if self.beats else str(viewer.selection.get("menu", ""))
        self.aim = "room" if viewer.prompt else str(viewer.selection.get("aim", ""))
        self.is_put_aside = viewer.memory.get("closed") == viewer.step
        self.targets = self.targets_of(self.aim)
        self.focus = self._focus()
        home = self._home_floor()
        self._occasion = f"{game.turns_played} {home} {self.beat.start if self.beat else ''}"
        chosen = viewer.memory.get("floor") if viewer.memory.get("floor_for") == self._occasion else None
        self.floor = chosen if isinstance(chosen, int) and chosen in FLOORS else home

    @functools.cached_property
    def cards(self) -> dict[str, Card]:
        return {card.name: card for card in (*TOOLS, *EVENTS, *self.game.tools.cards.pack.cards)}

    @functools.cached_property
    def scenery(self) -> list[tuple[object, ...]]:
        """For each floor, all that its rooms show but for the people, as a key for `@reused` parts."""
        game, building, now = self.game, self.game.building, self.now
        sets: tuple[Cells, ...] = (now.hidden, now.alarms, now.marked, building.marked, building.disabled)
        sets += (building.emptied_workshops, building.unlocked_keypads)
        shared: tuple[object, ...] = (
            self.compact,
            building.walls.arrangement,
            lower_ends(game).bits,
            game.bird,
            game.entrance,
        )
        shared += (*building.cover.items(), *building.hack_tokens.values(), *building.lying)
        tiles: list[list[object]] = [[] for _ in FLOORS]
        for room, tile in building.rooms.items():
            tiles[room.z] += (room.index, tile)
        return [
            (
                floor,
                shared,
                safe.room,
                safe.dice,
                safe.is_open,
                *(each.bits & mask for each in sets),
                *tiles[floor],
            )
            for floor, safe, mask in zip(FLOORS, game.safes, _FLOOR_BITS, strict=True)
        ]

    def latest(self, kind: type[E]) -> E:
        return next(event for event in reversed(self.events) if isinstance(event, kind))

    @property
    def last_action(self) -> int:
        """Where the events of the latest action begin."""
        return bisect.bisect_left(self.events, self.viewer.step, key=lambda event: event.step)

    def _told(self) -> int:
        told = self.viewer.memory.get("told")
        if not self.viewer.live or not isinstance(told, int):
            return len(self.events)
        # Somebody who has been away is shown the last round, and no more.
        turns = [index for index, event in enumerate(self.events) if isinstance(event, TurnBegan)]
        return min(max(told, [0, *turns][-len(self.game.crew) - 1 :][0]), len(self.events))

    def _is_news(self, beat: Beat) -> bool:
        viewer = self.viewer
        if beat.kind == "move":
            return beat.seat != viewer.seat
        if beat.kind not in ("tool", "look"):
            return True
        # Whoever is asked about cards sees them in the question.
        if beat.end == len(self.events):
            return viewer.prompt is None
        answer = self.events[beat.end]
        return not (isinstance(answer, Answered) and answer.seat == viewer.seat)

    def _focus(self) -> Cell | None:
        if self.beat is not None and self.beat.floor is not None:
            return self.now.guard_room(self.beat.floor)
        if self.beat is not None and self.beat.kind == "move":
            return self.beat.room
        result = self.viewer.result
        if self.beat is None and result is not None and "room" in result["details"]:
            return ROOMS_BY_NAME[result["details"]["room"]]
        return self.now.room_of(self.now.active)

    def _home_floor(self) -> int:
        if self.focus is None:
            return FLOORS[-1] if self.now.is_on_roof(self.now.active) else 0
        floors = [room.z for room in self.targets] if self.viewer.prompt else []
        return floors[0] if floors and self.focus.z not in floors else self.focus.z

    @property
    def phase(self) -> Literal["Burglar", "Event", "Guard"]:
        for event in reversed(self.events[: None if self.beat is None else self.beat.end]):
            if isinstance(event, TurnBegan):
                break
            if isinstance(event, EventDrawn):
                return "Event"
            if isinstance(event, GuardStepped | GuardStopped):
                return "Guard"
        return "Burglar"

    # What can be done

    def starting(self, words: str) -> list[str]:
        """The legal actions that begin with these words."""
        return [action for action in self.actions if f"{action} ".startswith(f"{words} ")]

    def targets_of(self, words: str) -> dict[Cell, str]:
        """The rooms that make a legal action of these words, each with that action."""
        rests = {action.removeprefix(f"{words} "): action for action in self.starting(words)}
        return {ROOMS_BY_NAME[rest]: action for rest, action in rests.items() if rest in ROOMS_BY_NAME}

    # Clicks

    def play(self, action: str, *, floor: int | None = None, **selection: str | int) -> Play | None:
        """Afterwards the view is on `floor`, or else on the active burglar's."""
        if action not in self.actions:
            return None
        room = ROOMS_BY_NAME.get(action.removeprefix("move "))
        hazard = None if room is None else hazard_of(self.game, self.game.active.room, room)
        memory = {"told": len(self.events), **self._viewing(floor)}
        return Play(action, warning=hazard.warning if hazard else "", select=selection, remember=memory)

    def move(self, room: Cell) -> Play | None:
        """Return the last step of a walk. A room that it reveals stays selected, so that it is described."""
        return (
            self.play(f"move {room}", room=room.name)
            if room in self.now.hidden
            else self.play(f"move {room}")
        )

    def peek(self, room: Cell) -> Play | None:
        return self.play(f"peek {room}", floor=room.z, room=room.name)

    def _viewing(self, floor: int | None) -> dict[str, str | int]:
        return {"floor_for": ""} if floor is None else {"floor": floor, "floor_for": self._occasion}

    def show_floor(self, floor: int) -> Remember | None:
        return Remember(self._viewing(floor)) if floor in FLOORS else None

    def take_aim(self, words: str) -> Select | None:
        floors = [room.z for room in self.targets_of(words)]
        if not floors:
            return None
        return Select(
            {"aim": words}, remember=self._viewing(self.floor if self.floor in floors else floors[0])
        )

    def go_past(self, beat: Beat) -> Remember:
        return Remember({"told": beat.end})

    def put_aside(self) -> Remember:
        """Hide the question or the result, which covers the board, or bring it back."""
        return Remember({"closed": -1 if self.is_put_aside else self.viewer.step})

    def catch_up(self) -> Remember:
        return Remember({"told": len(self.events)})
