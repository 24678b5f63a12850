"""Heat maps on any topology. Each cell has its figure written on it, if there is room."""

from __future__ import annotations

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple, TypeAlias

from markupsafe import Markup

from playtable.playtest.statistics.estimates import Estimate
from playtable.playtest.wording import percent
from playtable.rules import Cell, Cylinder, Floors, Graph, Grid, Hexagon, HexGrid, Topology
from playtable.rules.boards import Links

Point: TypeAlias = tuple[float, float]

_SIDE: Final = 44
_MOST_LABELLED: Final = 20
"""On a board wider than this many cells, a figure is shown by the size of its mark instead."""
_SHADES: Final = ((240, 246, 252), (158, 202, 225), (49, 130, 189), (8, 48, 107))
"""Evenly darker, so that their order survives a grey printer."""


class Place(NamedTuple):
    """Where a cell is drawn."""

    cell: Cell
    centre: Point
    outline: Sequence[Point]


def heat_map(title: str, topology: Topology, shares: Mapping[str, Estimate | None]) -> Markup:
    """One drawing for each layer of the board, and a key."""
    # A few cells that were seldom offered must not set the scale for all.
    known = [share for share in shares.values() if share is not None]
    firm = [share for share in known if (share.high or 0) - (share.low or 0) < 0.4] or known
    values = [share.value for share in firm] or [0.0]
    # Nor is the scale ever so narrow that mere noise looks like a pattern.
    noise = statistics.median([(share.high or 0) - (share.low or 0) for share in firm] or [0.0])
    spare = max(0.0, 2 * noise - (max(values) - min(values))) / 2
    scale = (max(0.0, min(values) - spare), min(1.0, max(values) + spare))
    panels = []
    for layer in range(topology.layers):
        caption = f"Floor {layer + 1}" if isinstance(topology, Floors) else f"Layer {layer}"
        drawing = _drawing(title, [_place(cell) for cell in topology.layer(layer)], shares, scale)
        panels.append(
            Markup("<div>{}{}</div>").format(
                drawing, Markup("<small>{}</small>").format(caption) if topology.layers > 1 else ""
            )
        )
    return Markup('<div class="heat{}">{}</div><p class="scale">{}<i></i>{}</p>').format(
        " layers" if len(panels) > 1 else "", Markup().join(panels), percent(scale[0]), percent(scale[1])
    )


def _around(centre: Point, radius: float, corners: int, turn: float) -> list[Point]:
    angles = [math.tau * (corner + turn) / corners for corner in range(corners)]
    return [(centre[0] + radius * math.sin(angle), centre[1] - radius * math.cos(angle)) for angle in angles]


def _place(cell: Cell) -> Place:
    """Return a cell's place, in units of a cell's width and with y downward."""
    topology, (x, y, _) = cell.topology, cell.coordinates
    if isinstance(topology, Cylinder):
        hole = max(0.45, topology.segments / math.tau - 0.45)

        def at(ring: float, segment: float) -> Point:
            angle = math.tau * segment / topology.segments
            return (hole + ring) * math.sin(angle), -(hole + ring) * math.cos(angle)

        arc = [y + part / 8 for part in range(9)]
        outline = [*(at(x, each) for each in arc), *(at(x + 1, each) for each in reversed(arc))]
        return Place(cell, at(x + 0.5, y + 0.5), outline)
    if isinstance(topology, HexGrid | Hexagon):
        centre = (x + y / 2, y * math.sqrt(3) / 2)
        return Place(cell, centre, _around(centre, 1 / math.sqrt(3), 6, 0))
    if isinstance(topology, Links):
        (near_x, near_y), (far_x, far_y) = _ends(topology, cell)
        fellows = sorted([cell, *topology.graph.parallel(cell)])
        along = 0.5 + 0.9 * (fellows.index(cell) - (len(fellows) - 1) / 2) / math.hypot(
            far_x - near_x, far_y - near_y
        )
        centre = (near_x + along * (far_x - near_x), near_y + along * (far_y - near_y))
        return Place(cell, centre, _around(centre, 0.45, 20, 0))
    if isinstance(topology, Graph):
        centre = _node(topology, cell)
        return Place(cell, centre, _around(centre, 0.56, 20, 0))
    centre = (x, y if isinstance(topology, Grid) and topology.top_down else -y)
    return Place(cell, centre, _around(centre, math.sqrt(0.5), 4, 0.5))


