"""A board of squares, hexes or slices, with its ground, pieces, walls and marks."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final, Literal

from playtable.rules.boards import Cell, Grid, Topology
from playtable.scene.clicks import Click
from playtable.scene.paint import ACCENT, MUTED, Gradient, mixed, named_colour
from playtable.scene.parts.geometry import UNIT, Spot, plan_of
from playtable.scene.parts.lettering import colour_of
from playtable.scene.parts.pieces import ROOM
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Group, Label, Path, Polygon, Polyline, Rect, Shape
from playtable.scene.widgets import Canvas, Row, Text

_FRAME: Final = Gradient(("#27403e", "#1a2c2d"), 70)
_LIGHT: Final = "#47746a"
_DARK: Final = "#3a625a"
_RUN: Final = 4
"""The cells that are cached together."""
_MOST_PILED: Final = 4
_SIGNS: Final = {
    named_colour("forest"): "M-15 8-8-8-1 8ZM-2 4 6-14 14 4Z",
    named_colour("water"): "M-14-4q3.5-4 7 0t7 0 7 0 7 0M-14 5q3.5-4 7 0t7 0 7 0 7 0",
    named_colour("hill"): "M-17 7Q-8-14 2 7M-1 0Q8-12 17 7",
    named_colour("mountain"): "M-17 9-6-12 2 2 7-5 17 9Z",
    named_colour("farm"): "M-10 9V-3L0-12 10-3V9ZM-3 9V2H3V9",
    named_colour("town"): "M-12 9V-9H-7V-5H-2.5V-9H2.5V-5H7V-9H12V9Z",
}
"""What is drawn on the ground, by the colour that its name suggests."""


@dataclass(frozen=True, eq=False)
class Place:
    """What a map shows at one cell, tile, town or link. `click` and the rest are as on any shape.

    A board does not draw a run of places again if it is given the same objects, so keep those that last.
    """

    pieces: Sequence[Shape] = ()
    """Each is centred on the origin and fills a cell, as a `counter` does. Several are made smaller."""
    ground: str = ""
    """The name of its terrain."""
    owner: int | None = None
    """The seat that has a link."""
    is_latest: bool = False
    """Whether the last action was here."""
    is_ringed: bool = False
    """Whether it is pointed out, as a winning line is."""
    click: Click | None = None
    mark: Literal["legal", "selected", "none"] = "none"
    label: str = ""
    tip: str = ""
    spot: str = ""

    def responding(self, shape: Shape) -> Shape:
        """Give a shape this place's click and words, and return it."""
        shape.label, shape.tip, shape.spot, shape.mark = self.label, self.tip, self.spot, self.mark
        if self.click is not None:
            shape.click = self.click
        return shape


def piled(pieces: Sequence[Shape], x: float, y: float, scale: float = 1) -> Iterator[Shape]:
    """Yield the pieces of one place, side by side. Beyond four they are counted."""
    shown = pieces[:_MOST_PILED]
    reach, size = (0.6 * ROOM * scale, 0.58 * scale) if len(shown) > 1 else (0, scale)
    for nth, piece in enumerate(shown):
        turn = math.tau * (nth / len(shown) - 1 / 8)
        across, down = x + reach * math.sin(turn), y - reach * math.cos(turn)
        if type(piece) is Group and not (piece.x or piece.y):
            moved = object.__new__(Group)
            moved.__dict__ = {**vars(piece), "x": across, "y": down, "scale": size * piece.scale}
            yield moved
        else:
            yield Group([piece], across, down, scale=size)
    if len(pieces) > len(shown):
        yield Label(x, y, str(len(pieces)), 18, bold=True, stroke="#000000", stroke_width=4)


def board_map(
    topology: Topology, places: Mapping[Cell, Place], walls: Iterable[tuple[Cell, Cell]] = ()
) -> Canvas:
    """Return a board. An empty cell that is marked `legal` gets a dot. For a `Graph`, see `network`."""
    plan = plan_of(topology)
    ground = tuple((cell.index, place.ground) for cell, place in places.items() if place.ground)
    lines = [_wall(plan.spots[first.index], plan.spots[second.index]) for first, second in walls]
    shapes: list[Shape] = [_floor(topology, ground)]
    spots, contents = [plan.spots[cell.index] for cell in places], list(places.values())
    for start in range(0, len(spots), _RUN):
        run = tuple(contents[start : start + _RUN])
        draw = _cells if any(place.click for place in run) else _lasting_cells
        shapes.append(draw(tuple(spots[start : start + _RUN]), run))
    shapes += [_captions(topology), *lines, *_chutes(topology, places)]
    return Canvas(plan.across, plan.down, shapes, label="Board")


