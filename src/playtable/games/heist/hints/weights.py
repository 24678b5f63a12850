"""How promising each action looks at a glance."""

from __future__ import annotations

import math
from typing import Final

from playtable.games.heist import moving
from playtable.games.heist.cards import Item, Loot, Tool, Who
from playtable.games.heist.crew import Burglar
from playtable.games.heist.hints import danger, goals
from playtable.games.heist.plan import row_and_column
from playtable.games.heist.rooms import (
    Keypad,
    Laser,
    MetalDetector,
    MotionSensor,
    PrintScanner,
    Workshop,
)
from playtable.games.heist.table import Table
from playtable.games.heist.tools import Cloak, DisguiseKit, FloorPlans, Malware, Pulse, Skates, Smoke
from playtable.rules import Cell

_KEENNESS: Final = 1.5
"""An action that gains 1 more than another is e to this power times as likely."""


def _weight(gain: float) -> float:
    return math.exp(_KEENNESS * max(gain, -40.0))


def _staying(game: Table, gain: float, cost: int) -> float:
    """The weight of an action that leaves the burglar where they are."""
    me = game.active
    return _weight(gain - danger.risk(game, me, me.room, game.this_turn.actions - cost))


def move(game: Table, room: Cell) -> float:
    me, building = game.active, game.building
    target = goals.target_floor(game, me)
    price = moving.price(game, me, room)
    left = game.this_turn.actions - price
    nearer = goals.steps_to_go(game, me, me.room, target) - goals.steps_to_go(game, me, room, target)
    gain = float(max(-2, min(nearer, 3))) - 0.5 * (price - 1)
    if room in building.hidden:
        gain += _news(game, room) - (0.7 if me.role.jams_sensors else 1.0) - (1.5 if left == 0 else 0.0)
    else:
        gain -= _toll(game, me, room, left)
    if moving.is_seen_entering(game, me, room):
        gain -= danger.sighting_cost(game, me, room)
    return _weight(gain - danger.risk(game, me, room, left))


def _toll(game: Table, me: Burglar, room: Cell, left: int) -> float:
    """What a revealed room's own rule costs on the way through."""
    building = game.building
    tile = building.working_tile(room)
    alarm = 0.7 * danger.sighting_cost(game, me, room) if left == 0 else 2.0 if left == 1 else 0.8
    if isinstance(tile, Workshop) and room not in building.emptied_workshops:
        return -2.0
    if isinstance(tile, Keypad) and room not in building.unlocked_keypads:
        return 1.0 + 0.7 * danger.risk(game, me, me.room, left)
    if isinstance(tile, MetalDetector) and me.items:
        return alarm
    if game.is_jammed(me, room):
        return 0.0
    if isinstance(tile, PrintScanner):
        return alarm
    if isinstance(tile, Laser):
        return alarm if left == 0 else 0.5
    return 0.4 if isinstance(tile, MotionSensor) else 0.0


def _news(game: Table, room: Cell) -> float:
    """What it is worth to reveal a room."""
    safe = game.safes[room.z].room
    if safe is not None and room in row_and_column(safe):
        return 1.6
    return 1.1 if room in goals.worth_revealing(game, room.z) else -0.2


def peek(game: Table, room: Cell) -> float:
    return _staying(game, _news(game, room), 1)


def escape(game: Table) -> float:
    return _weight(8.0)


def hack(game: Table) -> float:
    return _staying(game, 0.1, 1)


def add_die(game: Table, floor: int) -> float:
    safe = game.safes[floor - 1]
    assert safe.room is not None
    cracking = goals.CRACKING[game.active.role.extra_dice][goals.numbers_wanted(game, safe.room)]
    return _staying(game, 1.1 * (cracking[safe.dice] - cracking[safe.dice + 1]), 2)


def roll(game: Table, floor: int) -> float:
    room, building = game.safes[floor - 1].room, game.building
    assert room is not None
    can_mark = bool(row_and_column(room) - building.hidden - building.marked)
    return _staying(game, 1.5 if can_mark else -0.5, 1)


def ability(game: Table) -> float:
    me = game.active
    is_free_help = me.role.bird_distracts or (me.who is Who.ELECTRICIAN and not game.has_held_alarm)
    return _staying(game, 2.0 if is_free_help else -2.0 if me.role.cost == 0 else 0.1, me.role.cost)


def ability_on(game: Table, room: Cell) -> float:
    me = game.active
    if me.who is Who.SCOUT:
        return _staying(game, 1.5 + _news(game, room), 0)
    if me.role.bird_delays:
        return _staying(game, 2.0 if room in game.guard_of(me).route and room != game.bird else -2.0, 0)
    if me.who is Who.GYMNAST:
        target = goals.target_floor(game, me)
        nearer = goals.steps_to_go(game, me, me.room, target) - goals.steps_to_go(game, me, room, target)
        is_stranded = me.role.cost == 0 and game.this_turn.actions == 0
        return _weight(-10.0 if is_stranded else min(nearer - me.role.cost, 2))
    return _staying(game, -1.5, 0)


def ability_with(game: Table, who: Who) -> float:
    return _staying(game, -1.5, 1)


def ability_to_send(game: Table, who: Who, room: Cell) -> float:
    return _staying(game, -1.0, 1)


def use(game: Table, tool: Tool) -> float:
    me, actions = game.active, game.this_turn.actions
    is_cornered = danger.risk(game, me, me.room, actions) > 5
    if isinstance(tool, DisguiseKit):
        return _staying(game, 2.0 if me.stealth < 2 else -1.0, 0)
    if isinstance(tool, Skates | Cloak):
        return _staying(game, 4.0 if is_cornered else -2.0, 0)
    if isinstance(tool, Smoke):
        return _staying(game, 4.0 if is_cornered and actions == 0 else -3.0, 0)
    if isinstance(tool, Pulse):
        return _staying(game, 2.0 if is_cornered and game.building.alarms_on(me.room.z) else -3.0, 0)
    return _staying(game, -1.0, 0)


def use_on(game: Table, tool: Tool, room: Cell) -> float:
    if isinstance(tool, FloorPlans):
        return _staying(game, 3 * _news(game, room) - 4.0, 0)
    return _staying(game, 1.0 if isinstance(tool, Malware) else -1.5, 0)


def use_snack(game: Table, floor: int) -> float:
    me = game.active
    is_needed = floor - 1 == me.room.z and danger.risk(game, me, me.room, game.this_turn.actions) > 5
    return _staying(game, 4.0 if is_needed else -3.0, 0)


def use_floor_cutter(game: Table, way: str) -> float:
    me = game.active
    is_wanted = way == "up" and goals.target_floor(game, me) > me.room.z and game.this_turn.actions > 0
    return _staying(game, 1.5 if is_wanted else -4.0, 0)


def trade(game: Table, item: Item, who: Who) -> float:
    return _staying(game, -3.0, 0)


def pick_up(game: Table, item: Item) -> float:
    return _staying(game, 4.0 if isinstance(item, Loot) else 2.0, 0)


def end(game: Table) -> float:
    me = game.active
    waste = 0.3 * game.this_turn.actions + (1.0 if game.is_event_due() else 0.0)
    return _weight(-waste - danger.risk(game, me, me.room, 0))
