"""What a Move or the end of a turn is known to bring on the crew, so that the table can warn of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from playtable.games.heist import moving, rooms
from playtable.games.heist.crew import Burglar
from playtable.games.heist.table import Table
from playtable.rules import Cell


@dataclass(frozen=True)
class Hazard:
    kind: Literal["caught", "seen", "alarm", "roll"]
    text: str

    @property
    def warning(self) -> str:
        """The text, if the harm is certain and lasting, so that a player must confirm the step."""
        return self.text if self.kind in ("caught", "seen") else ""


def hazard_of(game: Table, origin: Cell, room: Cell) -> Hazard | None:
    """Return the worst that is known to await the active burglar on a Move between two rooms."""
    me = game.active
    if moving.is_seen_entering(game, me, room):
        return _sighting(game, me, room)
    if sensor := _sensor_left(game, origin) or _sensor_entered(game, room):
        return Hazard("alarm", sensor)
    if isinstance(game.building.working_tile(room), rooms.Keypad) and room in game.building.shut_gates():
        return Hazard("roll", f"The Keypad in {room} opens only on a 6, and each roll takes 1 action.")
    return None


def _sighting(game: Table, burglar: Burglar, room: Cell) -> Hazard:
    seen = f"The guard will see {burglar} in {room}"
    if game.building.cover.get(room, 0) > 0:
        return Hazard("seen", f"{seen}, which costs a cover token.")
    if burglar.stealth > 0:
        return Hazard("seen", f"{seen}, which costs 1 stealth.")
    return Hazard("caught", f"{seen}. With no stealth left, that loses the game.")


def _can_trip(game: Table, room: Cell) -> bool:
    return game.can_raise_alarm(room) and not game.is_jammed(game.active, room)


def _sensor_left(game: Table, room: Cell) -> str:
    me = game.active
    is_armed = me.has_armed_sensor or room != me.position
    if (
        isinstance(game.building.working_tile(room), rooms.MotionSensor)
        and is_armed
        and _can_trip(game, room)
    ):
        return f"Leaving {room} this turn trips its Motion Sensor."
    return ""


def _sensor_entered(game: Table, room: Cell) -> str:
    me, tile = game.active, game.building.working_tile(room)
    if tile is None or not game.can_raise_alarm(room) or any(item.foils(tile) for item in me.items):
        return ""
    match tile:
        case rooms.Laser() | rooms.PrintScanner():
            trips = _can_trip(game, room)
        case rooms.MetalDetector():
            trips = bool(me.items)
        case rooms.Camera():
            posts = [guard.room for guard in game.guards if guard.is_awake]
            is_watched = any(isinstance(game.building.working_tile(post), rooms.Camera) for post in posts)
            trips = is_watched and game.camera_outage is None and not game.is_cloaked(me)
        case _:
            trips = any(item.trips(tile) for item in me.items)
    return f"Entering {room} trips its {tile.name}." if trips else ""


def warning_of_ending(game: Table, route: list[Cell]) -> str:
    """Return a warning if the guard's next steps take it to a burglar who has nothing left to lose."""
    for burglar in game.inside():
        lines = game.sight_lines(burglar.room)
        sightings = sum(room in lines for room in route)
        if sightings > burglar.stealth + game.building.cover.get(burglar.room, 0):
            return (
                f"On its present route the guard catches {burglar} in {burglar.room}, and the game is lost."
            )
    return ""
