"""Where each burglar should be going, and how much work is left."""

from __future__ import annotations

import functools
import math
from typing import Final

from playtable.games.heist.building import Building
from playtable.games.heist.cards import Loot
from playtable.games.heist.crew import Burglar
from playtable.games.heist.loot import VAULT_PASS
from playtable.games.heist.plan import FLOORS, NOWHERE, PLAN, only, row_and_column
from playtable.games.heist.safes import DIE_PRICE, MOST_DICE
from playtable.games.heist.table import Table
from playtable.rules import ABOVE, Cell, Cells

_GATE: Final = 3
ROOF: Final = 3
CLIMB: Final = 4
"""The steps that it takes to cross a floor whose stairs are yet to be found."""


@functools.cache
def _cracking(numbers: int, dice: int, extra: int) -> float:
    """The actions to expect until so many different numbers have come up, adding dice when it pays."""
    if numbers == 0:
        return 0.0
    adding = DIE_PRICE + _cracking(numbers, dice + 1, extra) if dice < MOST_DICE else math.inf
    if dice == 0:
        return adding
    chances = [0.0] * numbers + [1.0]
    for _ in range(dice + extra):
        for left in range(1, numbers + 1):
            chances[left - 1] += chances[left] * left / 6
            chances[left] *= 1 - left / 6
    onward = sum(chances[left] * _cracking(left, dice, extra) for left in range(numbers))
    return min(adding, (1 + onward) / (1 - chances[numbers]))


CRACKING: Final = tuple(
    tuple(tuple(_cracking(numbers, dice, extra) for dice in range(MOST_DICE + 2)) for numbers in range(7))
    for extra in (0, 1)
)


def numbers_wanted(game: Table, safe: Cell) -> int:
    """How many different numbers a safe still needs, guessing at the hidden rooms."""
    unmarked = row_and_column(safe) - game.building.marked
    faces = 0
    for room in unmarked - game.building.hidden:
        faces |= 1 << game.building.rooms[room].number
    known = faces.bit_count()
    return min(6, known + (2 * len(unmarked & game.building.hidden) + 2) // 3)


def target_floor(game: Table, burglar: Burglar) -> int:
    """Burglars spread over the shut safes, since a guard moves once for each burglar on its floor."""
    for lying in game.building.lying:
        if isinstance(lying.item, Loot) and is_errand_for(game, burglar, lying.item, lying.room):
            return lying.room.z
    rank = 0
    for other in game.inside():
        if other is not burglar and _stays_lower(other, burglar):
            rank += 1
    target = ROOF
    for floor in FLOORS:
        if not game.safes[floor].is_open:
            if rank < 0:
                break
            target = floor
            rank = -1 if _has_vault_pass(game) else rank - 1
    return target


def _stays_lower(other: Burglar, burglar: Burglar) -> bool:
    """On one floor, any fixed order will do."""
    if other.room.z != burglar.room.z:
        return other.room.z < burglar.room.z
    return other.who.value > burglar.who.value


def _has_vault_pass(game: Table) -> bool:
    return any(burglar.carries(VAULT_PASS) for burglar in game.crew)


def is_errand_for(game: Table, burglar: Burglar, loot: Loot, room: Cell) -> bool:
    """Whether nobody who could pick up this loot is on a nearer floor."""
    return game.can_hold(burglar, loot) and not any(
        game.can_hold(other, loot) and abs(other.room.z - room.z) < abs(burglar.room.z - room.z)
        for other in game.inside()
    )


def worth_revealing(game: Table, floor: int) -> Cells:
    """The hidden rooms that could be the Safe or the Stairs, or are in the combination."""
    building, safe = game.building, game.safes[floor]
    rooms = building.hidden & PLAN.layer(floor)
    if safe.room is None or not building.stairs & PLAN.layer(floor):
        return rooms
    return rooms & row_and_column(safe.room)


def goals(game: Table, burglar: Burglar, floor: int, target: int) -> Cells:
    """The rooms to make for on one floor."""
    building, rooms = game.building, PLAN.layer(floor)
    loot = NOWHERE
    for lying in building.lying:
        if lying.room.z == floor and isinstance(lying.item, Loot) and game.can_hold(burglar, lying.item):
            loot = loot.plus(lying.room)
    if loot:
        return loot
    if target != floor:
        links = building.stairs if target > floor else building.stairs.shifted(ABOVE)
        return links & rooms or building.hidden & rooms
    safe = game.safes[floor].room
    if safe is None:
        return building.hidden & rooms
    return row_and_column(safe) & building.hidden or only(safe)


def steps_to_go(game: Table, burglar: Burglar, room: Cell, target: int) -> int:
    """From a room to the burglar's next goal, by way of any floors between."""
    building = game.building
    ahead = goals(game, burglar, room.z, target)
    if not ahead:
        return 0
    goal, steps = _walk(building, room, ahead)
    if target == room.z:
        return steps
    next_floor = room.z + 1 if target > room.z else room.z - 1
    if next_floor == ROOF:
        return steps + 1
    beyond = PLAN.at(goal.x, goal.y, next_floor)
    if min(goal, beyond) in building.stairs:
        steps += _GATE if beyond in building.shut_gates() else 1
        return steps + steps_to_go(game, burglar, beyond, target)
    return steps + CLIMB * abs(target - room.z)


def _walk(building: Building, start: Cell, ahead: Cells) -> tuple[Cell, int]:
    """The nearest of some rooms and the actions that it takes, with `_GATE` for each shut gate."""
    gates = building.shut_gates()
    front = reached = only(start)
    soon = later = NOWHERE
    steps = 0
    while not front & ahead:
        found = NOWHERE
        for room in front:
            found |= building.open_neighbours(room)
        found -= reached
        reached |= found
        front, soon, later = (found - gates) | soon, later, found & gates
        steps += 1
    return (front & ahead).nth(0), steps


def work_left(game: Table, floor: int) -> float:
    """The actions that a floor still needs, apart from the walk to its first goal."""
    building, safe = game.building, game.safes[floor]
    hidden = building.hidden & PLAN.layer(floor)
    if safe.room is None:
        return 1.5 * len(hidden) + CRACKING[0][5][0] + 16
    combination = row_and_column(safe.room)
    work = 0.0
    if not building.stairs & PLAN.layer(floor):
        work += 3 + 1.0 * len(hidden - combination)
    if not safe.is_open:
        work += 8 + 1.2 * CRACKING[0][numbers_wanted(game, safe.room)][safe.dice]
        if combination & hidden:
            work += 2 + 2.0 * len(combination & hidden)
    return work
