"""The floor in view: its rooms and walls, the routes, and who stands where."""

from __future__ import annotations

import copy
import functools
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final, TypeAlias

from playtable.games.heist.drawing import routes, tiles, words
from playtable.games.heist.drawing.art import pens, signs
from playtable.games.heist.drawing.art.items import ITEMS
from playtable.games.heist.drawing.kit import FAINT, NIGHT, face, medallion, stamp
from playtable.games.heist.drawing.outlook import Maze, Outlook
from playtable.games.heist.drawing.tiles import SIZE
from playtable.games.heist.plan import FLOORS, PLAN
from playtable.rules import Cell
from playtable.scene import Camera, Canvas, Circle, Group, Label, Path, Polyline, Rect, Select, Shape, reused

Point: TypeAlias = tuple[float, float]

_GAP: Final = 10
_PITCH: Final = SIZE + _GAP
_SPAN: Final = 4 * _PITCH - _GAP
_WALL: Final = "#6675ad"
_ROUTE: Final = "#ff4d55"
# The burglars and the guard each keep to a lane of their own, clear of the room's emblem.
_BURGLARS: Final = (27, 86)
_GUARD: Final = (103, 77)
_ROOMS: Final = [sorted(PLAN.layer(floor), key=lambda room: (-room.y, room.x)) for floor in FLOORS]


def board(look: Outlook) -> Canvas:
    margin = 14 if look.compact else 34
    patrol = routes.patrol_of(look, look.floor)
    shapes: list[Shape | None] = [
        Rect(-5, -5, _SPAN + 10, _SPAN + 10, 6, fill="#111936"),
        None if look.compact else _coordinates(),
        _grounds(look),
        *_shade(look),
        _walls(look),
        None if patrol is None else _route(patrol),
        *_way(look),
        _fittings(look),
        *(() if patrol is None else _markers(patrol, look.floor)),
        *_costs(look),
        *_pawns(look),
        *_handles(look, patrol),
    ]
    focus = None if look.focus is None else _at(look.focus, (margin + SIZE / 2, margin + SIZE / 2))
    return Canvas(
        _SPAN + 2 * margin,
        _SPAN + 2 * margin,
        [Group(shapes, margin, margin)],
        camera=Camera(focus, f"{look.game.turns_played} {look.focus}"),
        label=f"Floor {look.floor + 1}",
        grow=1,
    )


def _at(room: Cell, spot: Point = (0, 0)) -> Point:
    return room.x * _PITCH + spot[0], (3 - room.y) * _PITCH + spot[1]


@reused(by=lambda look: look.scenery[look.floor])
def _grounds(look: Outlook) -> Shape:
    return Group([Group([tiles.ground(look, room)], *_at(room)) for room in _ROOMS[look.floor]])


@reused(by=lambda look: look.scenery[look.floor])
def _fittings(look: Outlook) -> Shape:
    return Group([_fitted(look, room) for room in _ROOMS[look.floor]])


@reused(by=tiles.facts_of)
def _fitted(look: Outlook, room: Cell) -> Shape:
    return Group(tiles.fittings(look, room), *_at(room))


@reused
def _coordinates() -> Shape:
    labels = []
    for place in range(4):
        middle = place * _PITCH + SIZE / 2
        labels.append(Label(middle, _SPAN + 24, "ABCD"[place], 15, bold=True))
        labels.append(Label(-24, middle, str(4 - place), 15, bold=True))
    return Group(labels, fill=FAINT)


@functools.lru_cache(maxsize=1024)
def wall_path(maze: Maze, floor: int, pitch: float) -> str:
    """The inner walls, on a grid whose lines are `pitch` apart."""
    return "".join(
        f"M{max(one.x, other.x) * pitch:g} {(3 - one.y) * pitch:g}v{pitch:g}"
        if one.y == other.y
        else f"M{one.x * pitch:g} {(3 - min(one.y, other.y)) * pitch:g}h{pitch:g}"
        for one, other in maze.walls
        if one.z == floor
    )


def _shade(look: Outlook) -> Iterator[Shape]:
    """While a room is being picked, the others are dimmed."""
    for room in PLAN.layer(look.floor) if look.targets else ():
        if room not in look.targets:
            yield Rect(*_at(room, (-_GAP / 2, -_GAP / 2)), _PITCH, _PITCH, fill="#0c12268c")


