"""The building at a glance: each floor's guard and safe, and the buttons that change the floor in view."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from playtable.games.heist import moving
from playtable.games.heist.drawing import routes, tiles, words
from playtable.games.heist.drawing.art import pens, people, signs
from playtable.games.heist.drawing.art.rooms import ROOMS
from playtable.games.heist.drawing.board import wall_path
from playtable.games.heist.drawing.kit import (
    DANGER,
    EDGE,
    FAINT,
    NIGHT,
    PANEL,
    RAISED,
    badge,
    glyph,
    icon,
    portrait,
)
from playtable.games.heist.drawing.outlook import Outlook
from playtable.games.heist.plan import FLOORS, PLAN
from playtable.scene import (
    Button,
    Canvas,
    Circle,
    Column,
    Group,
    Path,
    Rect,
    Row,
    Shape,
    Text,
    Widget,
    reused,
)

_CELL: Final = 24


def floors(look: Outlook, *, upright: bool = False) -> Widget:
    cards = [_card(look, floor) for floor in FLOORS]
    above, below = _stepper(look, 1), _stepper(look, -1)
    if upright:
        return Column(reversed(cards), gap=4, width=70, pad=3, grow=1, label="Floors")
    if look.compact:
        return Row([below, *cards, above], gap=4, align="stretch", label="Floors")
    return Column([above, *reversed(cards), below], gap=6, width=240, label="Floors")


def _stepper(look: Outlook, step: int) -> Widget | None:
    if look.viewer.still:
        return None
    name, path, key = ("Floor above", signs.UP, "E") if step > 0 else ("Floor below", signs.DOWN, "Q")
    click = look.show_floor(look.floor + step)
    if look.compact:
        return Button([glyph(path, 16)], click, kind="small", label=name, width=36)
    return Button([glyph(path, 13), f" {name} ({key})"], click, kind="small", label=name)


def _card(look: Outlook, floor: int) -> Widget:
    is_shown, card = floor == look.floor, _summary(look, floor, routes.patrol_of(look, floor))
    card.fill, card.click = RAISED if is_shown else PANEL, look.show_floor(floor)
    card.mark = "selected" if is_shown else "legal" if any(room.z == floor for room in look.targets) else None
    card.label = f"Floor {floor + 1}{', in view' if is_shown else ''}. {card.label}"
    return card


def _facts(look: Outlook, floor: int, patrol: routes.Patrol | None) -> object:
    has_snack = look.game.guards[floor].has_snack
    return look.scenery[floor], look.now.people_on(floor), look.now.speed(floor), has_snack, patrol


@reused(by=_facts)
def _summary(look: Outlook, floor: int, patrol: routes.Patrol | None) -> Widget:
    alarms = len(look.now.alarms & PLAN.layer(floor))
    speed = [
        portrait(None, 17 if look.compact else 22),
        Text(f"{'' if look.compact else 'Speed '}{look.now.speed(floor)}", 13),
    ]
    if alarms:
        speed.append(Text(f"+{alarms}", 13, bold=True, colour=DANGER))
    name = Text(f"Floor {floor + 1}", 13 if look.compact else 16, bold=True)
    card: Widget
    if look.compact:
        is_found = words.safe_on(look, floor) is not None
        safe = (
            badge(signs.TICK if words.is_open(look, floor) else ROOMS["Safe"], 17, colour=pens.GOLD)
            if is_found
            else None
        )
        here = [
            portrait(each.who, 15)
            for each in look.game.crew
            if (room := look.now.room_of(each)) and room.z == floor
        ]
        lines = [
            Row([name, safe], gap=4, wrap=True, justify="center"),
            Row([*speed, Row(here, gap=0)], gap=3, wrap=True, justify="center"),
        ]
        card = Column(lines, gap=1, align="center", justify="center", pad=(3, 0), grow=1)
    else:
        is_asleep = look.now.guard_room(floor) is None
        facts = [
            name,
            Row([*speed, Text("zzz", 12, italic=True, colour=FAINT) if is_asleep else None], gap=5),
            *_safe(look, floor),
        ]
        card = Row([_plan(look, floor), Column(facts, gap=5, grow=1)], gap=10, pad=9)
    card.border, card.radius = EDGE, 10
    card.label = f"{words.guard_status(look, floor, patrol)} {words.safe_status(look, floor)}"
    card.about = "" if look.compact else f"Floor {floor + 1}\n{card.label}"
    return card


def _safe(look: Outlook, floor: int) -> Iterator[Widget]:
    room = words.safe_on(look, floor)
    if words.is_open(look, floor):
        yield Row([icon(signs.TICK, 20), Text("Safe open", 13)], gap=6)
    elif room is None:
        yield Text("Safe not found", 12, colour=FAINT)
    else:
        yield Canvas(120, 22, tiles.tumblers(look, room), width=112)


def _plan(look: Outlook, floor: int) -> Widget:
    now, shapes = look.now, [_small_rooms(look, floor)]
    rooms = {now.room_of(each) for each in look.game.crew} | {now.guard_room(floor)}
    for room in sorted(room for room in rooms if room and room.z == floor):
        x, y = room.x * _CELL, (3 - room.y) * _CELL
        for place, colour in enumerate(people.COLOURS[each.who] for each in now.burglars_in(room)):
            shapes.append(Circle(x + 8 + 3 * place, y + 15, 5.5, fill=colour, stroke=NIGHT, stroke_width=1.5))
        if room == now.guard_room(floor):
            shield = f"M{x + 10} {y + 4}h11v7l-5.5 5-5.5-5z"
            shapes.append(Path(shield, fill=pens.RED, stroke=pens.WHITE, stroke_width=1.5))
    walls = wall_path(look.maze, floor, _CELL) + pens.slab(0, 0, 4 * _CELL, 4 * _CELL)
    shapes += [Path(walls, stroke=NIGHT, stroke_width=4.5), Path(walls, stroke="#8d9bd0", stroke_width=2)]
    return Canvas(4 * _CELL, 4 * _CELL, shapes, width=96, height=96)


@reused(by=lambda look, floor: look.scenery[floor])
def _small_rooms(look: Outlook, floor: int) -> Shape:
    stairs, shapes = moving.lower_ends(look.game), list[Shape]([Rect(0, 0, 4 * _CELL, 4 * _CELL, fill=NIGHT)])
    for room in PLAN.layer(floor):
        x, y, tile = room.x * _CELL, (3 - room.y) * _CELL, words.tile_in(look, room)
        colour = "#2a3b72" if tile is None else tiles.colour_of(tile)
        shapes.append(Rect(x + 0.25, y + 0.25, _CELL - 0.5, _CELL - 0.5, fill=colour))
        if room in stairs:
            ink = pens.WHITE if tile is None else NIGHT
            shapes.append(Path(f"M{x + 5} {y + 18}h5v-5h5v-5h4", stroke=ink, stroke_width=2))
        if room in look.now.alarms:
            shapes.append(Path(f"M{x + 12} {y + 5}v8m0 5v.1", stroke="#ff3b3b", stroke_width=4))
    return Group(shapes)
