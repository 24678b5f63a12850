"""The shapes that a board can have. Each only works out names, coordinates and steps for `Topology`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Final

from playtable.errors import UsageError
from playtable.rules.boards.directions import DIAGONALS, ORTHOGONALS, Direction
from playtable.rules.boards.shifts import NOWHERE
from playtable.rules.boards.topology import MAX_CELLS, LinesByKind, Point, Topology

_SQUARE: Final[Mapping[Direction, Point]] = {
    Direction.UP: (0, 1, 0),
    Direction.RIGHT: (1, 0, 0),
    Direction.DOWN: (0, -1, 0),
    Direction.LEFT: (-1, 0, 0),
    Direction.UP_LEFT: (-1, 1, 0),
    Direction.UP_RIGHT: (1, 1, 0),
    Direction.DOWN_RIGHT: (1, -1, 0),
    Direction.DOWN_LEFT: (-1, -1, 0),
}
_STACKED: Final[Mapping[Direction, Point]] = {
    **_SQUARE,
    Direction.ABOVE: (0, 0, 1),
    Direction.BELOW: (0, 0, -1),
}
_HEX: Final[Mapping[Direction, Point]] = {
    Direction.UP_RIGHT: (1, -1, 0),
    Direction.RIGHT: (1, 0, 0),
    Direction.DOWN_RIGHT: (0, 1, 0),
    Direction.DOWN_LEFT: (-1, 1, 0),
    Direction.LEFT: (-1, 0, 0),
    Direction.UP_LEFT: (0, -1, 0),
}
_ROUND: Final[Mapping[Direction, Point]] = {
    Direction.UP: (0, 0, -1),
    Direction.DOWN: (0, 0, 1),
    Direction.INWARD: (-1, 0, 0),
    Direction.OUTWARD: (1, 0, 0),
    Direction.CLOCKWISE: (0, 1, 0),
    Direction.ANTICLOCKWISE: (0, -1, 0),
}


class Grid(Topology):
    """A rectangle of squares, named a1, b1... from the bottom left, or the top left if `top_down`.

    Lines and steps run in all eight directions; `diagonals` makes the diagonal ones neighbours too.
    `names` replaces the usual names, row by row from row 1.
    """

    top_down: bool

    def __init__(
        self,
        width: int,
        height: int,
        *,
        diagonals: bool = False,
        top_down: bool = False,
        names: Iterable[str] | None = None,
        lines: LinesByKind | None = None,
    ) -> None:
        _check_lengths(width=width, height=height)
        check_size(width * height)
        self.top_down = top_down
        points = [(x, y, 0) for y in range(height) for x in range(width)]
        offsets = {way: (x, -y if top_down else y, z) for way, (x, y, z) in _SQUARE.items()}
        steps = _steps(points, offsets)
        adjacent = ORTHOGONALS + DIAGONALS if diagonals else ORTHOGONALS
        super().__init__(_names(points, names), points, steps, _joins(steps, adjacent), lines)


class HexGrid(Topology):
    """A rhombus of hexagons. Row 1 is on top, and each row lies half a cell to the right of the last."""

    def __init__(self, width: int, height: int, *, lines: LinesByKind | None = None) -> None:
        _check_lengths(width=width, height=height)
        check_size(width * height)
        points = [(x, y, 0) for y in range(height) for x in range(width)]
        steps = _steps(points, _HEX)
        super().__init__(_names(points), points, steps, _joins(steps, _HEX), lines)


class Hexagon(Topology):
    """A hexagon with `side` cells along each edge: a `HexGrid` without its two sharp corners."""

    def __init__(self, side: int, *, lines: LinesByKind | None = None) -> None:
        _check_lengths(side=side)
        check_size(3 * side * (side - 1) + 1)
        across = range(2 * side - 1)
        points = [(x, y, 0) for y in across for x in across if side - 1 <= x + y <= 3 * (side - 1)]
        steps = _steps(points, _HEX)
        super().__init__(_names(points), points, steps, _joins(steps, _HEX), lines)


class Cylinder(Topology):
    """Rings round an axis, cut into segments and stacked.

    A cell's x is its ring, counted outward; y its segment, clockwise; and z its depth, downward.
    Its name is those three numbers, such as "1 3 0".
    """

    radius: int
    segments: int
    depth: int

    def __init__(self, radius: int, segments: int, depth: int, *, lines: LinesByKind | None = None) -> None:
        _check_lengths(radius=radius, depth=depth)
        _check_lengths(least=3, segments=segments)
        check_size(radius * segments * depth)
        self.radius, self.segments, self.depth = radius, segments, depth
        points = list(itertools.product(range(radius), range(segments), range(depth)))
        steps = _steps(points, _ROUND, wrap=lambda x, y, z: (x, y % segments, z))
        names = [f"{x} {y} {z}" for x, y, z in points]
        super().__init__(names, points, steps, _joins(steps, _ROUND), lines)


class Floors(Topology):
    """Grids stacked from floor 1 upward. Cells have names such as "2:C3", and sort as those do.

    Neighbours share a side on one floor. ABOVE and BELOW step between floors.
    """

    def __init__(self, width: int, height: int, floors: int, *, lines: LinesByKind | None = None) -> None:
        _check_lengths(width=width, height=height, floors=floors)
        check_size(width * height * floors)
        points = [(x, y, z) for z in range(floors) for x in range(width) for y in range(height)]
        steps = _steps(points, _STACKED)
        names = [f"{z + 1}:{column_letters(x).upper()}{y + 1}" for x, y, z in points]
        super().__init__(names, points, steps, _joins(steps, ORTHOGONALS), lines)


def column_letters(x: int) -> str:
    """a to z, then aa, ab and so on."""
    before, last = divmod(x, 26)
    return (column_letters(before - 1) if before else "") + ascii_lowercase[last]


def _check_lengths(least: int = 1, **lengths: int) -> None:
    for name, length in lengths.items():
        if not isinstance(length, int) or length < least:
            raise UsageError(f"{name} must be a whole number of at least {least}, not {length!r}.")


def check_size(size: int) -> None:
    """Refuse a board that has too many cells."""
    if size > MAX_CELLS:
        raise UsageError(f"This board would have {size:,} cells. Make it smaller: the most is {MAX_CELLS:,}.")


def _names(points: Sequence[Point], given: Iterable[str] | None = None) -> list[str]:
    if given is None:
        return [f"{column_letters(x)}{y + 1}" for x, y, _ in points]
    names = list(itertools.islice(given, len(points) + 1))
    if len(names) != len(points):
        raise UsageError(f"names must hold exactly {len(points)} names, one for each cell.")
    return names


def _steps(
    points: Sequence[Point],
    offsets: Mapping[Direction, Point],
    wrap: Callable[[int, int, int], Point] = lambda x, y, z: (x, y, z),
) -> dict[Direction, list[int]]:
    indexes = {point: index for index, point in enumerate(points)}
    return {
        direction: [indexes.get(wrap(x + dx, y + dy, z + dz), NOWHERE) for x, y, z in points]
        for direction, (dx, dy, dz) in offsets.items()
    }


def _joins(steps: Mapping[Direction, Sequence[int]], adjacent: Iterable[Direction]) -> list[tuple[int, int]]:
    return [pair for direction in adjacent for pair in enumerate(steps[direction])]