@reused(by=lambda look: (look.game.building.walls.arrangement, look.floor, look.game.entrance))
def _walls(look: Outlook) -> Shape:
    path = wall_path(look.maze, look.floor, _PITCH) + pens.slab(0, 0, 4 * _PITCH, 4 * _PITCH)
    layers: list[Shape] = [
        Group([Path(path, stroke="#00000047", stroke_width=15)], 2, 4),
        Path(path, stroke=NIGHT, stroke_width=15),
        Path(path, stroke=_WALL, stroke_width=10),
        Path(path, stroke="#aebbe6", stroke_width=3),
    ]
    shapes = [Group(layers, -_GAP / 2, -_GAP / 2)]
    entrance = look.game.entrance
    if entrance is not None and entrance.z == look.floor:
        turn = 90 if entrance.x == 0 else 270 if entrance.x == 3 else 0 if entrance.y == 0 else 180
        door: list[Shape] = [
            Rect(-22, SIZE / 2 - 1, 44, 13, 2, fill=pens.GREEN, stroke=NIGHT, stroke_width=2),
            Path(f"M-6 {SIZE / 2 + 8}l6-5 6 5", stroke=NIGHT, stroke_width=2.5),
        ]
        shapes.append(Group(door, *_at(entrance, (SIZE / 2, SIZE / 2)), rotate=turn))
    return Group(shapes)


def _seam(one: float, other: float) -> float:
    """Where a step crosses from room to room, along one axis."""
    return one if one == other else max(one, other) // _PITCH * _PITCH - _GAP / 2


def _arrows(points: Sequence[Point], colour: str) -> Iterator[Shape]:
    for (x, y), (next_x, next_y) in pairwise(points):
        turn = 0 if next_x > x else 180 if next_x < x else 90 if next_y > y else 270
        head = Path("M-7-9 9 0-7 9z", fill=colour, stroke=NIGHT, stroke_width=2)
        yield Group([head], _seam(x, next_x), _seam(y, next_y), rotate=turn)


@reused
def _route(patrol: routes.Patrol) -> Shape:
    """Solid as far as the next phase goes, and dotted beyond."""
    points = [_at(room, _GUARD) for room in patrol.rooms]
    soon, later = points[: patrol.steps + 1], points[patrol.steps :]
    lines: list[Shape] = []
    for colour, width in ((NIGHT, 9), (_ROUTE, 5)):
        lines.append(Polyline(later, stroke=colour, stroke_width=width + 1, dash=(0.1, 13)))
        lines.append(Polyline(soon, stroke=colour, stroke_width=width))
    return Group([*lines, *_arrows(soon, _ROUTE)])


def _markers(patrol: routes.Patrol, floor: int) -> Iterator[Shape]:
    flag = medallion(signs.DESTINATION, 0, 0, 36, pens.WHITE)
    yield Group([flag], *_at(patrol.rooms[-1], _GUARD), key=f"destination {floor + 1}")
    if patrol.halt is not None:
        x, y = _at(patrol.halt, _GUARD)
        halt = stamp(signs.HALT, 0, 0, 34)
        yield Group([halt], x, y - (0 if patrol.steps else 34), key=f"halt {floor + 1}")


def _way(look: Outlook) -> Iterator[Shape]:
    way, start = routes.way_to_selected(look), look.game.active.position
    if start is not None and start.z == look.floor and way and way[0] in start.neighbours:
        points = [_at(room, _BURGLARS) for room in (start, *way)]
        yield Polyline(points, stroke=NIGHT, stroke_width=9)
        yield Polyline(points, stroke=pens.WHITE, stroke_width=5)


def _costs(look: Outlook) -> Iterator[Shape]:
    """Each room on the way shows the actions spent by then. Those out of reach are dark, and hazards red."""
    way = [room for room in routes.way_to_selected(look) if room.z == look.floor]
    hazards = routes.hazards_along(look, way)
    for room, cost in zip(way, routes.running_costs(look, way), strict=True):
        paper, ink = (pens.WHITE, NIGHT) if cost <= look.game.this_turn.actions else (NIGHT, FAINT)
        if room in hazards:
            paper, ink = _ROUTE, pens.WHITE
        lift = 34 if look.now.burglars_in(room) else 0
        step: list[Shape] = [
            Circle(0, -lift, 14, fill=paper, stroke=ink, stroke_width=2.5),
            Label(0, -lift, str(cost), 17, bold=True, fill=ink),
        ]
        yield Group(step, *_at(room, _BURGLARS), key=f"way {room}")


