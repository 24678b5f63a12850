"""Each depth lying flat, for picking cells."""

from __future__ import annotations

import itertools
import math
from typing import Final

from playtable.games.tictactotem.game import Place
from playtable.games.tictactotem.picture import art
from playtable.games.tictactotem.picture.geometry import Disc
from playtable.games.tictactotem.picture.position import Position, named
from playtable.games.tictactotem.picture.window import SLICE_SHARE, Window
from playtable.scene import Canvas, Circle, Group, Label, Path, Rect, Shape, reused

_SIDE: Final = 540
"""Of the square that the slices share."""
_SQUARE: Final = 32
_TITLE: Final = 20
_POINTER: Final = "M0 10L-5-1A5.5 5.5 0 1 1 5-1z"


def slices(position: Position, window: Window, lettering: float) -> Canvas:
    """`lettering` enlarges the words, for a screen on which the canvas is small."""
    rings, segments, depths = window.pages
    # A short last page keeps the size of the others, so that the buttons under it stay put.
    slice_count = min(window.spans[2], position.cylinder.depth)
    if window.unrolled:
        down = (window.spans[0] + 1.6) * _SQUARE
        charts = [
            Group(_chart(position, rings, segments, depth), y=row * down, label=f"Depth {depth}")
            for row, depth in enumerate(depths)
        ]
        return Canvas((max(8, window.spans[1]) + 1.6) * _SQUARE, slice_count * down, charts)
    side = _SIDE / window.columns
    down = side + _TITLE * lettering
    disc = Disc(position.cylinder, side * SLICE_SHARE)
    discs = []
    for at, depth in enumerate(depths):
        row, column = divmod(at, window.columns)
        discs.append(_slice(position, depth, disc, lettering, down))
        discs[-1].x, discs[-1].y = (column + 0.5) * side, (row + 1) * down - side / 2
    return Canvas(_SIDE, math.ceil(slice_count / window.columns) * down, discs)


@reused(by=lambda position, depth, *sizes: (position.facts_at(depth), position.turn, sizes))
def _slice(position: Position, depth: int, disc: Disc, lettering: float, down: float) -> Group:
    title = Label(0, -down / 2, f"Depth {depth}", 14 * lettering, bold=True, fill=art.CREAM)
    places = itertools.product(range(disc.cylinder.segments), range(disc.cylinder.radius))
    cells = [_wedge(position, (ring, segment, depth), disc) for segment, ring in places]
    shapes = [title, _plate(disc, position.turn, lettering), *cells, _ring_numbers(disc, lettering)]
    return Group(shapes, label=f"Depth {depth}")


@reused(by=lambda position, place, disc: (position.facts_of(place), disc))
def _wedge(position: Position, place: Place, disc: Disc) -> Shape:
    outline, (x, y) = Path(disc.wedge(*place[:2])), disc.middle(*place[:2])
    return _cell(position, place, outline, x, y, min(26, disc.cell_size * 0.39))


@reused
def _ring_numbers(disc: Disc, lettering: float) -> Shape:
    """They sit on the groove where segment 0 begins, clear of the pieces."""
    size = min(12 * lettering, (disc.reach(1) - disc.hub) * 0.5)
    shapes: list[Shape] = []
    for ring in range(disc.cylinder.radius):
        x, y = disc.point(ring + 0.5, 0)
        shapes += [Circle(x, y, size * 0.62, fill=art.GROOVE), Label(x, y, str(ring), size, fill=art.CREAM)]
    return Group(shapes, silent=True)


@reused
def _plate(disc: Disc, turn: float, lettering: float) -> Shape:
    rim = disc.radius * 1.15
    size = min((rim - disc.radius) * 0.8, 13 * lettering)
    shapes: list[Shape] = [
        Circle(0, 4, rim, fill="#00000055"),
        Circle(0, 0, rim, fill="#6b4322", stroke="#38200d", stroke_width=1.5),
        Circle(0, 0, disc.hub, fill=art.GROOVE),
        # The pointer on the hub shows which side of the totem faces the viewer.
        Group([Path(_POINTER, fill=art.CREAM)], scale=min(disc.hub, 24) / 12, rotate=-turn),
    ]
    for segment in range(disc.cylinder.segments):
        x, y = disc.polar((disc.radius + rim) / 2, disc.angle(segment + 0.5))
        shapes.append(Label(x, y, str(segment), size, bold=True, fill=art.CREAM))
    return Group(shapes)


def _chart(position: Position, rings: range, segments: range, depth: int) -> list[Shape]:
    left, top = 1.4 * _SQUARE, 1.3 * _SQUARE
    title = f"Depth {depth}: rings down, segments across"
    shapes: list[Shape] = [Label(left, 12, title, 12, bold=True, align="start", fill=art.CREAM)]
    for column, segment in enumerate(segments):
        shapes.append(Label(left + (column + 0.5) * _SQUARE, top - 9, str(segment), 10.5, fill=art.FADED))
    for row, ring in enumerate(rings):
        y = top + (row + 0.5) * _SQUARE
        shapes.append(Label(left - 6, y, str(ring), 10.5, align="end", fill=art.FADED))
        for column, segment in enumerate(segments):
            x = left + (column + 0.5) * _SQUARE
            outline = Rect(x - _SQUARE / 2, y - _SQUARE / 2, _SQUARE, _SQUARE, 3)
            shapes.append(_cell(position, (ring, segment, depth), outline, x, y, _SQUARE * 0.37))
    return shapes


def _cell(position: Position, place: Place, outline: Shape, x: float, y: float, radius: float) -> Group:
    """A dot marks where this person can put a piece, and a star the empty cells of an example."""
    outline.fill, outline.stroke, outline.stroke_width = art.cell_colour(position, place), art.GROOVE, 1.5
    content: Shape | None = None
    if place in position.owners:
        content = art.piece(position, place, x, y, radius)
        content.key = f"piece at {named(place)}"
        content.entrance = "drop" if position.gravity else "pop"
    elif place in position.lit:
        content = Group([Path(art.STAR, fill=art.GROOVE)], x, y, scale=radius / 14)
    elif position.may_play and position.is_open(place):
        content = Circle(x, y, max(2.5, radius * 0.2), fill="#7a5429")
    click, label = position.click(place), position.label(place)
    return Group([outline, content], click=click, mark="none", label=label, twin=position.twin(place))
