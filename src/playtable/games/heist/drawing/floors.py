"""The building at a glance: each floor's guard and safe, and the buttons that change the floor in view."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from playtable.games.heist import moving
from playtable.games.heist.cards import Who
from playtable.games.heist.drawing import tiles, words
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
from playtable.rules import Cell
from playtable.scene import Button, Canvas, Circle, Column, Path, Rect, Row, Shape, Text, Widget, reused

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
    is_shown, alarms = floor == look.floor, len(look.now.alarms & PLAN.layer(floor))
    targets = sum(room.z == floor for room in look.targets)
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
    card.fill, card.border, card.radius = RAISED if is_shown else PANEL, EDGE, 10
    card.click = look.show_floor(floor)
    card.mark = "selected" if is_shown else "legal" if targets else None
    status = f"{words.guard_status(look, floor)} {words.safe_status(look, floor)}"
    card.label = f"Floor {floor + 1}{', in view' if is_shown else ''}. {status}"
    card.about = "" if look.compact else f"Floor {floor + 1}\n{status}"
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
    rooms, now = PLAN.layer(floor), look.now
    building = look.game.building
    return _small_plan(
        floor,
        tuple((room, tiles.colour_of(building.rooms[room])) for room in rooms - now.hidden),
        tuple(moving.lower_ends(look.game) & rooms),
        tuple(now.alarms & rooms),
        tuple((room, each.who) for each in look.game.crew if (room := now.room_of(each)) and room.z == floor),
        now.guard_room(floor),
        wall_path(look, floor, _CELL),
    )


@reused
def _small_plan(
    floor: int,
    shown: tuple[tuple[Cell, str], ...],
    stairs: tuple[Cell, ...],
    alarms: tuple[Cell, ...],
    burglars: tuple[tuple[Cell, Who], ...],
    guard: Cell | None,
    walls: str,
) -> Widget:
    colours = dict(shown)
    shapes: list[Shape] = [Rect(0, 0, 4 * _CELL, 4 * _CELL, fill=NIGHT)]
    for room in PLAN.layer(floor):
        x, y = room.x * _CELL, (3 - room.y) * _CELL
        shapes.append(Rect(x + 0.25, y + 0.25, _CELL - 0.5, _CELL - 0.5, fill=colours.get(room, "#2a3b72")))
        if room in stairs:
            ink = NIGHT if room in colours else pens.WHITE
            shapes.append(Path(f"M{x + 5} {y + 18}h5v-5h5v-5h4", stroke=ink, stroke_width=2))
        if room in alarms:
            shapes.append(Path(f"M{x + 12} {y + 5}v8m0 5v.1", stroke="#ff3b3b", stroke_width=4))
        for place, colour in enumerate(people.COLOURS[who] for at, who in burglars if at == room):
            shapes.append(Circle(x + 8 + 3 * place, y + 15, 5.5, fill=colour, stroke=NIGHT, stroke_width=1.5))
        if room == guard:
            shield = f"M{x + 10} {y + 4}h11v7l-5.5 5-5.5-5z"
            shapes.append(Path(shield, fill=pens.RED, stroke=pens.WHITE, stroke_width=1.5))
    walls += pens.slab(0, 0, 4 * _CELL, 4 * _CELL)
    shapes += [Path(walls, stroke=NIGHT, stroke_width=4.5), Path(walls, stroke="#8d9bd0", stroke_width=2)]
    return Canvas(4 * _CELL, 4 * _CELL, shapes, width=96, height=96)