def _shadow(size: float) -> Shape:
    return Circle(1, 4, size / 2 + 2, fill="#0c122659")


def _pawns(look: Outlook) -> Iterator[Shape]:
    now, guard_room = look.now, look.now.guard_room(look.floor)
    for burglar in sorted(look.game.crew, key=lambda each: each is now.active):
        room = now.room_of(burglar)
        if room is None or room.z != look.floor:
            continue
        company = now.burglars_in(room)
        spread = min(38, (38 if room == guard_room else 76) / max(len(company) - 1, 1))
        x, y = _at(room, _BURGLARS)
        size = 46 if len(company) < 3 else 38
        halo = Circle(0, 0, size / 2 + 5, fill=pens.GOLD, stroke=NIGHT, stroke_width=2)
        parts = [_shadow(size), halo if burglar is now.active else None, face(burglar.who, 0, 0, size)]
        yield Group(parts, x + spread * company.index(burglar), y, key=f"pawn {burglar}")
    if guard_room is not None:
        snack = medallion(ITEMS["Snack"], -20, 16, 24) if look.game.guards[look.floor].has_snack else None
        guard = [_shadow(48), face(None, 0, 0, 48), snack]
        yield Group(guard, *_at(guard_room, _GUARD), key=f"guard {look.floor + 1}")


def _handles(look: Outlook, patrol: routes.Patrol | None) -> list[Shape]:
    """Return a clear pane over each room, which takes its clicks."""
    panes, rooms = list(_panes(look, patrol).shapes), _ROOMS[look.floor]
    near = {action.partition(" ")[2] for action in look.actions if action.startswith(("move ", "peek "))}
    selected = look.selected and look.selected.name
    return [
        _handle(look, room, copy.copy(pane), room.name in near)
        if look.targets or room.name in near or room.name == selected
        else pane
        for room, pane in zip(rooms, panes, strict=True)
        if pane is not None
    ]


@reused(by=lambda look, patrol: (look.scenery[look.floor], look.now.people_on(look.floor), patrol))
def _panes(look: Outlook, patrol: routes.Patrol | None) -> Group:
    return Group([_pane(look, room, patrol) for room in _ROOMS[look.floor]])


def _pane_facts(look: Outlook, room: Cell, patrol: routes.Patrol | None) -> object:
    game, now, route = look.game, look.now, patrol.rooms if patrol else ()
    guard = (now.guard_room(room.z), now.destination(room.z), patrol.halt if patrol else None, game.entrance)
    is_marked = [each is not None and each.index == room.index for each in guard]
    people = [each.who for each in now.burglars_in(room)]
    ways = game.building.walls.arrangement
    return tiles.facts_of(look, room), ways, room in route[1:-1], *is_marked, *people


@reused(by=_pane_facts)
def _pane(look: Outlook, room: Cell, patrol: routes.Patrol | None) -> Shape:
    return Rect(
        *_at(room, (2, 2)),
        SIZE - 4,
        SIZE - 4,
        8,
        fill="#00000000",
        click=Select({"room": room.name}),
        key=f"room {room}",
        entrance="none",
        label=words.room_label(look, room, patrol),
        about=f"{words.room_title(look, room)}\n{words.room_text(look, room)}",
    )


def _handle(look: Outlook, room: Cell, pane: Shape, is_near: bool) -> Shape:
    """Return the pane of a room that is selected, aimed at or one action away."""
    if room in look.targets:
        pane.click, pane.fill = look.play(look.targets[room], floor=room.z), "#bcd0ff26"
    elif look.targets:
        pane.click = None
        return pane
    elif room == look.selected:
        pane.click, pane.mark = Select(), "selected"
    elif is_near:
        then = {"Move": look.move(room), "Peek": look.peek(room)}
        pane.click = Select({"room": room.name}, then={spot: click for spot, click in then.items() if click})
        pane.mark = "legal"
    # The page's outlines are pale, like a revealed room.
    if room not in look.now.hidden and (pane.mark or room in look.targets):
        pane.stroke, pane.stroke_width = NIGHT, 8 if room == look.selected else 4.5
    return pane
