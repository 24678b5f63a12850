"""Descriptions of rooms, safes and guards, for the eye and for screen readers."""

from __future__ import annotations

from collections.abc import Iterator

from playtable.games.heist import moving
from playtable.games.heist.cards import Tile
from playtable.games.heist.display import short
from playtable.games.heist.drawing.kit import plural
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.drawing.routes import Patrol
from playtable.games.heist.plan import TOP_FLOOR, row_and_column
from playtable.games.heist.rooms import Safe, Terminal
from playtable.rules import BELOW, DOWN, LEFT, RIGHT, UP, Cell


def tile_in(look: Outlook, room: Cell) -> Tile | None:
    return None if room in look.now.hidden else look.game.building.rooms[room]


def links(look: Outlook, room: Cell) -> tuple[bool, bool]:
    """Whether a stair link is known to lead up, and down."""
    ends, below = moving.lower_ends(look.game), room.step(BELOW)
    return room in ends, below is not None and below in ends


def combination(look: Outlook, safe: Cell) -> list[tuple[str, bool]]:
    """Each number, or "?", and whether it is marked."""
    tiles = {room: tile_in(look, room) for room in row_and_column(safe)}
    return sorted(
        ("?" if tile is None else str(tile.number), room in look.now.marked) for room, tile in tiles.items()
    )


def safe_on(look: Outlook, floor: int) -> Cell | None:
    room = look.game.safes[floor].room
    return None if room is None or room in look.now.hidden else room


def is_open(look: Outlook, floor: int) -> bool:
    safe, building = look.game.safes[floor], look.game.building
    is_being_cracked = safe.room is not None and row_and_column(safe.room) & (
        building.marked - look.now.marked
    )
    return safe.is_open and not is_being_cracked


def safe_status(look: Outlook, floor: int) -> str:
    room = safe_on(look, floor)
    if is_open(look, floor):
        return "The safe is open."
    if room is None:
        return "The safe has not been found."
    wanted = [number for number, is_marked in combination(look, room) if not is_marked]
    known, hidden = [number for number in wanted if number != "?"], wanted.count("?")
    parts = [
        *(f"a {number}" for number in dict.fromkeys(known)),
        *[plural(hidden, "hidden number")] * bool(hidden),
    ]
    listed = " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
    dice = plural(look.game.safes[floor].dice, "die", "dice")
    return f"The safe has {dice}. Still to be rolled: {listed or 'nothing'}."


def guard_status(look: Outlook, floor: int, patrol: Patrol | None) -> str:
    guard = look.game.guards[floor]
    speed = f"The guard has speed {look.now.speed(floor)}"
    if patrol is None:
        return f"{speed} and is {'asleep' if look.now.guard_room(floor) is None else 'waiting'}."
    halt = "" if patrol.halt is None else f" Its next phase stops in {short(patrol.halt)}."
    snack = " It has a Snack." if guard.has_snack else ""
    return f"{speed}. Its route is {', '.join(map(short, patrol.rooms))}.{halt}{snack}"


def room_title(look: Outlook, room: Cell) -> str:
    tile = tile_in(look, room)
    return f"{'Hidden room' if tile is None else tile.name} · {room}"


def room_text(look: Outlook, room: Cell) -> str:
    tile, building = tile_in(look, room), look.game.building
    if tile is None:
        return "This room is hidden."
    notes = {
        "A Crowbar has turned it off.": room in building.disabled,
        "It is unlocked.": room in building.unlocked_keypads,
        "Its tool has been taken.": room in building.emptied_workshops,
        safe_status(look, room.z): isinstance(tile, Safe),
        **{f"The {each.item.name} lies here.": each.room == room for each in building.lying},
    }
    return " ".join([tile.text, *(note for note, holds in notes.items() if holds)])


def room_label(look: Outlook, room: Cell, patrol: Patrol | None) -> str:
    """All that the room shows."""
    return ", ".join(_features(look, room, patrol))


def _features(look: Outlook, room: Cell, patrol: Patrol | None) -> Iterator[str]:
    game, now, tile = look.game, look.now, tile_in(look, room)
    building = game.building
    yield f"{room} {'hidden' if tile is None else tile}"
    yield from map(str, now.burglars_in(room))
    up, down = links(look, room)
    cover = building.cover.get(room, 0)
    shown = {
        "guard": now.guard_room(room.z) == room,
        "alarm": room in now.alarms,
        "marked": room in now.marked,
        "on the guard's route": patrol is not None and room in patrol.rooms[1:-1],
        "guard's destination": now.destination(room.z) == room,
        "guard stops here": patrol is not None and patrol.halt == room,
        "stairs to the roof" if room.z == TOP_FLOOR else "stairs up": up,
        "stairs down": down,
        plural(cover, "cover token"): cover > 0,
        "bird": game.bird == room,
        "entrance": game.entrance == room,
    }
    yield from (feature for feature, is_shown in shown.items() if is_shown)
    if isinstance(tile, Terminal):
        yield plural(building.hack_tokens[tile.circuit], "hack token")
    yield from (each.item.name for each in building.lying if each.room == room)
    sides = {"north": UP, "east": RIGHT, "south": DOWN, "west": LEFT}
    beyond = building.open_neighbours(room)
    ways = [side for side, way in sides.items() if room.step(way) in beyond]
    yield f"open to the {' and '.join(ways)}"
