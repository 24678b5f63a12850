"""A map of towns, and of the links between them with their lengths, colours and owners."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from playtable.rules.boards import Cell, Graph
from playtable.scene.paint import ACCENT, Gradient, mixed, named_colour, seat_colour
from playtable.scene.parts.boards import Place, piled
from playtable.scene.parts.lettering import colour_of
from playtable.scene.reuse import reused
from playtable.scene.shapes import Circle, Group, Label, Point, Polygon, Rect, Shape
from playtable.scene.tokens import seat_token
from playtable.scene.widgets import Camera, Canvas

_LAND: Final = Gradient(("#f1e7cb", "#e6d8b2", "#d3c194"), radial=True)
_INK: Final = "#3b2f1e"
_NEUTRAL: Final = ("", "any", "none", "wild", "neutral")
_ROOM_A_TOWN: Final = 88
"""The side of the square that each town needs, with its name and its share of the links."""
_MARGIN: Final = 32
_NAME_SIZE: Final = 13
_MOST_NAMES_PLACED: Final = 120
_SHORTEST_STEP: Final = 8
"""A link whose steps would be shorter than this bears its length as a number."""
_NOWHERE: Final = Place()


@dataclass(frozen=True)
class _Span:
    """Where a link lies: its middle, its direction in degrees, and its length from town to town."""

    x: float
    y: float
    angle: float
    reach: float


@dataclass(frozen=True, eq=False)
class _Map:
    across: float
    down: float
    towns: Sequence[Point]
    spans: Sequence[_Span]
    names: Sequence[tuple[float, float, str]]


def network(
    graph: Graph,
    places: Mapping[Cell, Place],
    size: tuple[float, float] = (900, 600),
    colours: Sequence[str] = (),
) -> Canvas:
    """Return a map of a graph. Towns with no coordinates are placed so that few links cross.

    Args:
        places: For the graph's towns and for the cells of `graph.links`, any that has more to show.
        size: The pixels that it will have. If names could not be read at that size, it pans and zooms.
        colours: The seats' colours, if not their usual ones.
    """
    zoom = max(1.0, _ROOM_A_TOWN * math.sqrt(graph.size / (size[0] * size[1])))
    plan = _map_of(graph, round(size[0] * zoom), round(size[1] * zoom))
    shapes: list[Shape] = [
        Rect(0, 0, plan.across, plan.down, 14, fill=_LAND, stroke="#8b7a55", stroke_width=2)
    ]
    focus = None
    if not graph.has_links:
        shapes.append(_joins(plan))
    for link, span in zip(graph.links.cells if graph.has_links else (), plan.spans, strict=False):
        place = places.get(link, _NOWHERE)
        seat = place.owner
        colour = None if seat is None else colours[seat] if colours else seat_colour(seat)
        glow = ACCENT if place.mark != "none" else "#ffffff" if place.is_latest or place.is_ringed else None
        shapes.append(
            place.responding(_link(span, graph.length(link), graph.colour(link), seat, colour, glow))
        )
        shapes += piled(place.pieces, span.x, span.y, 0.5)
        focus = (span.x, span.y) if place.mark != "none" or (place.is_latest and focus is None) else focus
    for town, (x, y) in zip(graph.cells, plan.towns, strict=True):
        place = places.get(town, _NOWHERE)
        drawn = _town(x, y, 8 if graph.has_links else 17, place.ground, place.is_ringed or place.is_latest)
        pieces = piled(place.pieces, x, y, 0.62 if graph.has_links else 0.8)
        shapes.append(place.responding(Group([drawn, *pieces]) if place.pieces else drawn))
        focus = (x, y) if place.mark != "none" else focus
    shapes.insert(len(shapes) - graph.size, _names(plan))
    camera = Camera(focus, str(focus), round(zoom, 2)) if zoom > 1.1 else Camera() if size[0] < 500 else None
    return Canvas(plan.across, plan.down, shapes, label="Map", camera=camera)


@functools.lru_cache(maxsize=64)
def _map_of(graph: Graph, across: float, down: float) -> _Map:
    from playtable.scene.parts.placement import joins_of, town_places  # It brings NumPy.

    side = max(44, across / 12)
    towns = [(x + side, y + _MARGIN) for x, y in town_places(graph, across - 2 * side, down - 2 * _MARGIN)]
    pairs = [(min(first, second), max(first, second)) for first, second, _ in joins_of(graph)]
    alike: dict[tuple[int, int], list[int]] = {}
    for index, pair in enumerate(pairs):
        alike.setdefault(pair, []).append(index)
    spans = []
    for index, pair in enumerate(pairs):
        (x, y), (u, v) = towns[pair[0]], towns[pair[1]]
        turn, aside = math.atan2(v - y, u - x), 14 * (alike[pair].index(index) - (len(alike[pair]) - 1) / 2)
        middle = (x + u) / 2 - aside * math.sin(turn), (y + v) / 2 + aside * math.cos(turn)
        spans.append(_Span(*middle, math.degrees(turn), math.dist((x, y), (u, v))))
    names = _placed_names([cell.name for cell in graph.cells], towns, spans, across, down, graph.has_links)
    return _Map(across, down, towns, spans, names)


def _placed_names(
    names: Sequence[str],
    towns: Sequence[Point],
    spans: Sequence[_Span],
    across: float,
    down: float,
    is_small: bool,
) -> list[tuple[float, float, str]]:
    """Put each name on the side of its town where it covers least of the links, towns and other names."""
    taken: list[tuple[float, float, float]] = [(x, y, 30) for x, y in towns]
    for span in spans if len(towns) <= _MOST_NAMES_PLACED else ():
        right, below = math.cos(math.radians(span.angle)), math.sin(math.radians(span.angle))
        steps = range(-int(span.reach / 2), int(span.reach / 2), 8)
        taken += [(span.x + step * right, span.y + step * below, 1) for step in steps]
    placed, gap = [], 12 if is_small else 20
    for name, (x, y) in zip(names, towns, strict=True):
        half = 0.3 * _NAME_SIZE * len(name)
        near = [each for each in taken if abs(each[0] - x) < 2 * half + 40 and abs(each[1] - y) < 50]
        options: list[tuple[float, int, float, float]] = []
        for right, below in (
            (0, 1),
            (0, -1),
            (1, 0),
            (-1, 0),
            (0.8, 0.9),
            (-0.8, 0.9),
            (0.8, -0.9),
            (-0.8, -0.9),
        ):
            u = min(across - half - 4, max(half + 4, x + right * (half + gap + 2)))
            v = min(down - 10, max(10, y + below * (gap + 8)))
            covered = sum(cost for a, b, cost in near if abs(a - u) < half + 5 and abs(b - v) < 13)
            options.append((covered, len(options), u, v))
        *_, u, v = min(options)
        placed.append((u, v, name))
        taken += [(u + step, v, 5) for step in range(-int(half), int(half) + 1, 8)]
    return placed


@reused
def _names(plan: _Map) -> Group:
    labels = [
        Label(x, y, name, _NAME_SIZE, bold=True, fill=_INK, stroke="#eee3c4", stroke_width=3.5)
        for x, y, name in plan.names
    ]
    return Group(labels, silent=True)


@reused
def _joins(plan: _Map) -> Group:
    lines = [
        Group([Rect(-span.reach / 2, -2, span.reach, 4, fill="#9c8a62")], span.x, span.y, rotate=span.angle)
        for span in plan.spans
    ]
    return Group(lines, silent=True)


@reused
def _link(
    span: _Span, length: int, word: str, seat: int | None, owned: str | None, glow: str | None
) -> Group:
    """Return a free link as a row of steps in its colour, and an owned one as a band in its owner's."""
    reach = max(10, span.reach - 26)
    step, left = reach / max(1, length), -reach / 2
    halo = Rect(left - 2, -8, reach + 4, 16, 7, fill="#00000000" if glow is None else "#ffffff")
    halo.stroke, halo.stroke_width = ("#4a3510", 2) if glow == ACCENT else (None, None)
    along: list[Shape] = [halo]
    upright: list[Shape] = []
    is_counted = step < _SHORTEST_STEP or not 0 < length <= 8
    if seat is not None and owned is not None:
        along.append(Rect(left - 8, -5.5, reach + 16, 11, 5, fill=owned, stroke=_INK, stroke_width=2))
        upright.append(seat_token(seat, span.x, span.y, 8.5, owned))
    else:
        is_neutral = word.casefold() in _NEUTRAL
        colour = "#b3ab98" if is_neutral else named_colour(word) or colour_of(word)
        edge, fill = mixed(colour, "#000000", 0.35), mixed(colour, "#f1e7cb", 0.22)
        gap = min(9, max(3, step / 7))
        steps = [(left, reach)] if is_counted else [(left + at * step, step) for at in range(length)]
        along += [
            Rect(x + gap / 2, -4, wide - gap, 8, 2, fill=fill, stroke=edge, stroke_width=1)
            for x, wide in steps
        ]
        if is_counted:
            upright.append(Circle(span.x, span.y, 9.5, fill="#fffcf3", stroke=edge, stroke_width=1.5))
            upright.append(Label(span.x, span.y, str(length), 11.5, fill=_INK, bold=True))
    return Group([Group(along, span.x, span.y, rotate=span.angle), *upright])


@reused
def _town(x: float, y: float, radius: float, ground: str, is_ringed: bool) -> Group:
    turns = (math.tau * at / 12 for at in range(12))
    pane = [
        (round(x + (radius + 5) * math.sin(turn), 1), round(y + (radius + 5) * math.cos(turn), 1))
        for turn in turns
    ]
    ring = (
        Circle(x, y, radius + 5, fill="#c8402f33", stroke="#c8402f", stroke_width=2.5) if is_ringed else None
    )
    fill = colour_of(ground) if ground else "#fffcf3"
    return Group(
        [
            Polygon(pane, fill="#00000000"),
            ring,
            Circle(x, y, radius, fill=fill, stroke=_INK, stroke_width=2.5),
        ]
    )