def _cells(spots: tuple[Spot, ...], places: tuple[Place, ...]) -> Group:
    below: list[Shape] = []
    panes: list[Shape] = []
    for spot, place in zip(spots, places, strict=True):
        if place.is_latest:
            below.append(square(spot, "#ffffff66" if place.ground else "#9db98a"))
        below += piled(place.pieces, spot.x, spot.y) if place.pieces else ()
        if place.is_ringed:
            below.append(Circle(spot.x, spot.y, spot.room + 3, stroke=ACCENT, stroke_width=5, pulse=True))
        is_open = place.mark == "legal" and not place.pieces
        panes.append(place.responding(_pane(spot, is_open, bool(place.ground))))
        panes[-1].mark = "none" if is_open else place.mark
    return Group([Group(below, silent=True) if below else None, *panes])


_lasting_cells: Final = reused(_cells)


def _chutes(topology: Topology, places: Mapping[Cell, Place]) -> Iterator[Shape]:
    """Where pieces go only to each column's lowest empty cell, let the cells above take that click."""
    clicks = {cell: place.click for cell, place in places.items() if place.click and not place.pieces}
    if not isinstance(topology, Grid) or not 0 < len(clicks) == len({cell.x for cell in clicks}):
        return
    if any(cell.y and not places.get(topology.at(cell.x, cell.y - 1), Place()).pieces for cell in clicks):
        return
    columns: dict[int, list[Cell]] = {}
    for cell in sorted(topology.cells, key=lambda cell: cell.y):
        if cell not in places or not places[cell].pieces:
            columns.setdefault(cell.x, []).append(cell)
    is_stacked = all(cells[-1].y - cells[0].y == len(cells) - 1 for cells in columns.values())
    if not is_stacked or {cells[0] for cells in columns.values()} != clicks.keys():
        return
    spots = plan_of(topology).spots
    for landing, *higher in columns.values():
        if higher:
            xs, ys = zip(*(corner for cell in higher for corner in spots[cell.index].outline), strict=True)
            pane = Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys), fill="#00000000")
            yield Group([pane], click=clicks[landing], mark="none", silent=True)


@reused
def _pane(spot: Spot, is_open: bool, is_on_ground: bool) -> Group:
    """Return the part of a cell that takes clicks, and that a screen reader names."""
    dot = Circle(spot.x, spot.y, 6, fill=ACCENT, opacity=0.85)
    if is_on_ground:
        dot = Circle(spot.x, spot.y, 10, fill=ACCENT, stroke="#3a2c05", stroke_width=2)
    return Group([Polygon(spot.outline, fill="#00000000"), dot if is_open else None])


def square(spot: Spot, colour: str) -> Shape:
    """Return a cell in one colour."""
    return Polygon(spot.outline, fill=colour, stroke="#1a2c2d", stroke_width=1.5)


def terrain(name: str, spot: Spot, is_named: bool = False) -> list[Shape]:
    """Return a cell of some ground, with its sign, and its name if it has no colour of its own."""
    is_short = len(name) <= 2
    colour = _LIGHT if is_short else mixed(colour_of(name), "#22302c", 0.15)
    ink, shapes = mixed(colour, "#000000", 0.45), [square(spot, colour)]
    if sign := _SIGNS.get(named_colour(name)):
        fill = ink if named_colour(name) == named_colour("forest") else None
        shapes.append(Group([Path(sign, stroke=ink, stroke_width=2, fill=fill)], spot.x, spot.y))
    if name and (is_named or named_colour(name) is None):
        size, fill = (13, "#ffffff") if is_short else (10, "#1c2420")
        shapes.append(Label(spot.x, spot.y + 20, name[:10], size, fill=fill, bold=True))
    return shapes


@reused
def terrain_key(*names: str) -> Row:
    """Return a legend of some kinds of terrain."""
    spot = Spot(30, 30, ROOM, ((4, 4), (56, 4), (56, 56), (4, 56)))
    entries = [
        Row([Canvas(60, 60, terrain(name, spot), width=20), Text(name, 12, colour=MUTED)], gap=3)
        for name in names
    ]
    return Row(entries, wrap=True, justify="center", label="Terrain")


@reused
def _floor(topology: Topology, ground: tuple[tuple[int, str], ...]) -> Shape:
    plan, names = plan_of(topology), dict(ground)
    shapes: list[Shape] = [Rect(0, 0, plan.across, plan.down, 16, fill=_FRAME, stroke="#ffffff22")]
    shapes += [Polyline(link, stroke="#7fa79d", stroke_width=4) for link in plan.links]
    for at, spot in enumerate(plan.spots):
        shapes += (
            terrain(names[at], spot) if at in names else [square(spot, _DARK if spot.is_dark else _LIGHT)]
        )
    return Group(shapes, silent=True)


@reused
def _captions(topology: Topology) -> Shape:
    return Group(
        [Label(x, y, text, 16, fill="#c3d8d2") for x, y, text in plan_of(topology).captions], silent=True
    )


def _wall(first: Spot, second: Spot) -> Polyline:
    x, y = (first.x + second.x) / 2, (first.y + second.y) / 2
    turn = math.atan2(second.y - first.y, second.x - first.x)
    across, down = -math.sin(turn) * UNIT * 0.45, math.cos(turn) * UNIT * 0.45
    return Polyline([(x - across, y - down), (x + across, y + down)], stroke="#f0dcb0", stroke_width=7)
