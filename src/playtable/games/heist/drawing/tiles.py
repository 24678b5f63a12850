"""One room, on a square whose top left corner is the origin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from playtable.games.heist import rooms
from playtable.games.heist.cards import Tile
from playtable.games.heist.display import short
from playtable.games.heist.drawing import words
from playtable.games.heist.drawing.art import card_emblem, pens, signs
from playtable.games.heist.drawing.art.pens import Emblem
from playtable.games.heist.drawing.art.rooms import OPEN_SAFE, ROOMS, UNLOCKED_KEYPAD
from playtable.games.heist.drawing.kit import counted, medallion, stamp
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.plan import row_and_column
from playtable.rules import Cell
from playtable.scene import Gradient, Group, Label, Path, Rect, Shape, mixed, reused

SIZE: Final = 130
_GROUND: Final = (-4, -4, SIZE + 8, SIZE + 8)
"""A floor runs on under the walls, so that an open side is only a seam."""
_BADGES: Final = ((112, 18), (112, 46), (18, 46), (83, 16), (52, 16), (82, 45), (49, 45), (65, 90), (65, 68))
_FLOORING: Final = "".join(f"M{at} -3v{SIZE + 6}M-3 {at}h{SIZE + 6}" for at in range(26, SIZE, 26))
_CORNERS: Final = "M10 24V10h14M106 10h14v14M120 106v14h-14M24 120H10v-14"

_COLOURS: Final[tuple[tuple[type[Tile] | tuple[type[Tile], ...], str], ...]] = (
    (rooms.Safe, "#f3c94f"),
    (rooms.Sensor, "#f2b0a4"),
    (rooms.Gate, "#c3c9d9"),
    (rooms.Terminal, "#a5dfb8"),
    ((rooms.Stairs, rooms.Walkway, rooms.Duct, rooms.WallHatch), "#a3d5e8"),
    ((rooms.Workshop, rooms.Washroom), "#d2c0ef"),
)


def colour_of(tile: Tile) -> str:
    return next((colour for family, colour in _COLOURS if isinstance(tile, family)), "#f0dcae")


def emblem_of(look: Outlook, room: Cell, tile: Tile) -> Emblem:
    if isinstance(tile, rooms.Safe) and words.is_open(look, room.z):
        return OPEN_SAFE
    return UNLOCKED_KEYPAD if room in look.game.building.unlocked_keypads else ROOMS.get(tile.name, ())


def facts_of(look: Outlook, room: Cell) -> tuple[object, ...]:
    """Return all that a room shows but for the people, as a key for `@reused` parts."""
    game, building, tile = look.game, look.game.building, words.tile_in(look, room)
    if isinstance(tile, rooms.Safe | rooms.Terminal):
        return room.index, look.scenery[room.z]
    sets = [
        look.now.alarms,
        look.now.marked,
        building.disabled,
        building.emptied_workshops,
        building.unlocked_keypads,
    ]
    return (
        *(room.index, tile, look.compact, words.links(look, room), tile and words.safe_on(look, room.z)),
        *(game.bird == room, building.cover.get(room), *building.lying),
        *[each.bits >> room.index & 1 for each in sets],
    )


def ground(look: Outlook, room: Cell) -> Shape:
    """Return what lies under the routes."""
    tile = words.tile_in(look, room)
    if tile is None:
        return _face_down(short(room))
    building = look.game.building
    word = "OFF" if room in building.disabled else "EMPTY" if room in building.emptied_workshops else ""
    height = 60 if isinstance(tile, rooms.Safe) else 52
    return _face_up(room, colour_of(tile), emblem_of(look, room, tile), height, word)


@reused
def _face_up(room: Cell, colour: str, sign: Emblem, height: int, word: str) -> Shape:
    """A room that is spent has a `word` across it."""
    emblem = stamp(sign, SIZE / 2, height, 66)
    emblem.opacity = 0.4 if word else 1
    light = Gradient((mixed(colour, "#ffffff", 0.62), colour), radial=True)
    parts: list[Shape] = [
        Rect(*_GROUND, fill=light),
        Path(_FLOORING, stroke="#1b213812", stroke_width=1),
        emblem,
    ]
    if word:
        ribbon: list[Shape] = [Rect(-33, -11, 66, 22, 4, fill=pens.INK), Label(0, 0, word, 15, bold=True)]
        parts.append(Group(ribbon, SIZE / 2, 50, rotate=-12))
    return Group(parts, key=f"tile {room}", entrance="flip")


@reused
def _face_down(name: str) -> Shape:
    parts = [
        Rect(*_GROUND, fill=Gradient(("#2a3b72", "#1c2851"), 60)),
        Path(_CORNERS, stroke="#3b4e8c", stroke_width=2),
        Label(SIZE / 2, 56, "?", 46, bold=True, fill="#4a5fa5"),
        Label(SIZE / 2, 112, name, 16, bold=True, fill="#93a4dc"),
    ]
    return Group(parts)


def fittings(look: Outlook, room: Cell) -> Iterator[Shape]:
    """What lies over the routes."""
    tile, spots = words.tile_in(look, room), list(_BADGES)
    if room in look.now.alarms:
        yield Rect(
            3, 3, SIZE - 6, SIZE - 6, 4, fill="#ff303033", stroke="#ff3b3b", stroke_width=6, pulse=True
        )
    if tile is not None:
        size = 18 if len(tile.name) < 12 and look.compact else 15 if len(tile.name) > 13 else 16
        halo = mixed(colour_of(tile), "#ffffff", 0.2)
        yield Label(SIZE / 2, 117, tile.name, size, bold=True, fill=pens.INK, stroke=halo, stroke_width=4)
    if isinstance(tile, rooms.Safe) and not words.is_open(look, room.z):
        yield Group(tumblers(look, room), 5, 4)
        spots = [spot for spot in spots if spot[1] > 30] + [spot for spot in spots if spot[1] <= 30]
    elif tile is not None and tile.number:
        yield _number(look, room, tile.number)
    for badge, (x, y) in zip(_badges(look, room, tile), spots, strict=False):
        yield Group([badge], x, y)


def tumblers(look: Outlook, safe: Cell) -> Iterator[Shape]:
    """The known combination, 120 across and 22 down. A marked number is ticked."""
    for place, (number, is_marked) in enumerate(words.combination(look, safe)):
        x = place * 20
        yield Rect(x + 0.5, 0, 19, 22, 3, fill=pens.GREEN if is_marked else "#0c1226")
        yield Label(x + 10, 11, number, 16, bold=True, fill=pens.INK if is_marked else pens.WHITE)
        if is_marked:
            yield stamp(signs.TICK, x + 15, 22, 10)


def _number(look: Outlook, room: Cell, number: int) -> Shape:
    """It is ringed while the floor's safe wants it."""
    safe, is_marked = words.safe_on(look, room.z), room in look.now.marked
    is_wanted = safe is not None and room in row_and_column(safe) and not is_marked
    colour = pens.GREEN if is_marked else pens.GOLD if is_wanted else pens.WHITE
    return Group(
        [
            Rect(2, 2, 32, 32, 9, stroke=pens.INK, stroke_width=1.5) if is_wanted else None,
            Rect(5, 5, 26, 26, 6, fill=colour, stroke=pens.INK, stroke_width=2),
            Label(18, 18, str(number), 20, bold=True, fill=pens.INK),
            Group([stamp(signs.TICK, 33, 30, 19)], key=f"mark {room}") if is_marked else None,
        ]
    )


def _badges(look: Outlook, room: Cell, tile: Tile | None) -> Iterator[Shape]:
    game, building = look.game, look.game.building
    if room in look.now.alarms:
        yield Group([stamp(signs.ALARM, 0, 0, 36)], key=f"alarm {room}")
    for emblem, is_linked in zip((signs.STAIRS_UP, signs.STAIRS_DOWN), words.links(look, room), strict=True):
        if is_linked:
            yield stamp(emblem, 0, 0, 28)
    if isinstance(tile, rooms.Safe) and not words.is_open(look, room.z):
        yield counted(stamp(signs.die(5), -1, -1, 25), 8, 10, game.safes[room.z].dice, 18)
    if isinstance(tile, rooms.Terminal):
        yield counted(stamp(signs.TOKEN, -1, -1, 28), 8, 10, building.hack_tokens[tile.circuit], 18)
    if tile is not None and building.cover.get(room):
        yield counted(stamp(signs.COVER, -1, -2, 32), 8, 10, building.cover[room], 18)
    if game.bird == room:
        yield Group([medallion(signs.BIRD, 0, 0, 31)], key="bird")
    for lying in building.lying:
        if lying.room == room:
            yield medallion(card_emblem(lying.item), 0, 0, 31)
