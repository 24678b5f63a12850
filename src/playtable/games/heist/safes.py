"""Cracking a safe."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

from playtable.games.heist.cards import Item
from playtable.games.heist.crew import Burglar
from playtable.games.heist.happenings import DiceThrown, LootDrawn, Marked
from playtable.games.heist.plan import above_and_below, row_and_column
from playtable.games.heist.table import Table
from playtable.games.heist.tools import STETHOSCOPE
from playtable.rules import Cell

MOST_DICE: Final = 6
DIE_PRICE: Final = 2
FACES: Final = range(1, 7)


@dataclass(frozen=True)
class TurnedDie:
    old: int
    new: int


TURNED_DICE: Final = tuple(TurnedDie(old, new) for old in FACES for new in FACES if new != old)


def can_work_on(game: Table, burglar: Burglar, floor: int) -> bool:
    safe = game.safes[floor]
    if safe.room is None or safe.is_open:
        return False
    if burglar.role.cracks_through_floors and safe.room in above_and_below(burglar.room):
        return True
    return safe.room == burglar.room


def has_clearance(game: Table, roller: Burglar, floor: int) -> bool:
    """Whether every item, carried or lying about, allows a Roll."""
    safe = game.safes[floor]
    return all(
        item.allows_roll(carrier, roller, safe) for carrier in game.crew for item in carrier.items
    ) and all(lying.item.allows_roll(None, roller, safe) for lying in game.building.lying)


def roll_for(game: Table, roller: Burglar, floor: int) -> None:
    building, safe = game.building, game.safes[floor]
    assert safe.room is not None
    faces = game.throw(roller, safe.dice)
    game.log(DiceThrown(roller.who, tuple(faces), safe.room))
    if game.can_use(roller, STETHOSCOPE):
        _offer_stethoscope(game, roller, faces)

    combination = row_and_column(safe.room)
    unmarked = combination - building.hidden - building.marked
    matched = unmarked.where(lambda room: building.rooms[room].number in faces)
    building.marked |= matched
    game.log(Marked(safe.room, tuple(faces), matched, len(combination & building.marked)))
    if combination <= building.marked:
        _open(game, roller, safe.room)


def _offer_stethoscope(game: Table, roller: Burglar, faces: list[int]) -> None:
    choices = [turned for turned in TURNED_DICE if turned.old in faces]
    turned = game.may_choose(roller.seat, "Use the Stethoscope to turn a die?", choices)
    if turned is not None:
        game.use_up(roller, STETHOSCOPE)
        faces[faces.index(turned.old)] = turned.new


def _open(game: Table, roller: Burglar, room: Cell) -> None:
    game.safes[room.z].is_open = True
    loot = game.loot.draw()
    game.log(LootDrawn(loot, room.z + 1))
    _take_out(game, roller, loot, room)
    loot.on_draw(game, room)
    tool = game.draw_tool(roller)
    if tool is not None:
        _take_out(game, roller, tool, room)
    for guard in game.guards[: room.z + 1]:
        guard.speed_up(game)


def _take_out(game: Table, roller: Burglar, item: Item, room: Cell) -> None:
    if roller.room == room:
        game.receive(roller, item)
    else:
        game.lay(item, room)
