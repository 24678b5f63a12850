"""How likely a burglar is to be seen."""

from __future__ import annotations

from typing import Final

from playtable.games.heist.crew import Burglar
from playtable.games.heist.rooms import HeatSensor
from playtable.games.heist.table import Table
from playtable.rules import Cell

_SIGHTING: Final = (45.0, 18.0, 13.0, 10.0, 8.0)
"""What being seen costs, by the stealth that the burglar has."""

_PASSING_BY: Final = (0.15, 0.2, 0.15, 0.1, 0.07, 0.05, 0.04)
"""The chance that a guard with a new destination walks through a room, by its distance, for each way in."""


def sighting_cost(game: Table, burglar: Burglar, room: Cell) -> float:
    if game.building.cover.get(room, 0) > 0:
        return 1.5
    return _SIGHTING[min(burglar.stealth, len(_SIGHTING) - 1)]


def stealth_worth(burglar: Burglar) -> float:
    return sum(_SIGHTING[min(level, len(_SIGHTING) - 1)] for level in range(1, burglar.stealth + 1))


def exposure(game: Table, burglar: Burglar, room: Cell) -> float:
    """The sightings to expect from waiting in a room until the burglar's next turn."""
    building, guard = game.building, game.guards[room.z]
    if not guard.is_awake:
        return 0.25
    phases = 1
    for other in game.inside():
        if other is not burglar and other.room.z == room.z:
            phases += 1
    if guard.has_snack:
        phases -= 1
    steps = phases * guard.speed + len(building.alarms_on(room.z))
    if phases == 0:
        return 0.0

    lines = game.sight_lines(room)
    sightings = 0.0
    for stop in guard.route:
        if steps > 0 and stop in lines:
            sightings += 1.0
        steps -= 1
    if room in building.alarms and room != guard.destination:
        sightings += 0.7
    if steps > 0:
        distance = building.distance(guard.route[-1], room)
        ways_in = len(building.open_neighbours(room))
        if distance == 0:
            sightings += 0.1 if steps > 2 else 0.0
        elif distance <= steps:
            chance = _PASSING_BY[min(distance, len(_PASSING_BY) - 1)]
            sightings += chance * (0.65 * ways_in - 0.2)
    return sightings


def risk(game: Table, burglar: Burglar, room: Cell, actions: int) -> float:
    """What the guard will cost a burglar who is in this room, with some actions left to get clear."""
    least = exposure(game, burglar, room) * sighting_cost(game, burglar, room)
    if isinstance(game.building.working_tile(room), HeatSensor):
        least += 0.8 * sighting_cost(game, burglar, room)
    if actions == 0 or least < 0.5:
        return least
    if actions >= 3:
        return 0.5
    for refuge in game.building.open_neighbours(room):
        if game.has_guard(refuge) or refuge in game.building.shut_gates():
            continue
        detour = 2.0 if refuge in game.building.hidden else 1.0
        there = exposure(game, burglar, refuge) * sighting_cost(game, burglar, refuge)
        least = min(least, detour + there)
    return least if actions == 1 else min(least, 0.5 + 0.4 * least)
