"""The 48 room tiles. The ways between rooms are in `moving`, and the safes in `safes`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Final

from playtable.games.heist.building import Circuit
from playtable.games.heist.cards import Entry, Tile
from playtable.games.heist.happenings import Fell, KeypadTried
from playtable.games.heist.plan import above_and_below
from playtable.rules import BELOW, Cell, Cells

if TYPE_CHECKING:
    from playtable.games.heist.crew import Burglar
    from playtable.games.heist.table import Table


class Safe(Tile):
    """Add dice and roll them to mark the six other rooms in this row and column. With all six marked,
    it opens."""

    def on_reveal(self, game: Table, room: Cell) -> None:
        game.safes[room.z].room = room


class Stairs(Tile):
    """Linked both ways to the room directly above. On floor 3 they lead to the roof."""

    def on_reveal(self, game: Table, room: Cell) -> None:
        game.building.stairs = game.building.stairs.plus(room)


class Walkway(Tile):
    """If your Move revealed it, you fall to the room below. From here you may Peek down, or drop down
    for 1 action, past any gate or entry effect."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        below = entry.room.step(BELOW)
        if entry.was_hidden and below is not None:
            game.log(Fell(entry.burglar.who))
            game.place(entry.burglar, below)


class Duct(Tile):
    """Once both Ducts are revealed, a Move leads from either to the other."""


class WallHatch(Tile):
    """Once revealed, it can be entered from any neighbour, wall or not. Walls still block the way out."""


class Gate(Tile):
    def on_reveal(self, game: Table, room: Cell) -> None:
        game.building.gates = game.building.gates.plus(room)


class BoltedDoor(Gate):
    """Entering costs 3 actions while it holds neither a burglar nor a guard."""

    def price(self, game: Table, room: Cell) -> int:
        return 1 if game.has_burglar(room) or game.has_guard(room) else 3


class Keypad(Gate):
    """To enter, roll a die, plus one for each failed attempt here this turn. Any 6 unlocks it for good.
    A failure costs 1 action."""

    def admits(self, game: Table, entry: Entry) -> bool:
        building = game.building
        if entry.room in building.unlocked_keypads:
            return True
        faces = game.throw(entry.burglar, 1 + game.this_turn.failed_keypads.count(entry.room))
        game.log(KeypadTried(entry.burglar.who, tuple(faces), entry.room))
        if 6 in faces:
            building.unlocked_keypads = building.unlocked_keypads.plus(entry.room)
            game.log(f"The Keypad in {entry.room} is unlocked.")
            return True
        game.this_turn.failed_keypads.append(entry.room)
        return False


class Sensor(Tile):
    is_sensor = True


class Laser(Sensor):
    """Trips on entry. If it was already revealed, you may spend 1 more action to prevent that. Hackable."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        was_revealed = not entry.was_hidden
        is_paid_by_planner = was_revealed and entry.burglar is not game.active
        if not is_paid_by_planner:
            may_pay = was_revealed and not entry.is_assisted and game.this_turn.actions > 0
            game.trip_hackable(entry.burglar, entry.room, Circuit.LASER, may_pay)


class MotionSensor(Sensor):
    """Trips if you enter it and Move out in the same turn. Hackable."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        entry.burglar.has_armed_sensor = True

    def on_exit(self, game: Table, burglar: Burglar, room: Cell) -> None:
        if burglar.has_armed_sensor:
            game.trip_hackable(burglar, room, Circuit.MOTION, False)


class PrintScanner(Sensor):
    """Trips on entry. Hackable."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        game.trip_hackable(entry.burglar, entry.room, Circuit.PRINT, False)


class MetalDetector(Sensor):
    """Trips on entry if you carry any tool or loot."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        if entry.burglar.items:
            game.raise_alarm(entry.room)


class HeatSensor(Sensor):
    """Trips if you end your actions here."""

    def on_actions_end(self, game: Table, room: Cell) -> None:
        game.raise_alarm(room)


class Camera(Sensor):
    """Trips if you enter it while a guard stands in another revealed Camera, or if a guard steps into
    one while you are here."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        if not game.is_cloaked(entry.burglar):
            for guard in game.guards:
                if guard.is_awake:
                    watch(game, guard.room, entry.room)


def watch(game: Table, guard_room: Cell, burglar_room: Cell) -> None:
    """Trip a burglar's Camera if the guard is in another."""
    if (
        game.camera_outage is None
        and guard_room != burglar_room
        and isinstance(game.building.working_tile(guard_room), Camera)
        and isinstance(game.building.working_tile(burglar_room), Camera)
    ):
        game.raise_alarm(burglar_room)


class Terminal(Tile):
    circuit: ClassVar[Circuit]


class LaserTerminal(Terminal):
    """Hack here to store up to 6 tokens. Each cancels one trip of a Laser."""

    circuit = Circuit.LASER


class MotionTerminal(Terminal):
    """Hack here to store up to 6 tokens. Each cancels one trip of a Motion Sensor."""

    circuit = Circuit.MOTION


class PrintTerminal(Terminal):
    """Hack here to store up to 6 tokens. Each cancels one trip of a Print Scanner."""

    circuit = Circuit.PRINT


class Workshop(Tile):
    """The first burglar to enter draws a tool."""

    def on_entry(self, game: Table, entry: Entry) -> None:
        building = game.building
        if entry.room not in building.emptied_workshops:
            building.emptied_workshops = building.emptied_workshops.plus(entry.room)
            game.gain_tool(entry.burglar)


class Washroom(Tile):
    """Starts with 3 cover tokens, each of which is lost in place of stealth by someone seen here."""

    def on_reveal(self, game: Table, room: Cell) -> None:
        game.building.add_cover(room, 3)


class Lobby(Tile):
    """A guard in an open neighbour sees in."""

    def exposed_to(self, game: Table, room: Cell) -> Cells:
        return game.building.open_neighbours(room)


class Atrium(Tile):
    """A guard directly above or below sees in. From here you may Peek up or down."""

    def exposed_to(self, game: Table, room: Cell) -> Cells:
        return above_and_below(room)


def _tiles(kind: type[Tile], *numbers: int) -> tuple[Tile, ...]:
    return tuple(kind(number) for number in numbers)


SAFES: Final = _tiles(Safe, 0) * 3
STAIRS: Final = _tiles(Stairs, 4, 5, 6)
OTHER_TILES: Final = (
    *_tiles(Walkway, 1, 2, 3),
    *_tiles(Duct, 5, 6),
    *_tiles(WallHatch, 1, 2),
    *_tiles(BoltedDoor, 1, 2, 3),
    *_tiles(Keypad, 4, 5, 6),
    *_tiles(Laser, 1, 2, 3),
    *_tiles(MotionSensor, 1, 2, 3),
    *_tiles(PrintScanner, 4, 5, 6),
    *_tiles(MetalDetector, 4, 5, 6),
    *_tiles(HeatSensor, 1, 2, 3),
    *_tiles(Camera, 1, 2, 3, 6),
    *_tiles(LaserTerminal, 5),
    *_tiles(MotionTerminal, 6),
    *_tiles(PrintTerminal, 4),
    *_tiles(Workshop, 3, 4),
    *_tiles(Washroom, 5),
    *_tiles(Lobby, 1, 2),
    *_tiles(Atrium, 3, 4),
)
TILES: Final = (*SAFES, *STAIRS, *OTHER_TILES)
