"""Where each cell of a board lies on a canvas, for every kind of topology."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, field
from typing import Final

from playtable.rules.boards import Cylinder, Floors, Graph, Grid, Hexagon, HexGrid, Topology
from playtable.rules.boards.shapes import column_letters
from playtable.scene.shapes import Point

UNIT: Final = 60
"""From one cell to the next."""
_MARGIN: Final = 34


@dataclass(frozen=True, eq=False)
class Spot:
    x: float
    y: float
    room: float
    """The radius of the largest piece that fits."""
    outline: tuple[Point, ...]
    is_dark: bool = False


@dataclass
class Plan:
    across: float
    down: float
    spots: list[Spot]
    """By the cell's index."""
    captions: list[tuple[float, float, str]] = field(default_factory=list)
    links: list[tuple[Point, Point]] = field(default_factory=list)


@functools.lru_cache(maxsize=64)
def plan_of(topology: Topology) -> Plan:
    if isinstance(topology, Grid | Floors):
        return _squares(topology)
    if isinstance(topology, HexGrid | Hexagon):
        return _hexes(topology)
    if isinstance(topology, Cylinder):
        return _slices(topology)
    return _network(topology)


def _ring(x: float, y: float, radius: float, sides: int) -> tuple[Point, ...]:
    turns = (math.tau * side / sides for side in range(sides))
    return tuple((x + radius * math.sin(turn), y - radius * math.cos(turn)) for turn in turns)


def _sheets(count: int, width: float, height: float) -> tuple[list[Point], float, float]:
    """The corners of that many layers set side by side, and the size of them all."""
    columns = math.ceil(math.sqrt(count)) if count > 3 else count
    corners = [(layer % columns * width, layer // columns * height) for layer in range(count)]
    return corners, columns * width, math.ceil(count / columns) * height


def _squares(topology: Grid | Floors) -> Plan:
    width, height, half = topology.width, topology.height, UNIT // 2
    top_down, is_stack = isinstance(topology, Grid) and topology.top_down, isinstance(topology, Floors)
    corners, across, down = _sheets(topology.layers, width * UNIT + 2 * _MARGIN, height * UNIT + 2 * _MARGIN)
    plan = Plan(across, down, [])
    for cell in topology.cells:
        left, top = corners[cell.coordinates[2]]
        x = left + _MARGIN + half + cell.x * UNIT
        y = top + _MARGIN + half + (cell.y if top_down else height - 1 - cell.y) * UNIT
        outline = ((x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half))
        plan.spots.append(Spot(x, y, 0.39 * UNIT, outline, (cell.x + cell.y) % 2 == 0))
        letters = column_letters(cell.x)
        if not is_stack and cell.name != f"{letters}{cell.y + 1}":
            plan.captions.append((x, y + half - 8, cell.name))
            continue
        if cell.x == 0:
            plan.captions.append((left + _MARGIN / 2, y, str(cell.y + 1)))
        if cell.y == 0:
            edge = top + (_MARGIN / 2 if top_down else 1.5 * _MARGIN + height * UNIT)
            plan.captions.append((x, edge, letters.upper() if is_stack else letters))
    for layer, (left, top) in enumerate(corners if is_stack else ()):
        plan.captions.append((left + _MARGIN + width * half, top + _MARGIN / 2, f"Floor {layer + 1}"))
    return plan


def _hexes(topology: Topology) -> Plan:
    rise, corner = UNIT * math.sqrt(3) / 2, UNIT / math.sqrt(3)
    leftmost = min(cell.x + cell.y / 2 for cell in topology.cells)

    def centre(x: float, y: float) -> Point:
        return _MARGIN + UNIT * (x + y / 2 - leftmost + 0.5), _MARGIN + corner + y * rise

    centres = [centre(cell.x, cell.y) for cell in topology.cells]
    spots = [Spot(x, y, 0.38 * UNIT, _ring(x, y, corner, 6)) for x, y in centres]
    across, down = (max(values) for values in zip(*centres, strict=True))
    plan = Plan(across + UNIT / 2 + _MARGIN, down + corner + _MARGIN, spots)
    for x in range(topology.width):
        plan.captions.append((*centre(x, max(topology.column(x)).y + 0.9), column_letters(x)))
    for y in range(topology.height):
        plan.captions.append((*centre(min(topology.row(y)).x - 0.75, y), str(y + 1)))
    return plan


def _slices(cylinder: Cylinder) -> Plan:
    hole = max(0.4, cylinder.segments / math.tau - 0.5) * UNIT
    reach = hole + cylinder.radius * UNIT + _MARGIN
    corners, across, down = _sheets(cylinder.depth, 2 * reach, 2 * reach)
    plan = Plan(across, down, [])
    for cell in cylinder.cells:
        ring, segment, depth = cell.coordinates
        left, top = corners[depth]

        def at(outward: float, round: float, x: float = left + reach, y: float = top + reach) -> Point:
            radius, turn = hole + outward * UNIT, math.tau * round / cylinder.segments
            return x + radius * math.sin(turn), y - radius * math.cos(turn)

        steps = max(2, 36 // cylinder.segments)
        arc = [segment + step / steps for step in range(steps + 1)]
        outline = (*(at(ring + 1, turn) for turn in arc), *(at(ring, turn) for turn in reversed(arc)))
        plan.spots.append(
            Spot(*at(ring + 0.5, segment + 0.5), 0.37 * UNIT, outline, (ring + segment) % 2 == 0)
        )
        if ring == 0:
            plan.captions.append((*at(cylinder.radius + 0.25, segment + 0.5), str(segment)))
    plan.captions += [(x + 44, y + 18, f"Depth {depth}") for depth, (x, y) in enumerate(corners)]
    return plan


def _network(topology: Topology) -> Plan:
    cells = list(topology.cells)
    if isinstance(topology, Graph) and not topology.has_positions:
        from playtable.scene.parts.placement import town_places  # It brings NumPy.

        side = 2.2 * UNIT * math.sqrt(len(cells))
        centres = town_places(topology, 1.2 * side, side / 1.2)
    else:
        nearest = min(
            (math.dist(cell.coordinates, other.coordinates) for cell in cells for other in cell.neighbours),
            default=1,
        )
        scale = 1.7 * UNIT / nearest
        centres = [(cell.x * scale, -cell.y * scale) for cell in cells]
    left, top = (min(values) - UNIT for values in zip(*centres, strict=True))
    centres = [(x - left, y - top) for x, y in centres]
    across, down = (max(values) + UNIT for values in zip(*centres, strict=True))
    plan = Plan(across, down, [Spot(x, y, 0.38 * UNIT, _ring(x, y, UNIT / 2, 24)) for x, y in centres])
    plan.captions = [(x, y + UNIT / 2 + 12, cell.name) for cell, (x, y) in zip(cells, centres, strict=True)]
    plan.links = [(centres[first.index], centres[second.index]) for first, second in topology.cells.pairs()]
    return plan
