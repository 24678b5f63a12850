"""Drawing a board with its pieces, walls and marks."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.engine.display.layout.faces import in_full, piece, spoken
from playtable.engine.display.layout.geometry import UNIT, Spot, plan_of
from playtable.engine.display.layout.inventory import Area, Face
from playtable.engine.display.layout.targets import Targets
from playtable.engine.display.layout.tokens import colour_of
from playtable.rules.boards import Cell, Grid
from playtable.rules.boards.topology import Topology
from playtable.scene import (
    ACCENT,
    MUTED,
    Camera,
    Canvas,
    Circle,
    Click,
    Gradient,
    Group,
    Label,
    Path,
    Polygon,
    Polyline,
    Rect,
    Row,
    Shape,
    Text,
    mixed,
    reused,
)
from playtable.scene.paint import named_colour

_FRAME: Final = Gradient(("#27403e", "#1a2c2d"), 70)
_LIGHT: Final = "#47746a"
_DARK: Final = "#3a625a"
_MOST_PILED: Final = 4
_MOST_CELLS_UNZOOMED: Final = 150
_TREES: Final = "M-15 8-8-8-1 8ZM-2 4 6-14 14 4Z"
_WAVES: Final = "M-14-4q3.5-4 7 0t7 0 7 0 7 0M-14 5q3.5-4 7 0t7 0 7 0 7 0"
_SIGNS: Final = {
    named_colour("forest"): _TREES,
    named_colour("water"): _WAVES,
    named_colour("hill"): "M-17 7Q-8-14 2 7M-1 0Q8-12 17 7",
    named_colour("mountain"): "M-17 9-6-12 2 2 7-5 17 9Z",
    named_colour("farm"): "M-10 9V-3L0-12 10-3V9ZM-3 9V2H3V9",
    named_colour("town"): "M-12 9V-9H-7V-5H-2.5V-9H2.5V-5H7V-9H12V9Z",
}
"""What is drawn on the ground, by the colour that its name suggests."""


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
    if area.ground:
        below.append(_ground(area.topology, tuple(area.ground.items())))
    pieces: list[Shape] = []
    above: list[Shape] = []
    open_cells: dict[Cell, Click] = {}
    colours, names = tuple(marks.colours), tuple(marks.names)
    for cell, spot in zip(area.topology.cells, plan.spots, strict=True):
        name, faces = area.prefix + cell.name, area.pieces.get(cell.index, [])
        click, mark = targets.response(area, name)
        if click is not None and not faces:
            open_cells[cell] = click
        note, ground = area.notes.get(cell.index, ""), area.ground.get(cell.index, "")
        if name in marks.latest:
            below.append(_square(spot, "#ffffff55" if ground else "#63907a"))
        if faces:
            pieces += pieces_on(f"{area.seat} {area.title} {name}", faces, spot, colours)
        if cell in marks.winning:
            above.append(Circle(spot.x, spot.y, spot.room + 3, stroke=ACCENT, stroke_width=5, pulse=True))
        if note:
            above.append(Circle(spot.x + spot.room, spot.y - spot.room, 3, fill="#ffffffaa"))
        if click is not None or faces or note or ground:
            contents = "; ".join([spoken(face, names) for face in faces])
            won = ", winning" * (cell in marks.winning) + ", just played" * (name in marks.latest)
            tip = "\n".join(filter(None, [_told(faces, contents), note, ground * bool(faces)]))
            is_open = mark == "legal" and not faces
            label = f"{name}: {'; '.join(filter(None, [contents, ground])) or 'empty'}{won}"
            target = _target(spot, is_open, bool(ground), label, tip)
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
def _target(spot: Spot, is_open: bool, is_on_ground: bool, label: str, tip: str) -> Shape:
    """The part of a cell that takes clicks, and that a screen reader names."""
    dot = _dot(spot.x, spot.y, is_on_ground) if is_open else None
    return Group([_pane(spot), dot], mark="none", label=label, tip=tip)


@reused
def _pane(spot: Spot) -> Shape:
    return Polygon(spot.outline, fill="#00000000")


def _dot(x: float, y: float, is_on_ground: bool) -> Circle:
    if is_on_ground:
        return Circle(x, y, 9, fill=ACCENT, stroke="#3a2c05", stroke_width=2)
    return Circle(x, y, 6, fill=ACCENT, opacity=0.85)


def _told(faces: Sequence[Face], contents: str) -> str:
    return (
        "\n".join(map(in_full, faces))
        if any(face.is_named for face in faces)
        else contents * _says_more(faces)
    )


def ground_colour(name: str) -> str:
    """Return the colour of a kind of terrain, muted so that pieces stand out from it."""
    return mixed(colour_of(name), "#22302c", 0.15) if len(name) > 2 else _LIGHT


def ground_marks(name: str, spot: Spot, is_named: bool = False) -> list[Shape]:
    """Return the sign for a kind of terrain, and its name if it has no colour of its own or `is_named`."""
    ink, shapes = mixed(ground_colour(name), "#000000", 0.45), list[Shape]()
    if sign := _SIGNS.get(named_colour(name)):
        shapes.append(
            Group(
                [Path(sign, stroke=ink, stroke_width=2, fill=ink if sign == _TREES else None)], spot.x, spot.y
            )
        )
    if is_named or named_colour(name) is None:
        is_short = len(name) <= 2
        shapes.append(
            Label(
                spot.x,
                spot.y + 22,
                name[:10],
                13 if is_short else 9,
                fill="#ffffff" if is_short else "#1c2420",
                bold=True,
            )
        )
    return shapes


@reused
def _ground(topology: Topology, ground: tuple[tuple[int, str], ...]) -> Shape:
    spots = plan_of(topology).spots
    cells = [[_square(spots[at], ground_colour(name)), *ground_marks(name, spots[at])] for at, name in ground]
    return Group([shape for cell in cells for shape in cell])


@reused
def ground_key(names: tuple[str, ...]) -> Row:
    """Return a legend of the kinds of terrain."""
    spot = Spot(30, 30, 23, ((4, 4), (56, 4), (56, 56), (4, 56)))
    icons = [
        Canvas(60, 60, [_square(spot, ground_colour(name)), *ground_marks(name, spot)], width=20)
        for name in names
    ]
    entries = [
        Row([icon, Text(name, 12, colour=MUTED)], gap=3) for icon, name in zip(icons, names, strict=True)
    ]
    return Row(entries, wrap=True, justify="center", label="Terrain")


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


def pieces_on(place: str, faces: Sequence[Face], spot: Spot, colours: tuple[str, ...]) -> list[Shape]:
    shown = faces[:_MOST_PILED]
    drawn = [_token(place, face, spot, nth, len(shown), colours) for nth, face in enumerate(shown)]
    if len(faces) > len(shown):
        drawn.append(Label(spot.x, spot.y, str(len(faces)), 18, bold=True, stroke="#000000", stroke_width=4))
    return drawn


@reused
def _token(place: str, face: Face, spot: Spot, nth: int, count: int, colours: tuple[str, ...]) -> Shape:
    """One of the pieces on a cell."""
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
