"""Where a burglar may Move or Peek, and the steps of a Move."""

from __future__ import annotations

from playtable.games.heist.cards import Entry
from playtable.games.heist.crew import Burglar
from playtable.games.heist.happenings import Blocked, Dropped, Moved
from playtable.games.heist.plan import TOP_FLOOR, above_and_below, only
from playtable.games.heist.rooms import Atrium, Duct, Walkway, WallHatch
from playtable.games.heist.table import Table
from playtable.rules import ABOVE, BELOW, Cell, Cells


def lower_ends(game: Table) -> Cells:
    """The rooms from which a stair link is known to lead up."""
    building = game.building
    ends = building.stairs
    if game.rope_trick is not None:
        for room, tile in building.rooms.items():
            if isinstance(tile, Walkway):
                ends = ends.plus(room)
    return ends


def across_stairs(game: Table, room: Cell) -> Cells:
    ends = lower_ends(game)
    return (only(room) & ends).shifted(ABOVE) | (only(room).shifted(BELOW) & ends)


def one_hop(game: Table, room: Cell) -> Cells:
    """The open neighbours, and the rooms across a stair link."""
    return game.building.open_neighbours(room) | across_stairs(game, room)


def on_foot(game: Table, room: Cell) -> Cells:
    return one_hop(game, room) if game.stair_lockdown is None else game.building.open_neighbours(room)


def ways_out(game: Table, burglar: Burglar, room: Cell) -> Cells:
    """Where a Move leads from a room, whatever its price."""
    building = game.building
    tile = building.working_tile(room)
    ways = on_foot(game, room)
    if isinstance(tile, Walkway):
        ways |= only(room).shifted(BELOW)
    if not any(item.is_bulky for item in burglar.items):
        for walled_off in building.behind_walls(room) - building.hidden:
            if isinstance(building.working_tile(walled_off), WallHatch):
                ways = ways.plus(walled_off)
        if isinstance(tile, Duct):
            for other, other_tile in building.rooms.items():
                if isinstance(other_tile, Duct) and other != room:
                    ways = ways.plus(other)
    return ways


def within_peek(game: Table, room: Cell) -> Cells:
    tile = game.building.working_tile(room)
    rooms = one_hop(game, room)
    if isinstance(tile, Walkway):
        rooms |= only(room).shifted(BELOW)
    if isinstance(tile, Atrium):
        rooms |= above_and_below(room)
    return rooms & game.building.hidden


def is_drop(game: Table, burglar: Burglar, target: Cell) -> bool:
    return burglar.room.step(BELOW) == target and isinstance(game.building.rooms[burglar.room], Walkway)


def price(game: Table, burglar: Burglar, target: Cell) -> int:
    """A hidden room counts as 1, which is all that it takes to try."""
    if is_drop(game, burglar, target):
        return 1
    tile = game.building.working_tile(target)
    actions = 1 if tile is None else tile.price(game, target)
    for item in burglar.items:
        actions += item.extra_price(game, target)
    return actions


def can_reach_roof(game: Table, burglar: Burglar) -> bool:
    return (
        burglar.room.z == TOP_FLOOR
        and all(safe.is_open for safe in game.safes)
        and burglar.room in lower_ends(game)
        and game.stair_lockdown is None
        and not game.building.has_loot_lying()
    )


def make_move(
    game: Table, burglar: Burglar, target: Cell, *, is_assisted: bool = False, is_unseen: bool = False
) -> None:
    building, origin = game.building, burglar.room
    drops = is_drop(game, burglar, target)
    entry = Entry(burglar, target, target in building.hidden, is_assisted)

    game.reveal(target)
    tile = None if drops else building.working_tile(target)

    cost = 0 if is_assisted else price(game, burglar, target)
    if cost > game.this_turn.actions or (tile is not None and not tile.admits(game, entry)):
        game.this_turn.spend(0 if is_assisted else 1)
        game.log(Blocked(burglar.who, target))
        return

    game.this_turn.spend(cost)
    game.log(Dropped(burglar.who, target) if drops else Moved(burglar.who, target))
    left = building.working_tile(origin)
    if left is not None:
        left.on_exit(game, burglar, origin)

    game.arrive(burglar, target)

    if tile is not None and not any(item.foils(tile) for item in burglar.items):
        tile.on_entry(game, entry)
        for item in burglar.items:
            if item.trips(tile):
                game.raise_alarm(target)
    has_fallen = burglar.room != target

    if not has_fallen and not is_unseen and is_seen_entering(game, burglar, target):
        game.spot(burglar)


def is_seen_entering(game: Table, burglar: Burglar, room: Cell) -> bool:
    lines = game.sight_lines(room)
    for item in burglar.items:
        lines |= item.exposed_to(game, room)
    return not game.is_cloaked(burglar) and any(guard.position in lines for guard in game.guards)
