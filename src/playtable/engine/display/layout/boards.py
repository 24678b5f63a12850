"""Drawing a board with its pieces, walls and marks."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.faces import piece, spoken
from playtable.engine.display.layout.geometry import UNIT, Spot, plan_of
from playtable.engine.display.layout.inventory import Area, Face
from playtable.engine.display.layout.targets import Targets
from playtable.rules.boards import Cell, Grid
from playtable.rules.boards.topology import Topology
from playtable.scene import (
    ACCENT,
    Camera,
    Canvas,
    Circle,
    Click,
    Gradient,
    Group,
    Label,
    Polygon,
    Polyline,
    Rect,
    Shape,
    reused,
)

_FRAME: Final = Gradient(("#27403e", "#1a2c2d"), 70)
_LIGHT: Final = "#47746a"
_DARK: Final = "#3a625a"
_MOST_PILED: Final = 4
_MOST_CELLS_UNZOOMED: Final = 150


@dataclass(frozen=True)
class Marks:
    """What the boards show besides their pieces."""

    names: Sequence[str]
    colours: Sequence[str]
    last_mover: int | None
    latest: Collection[str]
    """What the last action picked."""
    winning: Collection[Cell]


def board_canvas(area: Area, targets: Targets, marks: Marks) -> Canvas:
    plan, title = plan_of(area.topology), area.called(marks.names)
    below = [_floor(area.topology)]
    pieces: list[Shape] = []
    above: list[Shape] = []
    open_cells: dict[Cell, Click] = {}
    colours, names = tuple(marks.colours), tuple(marks.names)
    for cell, spot in zip(area.topology.cells, plan.spots, strict=True):
        name, faces = area.prefix + cell.name, area.pieces.get(cell.index, [])
        click, mark = targets.response(area, name)
        if click is not None and not faces:
            open_cells[cell] = click
        note = area.notes.get(cell.index, "")
        if name in marks.latest:
            below.append(_square(spot, "#63907a"))
        if faces:
            pieces += _pieces(f"{area.seat} {area.title} {name}", faces, spot, colours)
        if cell in marks.winning:
            above.append(Circle(spot.x, spot.y, spot.room + 3, stroke=ACCENT, stroke_width=5, pulse=True))
        if note:
            above.append(Circle(spot.x + spot.room, spot.y - spot.room, 3, fill="#ffffffaa"))
        if click is not None or faces or note:
            contents = "; ".join([spoken(face, names) for face in faces])
            won = ", winning" * (cell in marks.winning) + ", just played" * (name in marks.latest)
            tip = "\n".join(filter(None, [contents * _says_more(faces), note]))
            is_open = mark == "legal" and not faces
            target = _target(spot, is_open, f"{name}: {contents or 'empty'}{won}", tip)
            if click is not None or mark != "none":
                target.click, target.mark = click, "none" if is_open else mark
            above.append(target)
    above += _chutes(area, open_cells)
    below.append(_captions(area.topology))
    walls = [_wall(plan.spots[first.index], plan.spots[second.index]) for first, second in area.walls]
    shapes = [Group(below, silent=True), Group([*walls, *pieces], silent=True), *above]
    camera = Camera() if area.topology.size > _MOST_CELLS_UNZOOMED else None
    return Canvas(plan.across, plan.down, shapes, label=title or "Board", camera=camera)


def _chutes(area: Area, open_cells: Mapping[Cell, Click]) -> Iterator[Shape]:
    """Where pieces go only to each column's lowest empty cell, let the cells above take that click."""
    if not isinstance(area.topology, Grid) or not open_cells:
        return
    columns: dict[int, list[Cell]] = {}
    for cell in sorted(area.topology.cells, key=lambda cell: cell.y):
        if not area.pieces.get(cell.index):
            columns.setdefault(cell.x, []).append(cell)
    is_stacked = all(cells[-1].y - cells[0].y == len(cells) - 1 for cells in columns.values())
    if not is_stacked or {cells[0] for cells in columns.values()} != open_cells.keys():
        return
    spots = plan_of(area.topology).spots
    for landing, *higher in columns.values():
        if higher:
            xs, ys = zip(*(corner for cell in higher for corner in spots[cell.index].outline), strict=True)
            pane = Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), fill="#00000000")
            yield Group([pane], click=open_cells[landing], mark="none", silent=True)


@reused
def _target(spot: Spot, is_open: bool, label: str, tip: str) -> Shape:
    """The part of a cell that takes clicks, and that a screen reader names."""
    dot = Circle(spot.x, spot.y, 6, fill=ACCENT, opacity=0.85) if is_open else None
    return Group([_pane(spot), dot], mark="none", label=label, tip=tip)


@reused
def _pane(spot: Spot) -> Shape:
    return Polygon(spot.outline, fill="#00000000")


def _square(spot: Spot, colour: str) -> Shape:
    return Polygon(spot.outline, fill=colour, stroke="#1a2c2d", stroke_width=1.5)


@reused
def _floor(topology: Topology) -> Shape:
    plan = plan_of(topology)
    frame = Rect(0, 0, plan.across, plan.down, 16, fill=_FRAME, stroke="#ffffff22", stroke_width=1.5)
    links = [Polyline(link, stroke="#7fa79d", stroke_width=4) for link in plan.links]
    return Group([frame, *links, *(_square(spot, _DARK if spot.is_dark else _LIGHT) for spot in plan.spots)])


@reused
def _captions(topology: Topology) -> Shape:
    return Group([Label(x, y, text, 13, fill="#c3d8d2") for x, y, text in plan_of(topology).captions])


def _says_more(faces: Sequence[Face]) -> bool:
    """Whether a cell holds more than its picture can tell."""
    return len(faces) > 1 or any(
        len(face.fields) > 1 or (face.owner is None and len(face.title) > 3) for face in faces
    )


def _pieces(place: str, faces: Sequence[Face], spot: Spot, colours: tuple[str, ...]) -> list[Shape]:
    shown = faces[:_MOST_PILED]
    drawn = [
        _token(place, face, repr(face.fields), spot, nth, len(shown), colours)
        for nth, face in enumerate(shown)
    ]
    if len(faces) > len(shown):
        drawn.append(Label(spot.x, spot.y, str(len(faces)), 18, bold=True, stroke="#000000", stroke_width=4))
    return drawn


@reused
def _token(
    place: str, face: Face, fields: str, spot: Spot, nth: int, count: int, colours: tuple[str, ...]
) -> Shape:
    """One of the pieces on a cell. `fields` is there because True equals 1, but is drawn otherwise."""
    reach, turn = (spot.room * 0.6 if count > 1 else 0), math.tau * (nth / count - 1 / 8)
    room = spot.room * (0.58 if count > 1 else 1)
    token = piece(face, spot.x + reach * math.sin(turn), spot.y - reach * math.cos(turn), room, colours)
    token.kin = f"piece {face.owner} {face.title * (face.owner is None)}"
    token.key = f"{place} {nth} {token.kin}"
    return token


def _wall(first: Spot, second: Spot) -> Polyline:
    x, y = (first.x + second.x) / 2, (first.y + second.y) / 2
    turn = math.atan2(second.y - first.y, second.x - first.x)
    across, down = -math.sin(turn) * UNIT * 0.45, math.cos(turn) * UNIT * 0.45
    return Polyline([(x - across, y - down), (x + across, y + down)], stroke="#f0dcb0", stroke_width=7)
