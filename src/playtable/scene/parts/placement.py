"""Where the towns of a graph lie on a map: where its author put them, or else where its links want them."""

from __future__ import annotations

import functools
import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from playtable.rules.boards import Graph
from playtable.scene.shapes import Point

_MOST_ARRANGED: Final = 300
"""Beyond this many towns, those without coordinates lie on a grid."""
_EFFORT: Final = 30_000
"""The pairs of towns in all the attempts together."""
_MOST_STRETCH: Final = 1.7


def joins_of(graph: Graph) -> list[tuple[int, int, int]]:
    """Return the two towns and the length of each link, or of each pair of neighbours if there are none."""
    if not graph.has_links:
        return [(first.index, second.index, 1) for first, second in graph.cells.pairs()]
    links = graph.links.cells
    return [(graph.ends(link)[0].index, graph.ends(link)[1].index, graph.length(link)) for link in links]


@functools.lru_cache(maxsize=64)
def town_places(graph: Graph, width: float, height: float) -> list[Point]:
    """Return a point for each town, within a box of that size whose corner is the origin.

    Given coordinates keep their directions, and are stretched a little to fill the box.
    """
    if graph.has_positions:
        points, stretch = np.array([complex(cell.x, -cell.y) for cell in graph.cells]), 1.3
    else:
        points, stretch = _arranged(graph) * (1 if width >= height else 1j), _MOST_STRETCH
    spans = max(np.ptp(points.real), 1e-6), max(np.ptp(points.imag), 1e-6)
    fitting = min(width / spans[0], height / spans[1])
    xs, ys = (
        (values - (values.min() + values.max()) / 2) * min(room / span, fitting * stretch) + room / 2
        for values, room, span in zip((points.real, points.imag), (width, height), spans, strict=True)
    )
    return [(round(float(x), 1), round(float(y), 1)) for x, y in zip(xs, ys, strict=True)]


@functools.lru_cache(maxsize=64)
def _arranged(graph: Graph) -> NDArray[Any]:
    """Return the towns as complex numbers, by stress majorization.

    It starts from classical scaling with more and more noise, and keeps the attempt with fewest crossings.
    """
    count, joins = graph.size, joins_of(graph)
    if count > _MOST_ARRANGED or not joins:
        row, column = np.divmod(np.arange(count), math.ceil(math.sqrt(count)))
        return np.asarray(column + 1j * row)
    wanted = _distances(count, joins)
    squares = wanted**2
    sizes, axes = np.linalg.eigh(squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean())
    start = (axes[:, -2:] * np.sqrt(np.abs(sizes[-2:]) / 2)) @ np.array([1j, 1])
    attempts = max(1, min(32, _EFFORT // count**2))
    noise = np.random.default_rng(0).normal(size=(attempts, count, 2)) @ np.array([1, 1j])
    points = start + noise * np.linspace(0.02, 0.8 * wanted.mean(), attempts)[:, None]
    weights = np.divide(1, squares, out=np.zeros_like(squares), where=squares > 0)
    for _ in range(80):
        apart = points[:, :, None] - points[:, None, :]
        pulls = points[:, None, :] + wanted * apart / (np.abs(apart) + 1e-9)
        points = 0.15 * points + 0.85 * (weights * pulls).sum(2) / weights.sum(1)
    ends = np.array(sorted({(min(first, second), max(first, second)) for first, second, _ in joins}))
    stress = (weights * (np.abs(points[:, :, None] - points[:, None, :]) - wanted) ** 2).mean((1, 2))
    best = min(range(attempts), key=lambda at: _crossings(points[at], ends) + 100 * stress[at])
    found = _cleared(points[best], ends)
    found -= found.mean()
    return np.asarray(found * np.exp(-0.5j * np.angle((found**2).sum())))


def _distances(count: int, joins: list[tuple[int, int, int]]) -> NDArray[Any]:
    """Return how far apart each two towns should be. An average link is 1, and a short one is not tiny."""
    mean = sum(length for *_, length in joins) / len(joins) or 1
    far = np.where(np.eye(count), 0, np.inf)
    for first, second, length in joins:
        far[first, second] = far[second, first] = min(far[first, second], 0.45 + 0.55 * min(3, length / mean))
    for via in range(count):
        far = np.minimum(far, far[:, via, None] + far[via])
    return np.where(np.isinf(far), far[np.isfinite(far)].max() * 0.75 + 1, far)


def _crossings(points: NDArray[Any], ends: NDArray[Any]) -> int:
    starts, runs = points[ends[:, 0], None], (points[ends[:, 1]] - points[ends[:, 0]])[:, None]
    sides = [((points[ends[:, end]] - starts) * runs.conj()).imag for end in (0, 1)]
    straddles = sides[0] * sides[1] < -1e-9
    return int((straddles & straddles.T).sum()) // 2


def _cleared(points: NDArray[Any], ends: NDArray[Any]) -> NDArray[Any]:
    """Push towns off the links that pass them, and away from each other."""
    for _ in range(30):
        starts, runs = points[ends[:, 0]], points[ends[:, 1]] - points[ends[:, 0]]
        along = np.clip(((points[:, None] - starts) / (runs + 1e-9)).real, 0, 1)
        pushes = []
        for apart, clear in (
            (points[:, None] - starts - along * runs, 0.45),
            (points[:, None] - points, 0.7),
        ):
            gap = np.abs(apart)
            pushes.append((apart / (gap + 1e-9) * np.maximum(0, clear - gap) * (gap > 1e-6)).sum(1))
        points = points + 0.2 * (pushes[0] + pushes[1])
    return points