def _node(graph: Graph, cell: Cell) -> Point:
    if not graph.has_positions:
        angle, radius = math.tau * cell.index / graph.size, max(1.2, 1.4 * graph.size / math.tau)
        return radius * math.sin(angle), -radius * math.cos(angle)
    # Only the order of the coordinates is kept, so that a sparse map's cells stay large.
    column = sum(1 for x in range(cell.x) if graph.column(x))
    return 1.4 * column, -1.4 * sum(1 for y in range(cell.y) if graph.row(y))


def _ends(links: Links, link: Cell) -> list[Point]:
    """Return where a link's towns lie, far enough apart to leave room for it."""
    return [(2.4 * x, 2.4 * y) for x, y in (_node(links.graph, town) for town in links.graph.ends(link))]


def _shade(heat: float) -> str:
    place = min(int(heat * (len(_SHADES) - 1)), len(_SHADES) - 2)
    part = heat * (len(_SHADES) - 1) - place
    pairs = zip(_SHADES[place], _SHADES[place + 1], strict=True)
    return "#" + "".join(f"{round(light + part * (dark - light)):02x}" for light, dark in pairs)


def _pixels(points: Sequence[Point]) -> str:
    return " ".join(f"{x * _SIDE:.0f},{y * _SIDE:.0f}" for x, y in points)


def _drawing(
    title: str, places: Sequence[Place], shares: Mapping[str, Estimate | None], scale: tuple[float, float]
) -> Markup:
    links = [(each, place.cell) for place in places if isinstance(each := place.cell.topology, Links)]
    towns = {
        town.name: point
        for each, link in links
        for town, point in zip(each.graph.ends(link), _ends(each, link), strict=True)
    }
    outlines = [place.outline for place in places] + [_around(point, 0.8, 4, 0) for point in towns.values()]
    xs, ys = zip(*itertools.chain(*outlines), strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    centres = {place.cell: place.centre for place in places}
    parts = [
        Markup('<polyline points="{}"/>').format(_pixels([place.centre, centres[other]]))
        for place in places
        if isinstance(place.cell.topology, Graph)
        for other in place.cell.neighbours
        if place.cell < other
    ]
    parts += [Markup('<polyline points="{}"/>').format(_pixels(_ends(*link))) for link in links]
    name = Markup('<text class="town" x="{:.0f}" y="{:.0f}">{}</text>')
    parts += [name.format(x * _SIDE, y * _SIDE + 4, town) for town, (x, y) in towns.items()]
    parts += [_cell(place, shares.get(place.cell.name), scale, width <= _MOST_LABELLED) for place in places]
    box = [min(xs) * _SIDE - 2, min(ys) * _SIDE - 2, width * _SIDE + 4, height * _SIDE + 4]
    return Markup('<svg viewBox="{}" style="max-width:{:.0f}px" role="img" aria-label="{}">{}</svg>').format(
        " ".join(f"{each:.0f}" for each in box), 1.7 * box[2], title, Markup().join(parts)
    )


def _cell(place: Place, share: Estimate | None, scale: tuple[float, float], has_room: bool) -> Markup:
    name, outline = place.cell.name, _pixels(place.outline)
    if share is None:
        return Markup('<polygon class="unused" points="{}"><title>{}</title></polygon>').format(outline, name)
    heat = min(1.0, max(0.0, (share.value - scale[0]) / (scale[1] - scale[0] or 1)))
    x, y = (round(each * _SIDE) for each in place.centre)
    if has_room:
        value, _, reach = percent(share).partition(" % ")
        reach = reach.strip("()").replace(" to ", "\N{EN DASH}")
        mark = Markup(
            '<text class="cell" x="{x}" y="{top}">{name}</text><text x="{x}" y="{middle}">{value}</text>'
            '<text class="reach" x="{x}" y="{bottom}">{reach}</text>'
        ).format(
            x=x,
            top=y - 10,
            middle=y + 5,
            bottom=y + 15,
            name="" if isinstance(place.cell.topology, Links) else name[:8],
            value=value,
            reach=reach,
        )
    else:
        mark = Markup('<circle cx="{}" cy="{}" r="{:.0f}"/>').format(x, y, 2 + 12 * heat)
    return Markup('<g{}><title>{}: {}</title><polygon points="{}" fill="{}"/>{}</g>').format(
        Markup(' class="dark"') if heat > 0.68 else "", name, percent(share), outline, _shade(heat), mark
    )
