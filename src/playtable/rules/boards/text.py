"""Drawing a board as plain text, for the terminal."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Final, TypeAlias, TypeVar

from rich.cells import cell_len

from playtable.rules.boards.board import Board
from playtable.rules.boards.graphs import Graph
from playtable.rules.boards.shapes import Cylinder, Floors, Grid, Hexagon, HexGrid, column_letters
from playtable.rules.boards.topology import Cell, Cells, Topology

T = TypeVar("T")

_PAGE_WIDTH: Final = 80
_GAP: Final = "   "

_Faces: TypeAlias = dict[Cell, str]
"""What to show for each cell, with a space or a bracket on either side."""


def draw_board(board: Board[T], symbol: Callable[[T], str], highlight: Cells | None = None) -> str:
    """The board with its coordinates. An empty cell is a dot, and a highlighted one is in brackets."""
    topology = board.topology
    symbols = {cell: symbol(piece) for cell, piece in board.items()}
    faces = {
        cell: ("[{}]" if highlight is not None and cell in highlight else " {} ").format(
            symbols.get(cell, ".")
        )
        for cell in topology.cells
    }
    return "\n".join(line.rstrip() for line in _draw(topology, faces))


def _draw(topology: Topology, faces: _Faces) -> list[str]:
    if isinstance(topology, Grid):
        return _grid(topology, faces)
    if isinstance(topology, HexGrid | Hexagon):
        return _hexes(topology, faces)
    if isinstance(topology, Cylinder):
        return _side_by_side([_depth(topology, faces, z) for z in range(topology.layers)])
    if isinstance(topology, Floors):
        return _side_by_side([_floor(topology, faces, z) for z in range(topology.layers)])
    if isinstance(topology, Graph) and topology.has_positions:
        return _labelled(topology, faces, top_down=False)
    return _listed(topology, faces)


def _grid(grid: Grid, faces: _Faces) -> list[str]:
    if any(cell.name != f"{column_letters(cell.x)}{cell.y + 1}" for cell in grid.cells):
        return _labelled(grid, faces, grid.top_down)
    letters = [column_letters(x) for x in range(grid.width)]
    rows = [(str(y + 1), [faces[cell] for cell in grid.row(y)]) for y in range(grid.height)]
    return _table([("", letters), *rows] if grid.top_down else [*reversed(rows), ("", letters)])


def _floor(floors: Floors, faces: _Faces, z: int) -> list[str]:
    letters = [column_letters(x).upper() for x in range(floors.width)]
    rows = [
        (str(y + 1), [faces[cell] for cell in floors.row(y) & floors.layer(z)]) for y in range(floors.height)
    ]
    return [f"floor {z + 1}", *_table([*reversed(rows), ("", letters)])]


def _depth(cylinder: Cylinder, faces: _Faces, z: int) -> list[str]:
    segments = [str(y) for y in range(cylinder.segments)]
    rings = [
        (f"ring {x}", [faces[cell] for cell in cylinder.column(x) & cylinder.layer(z)])
        for x in range(cylinder.radius)
    ]
    return [f"depth {z}", *_table([("segment", segments), *rings])]


def _hexes(topology: Topology, faces: _Faces) -> list[str]:
    """A row is numbered at its left end, and a column is lettered beyond its lower right end."""
    marks = {(cell.x, cell.y): face for cell, face in faces.items()}
    for x in range(topology.width):
        marks[x, max(topology.column(x)).y + 1] = column_letters(x)
    for y in range(topology.height):
        marks[min(topology.row(y)).x - 1, y] = str(y + 1)
    half = (max(map(cell_len, marks.values())) + 1) // 2
    leftmost = min(2 * x + y for x, y in marks)
    lines = [""] * (topology.height + 1)
    for (x, y), mark in sorted(marks.items()):
        indent = half * (2 * x + y - leftmost) - cell_len(lines[y])
        lines[y] += " " * indent + _centre(mark, 2 * half)
    return lines


def _labelled(topology: Topology, faces: _Faces, top_down: bool) -> list[str]:
    """Cells in their places, each with its name, since no edge labels could give those."""
    names = max(cell_len(cell.name) for cell in faces)
    width = max(map(cell_len, faces.values()))
    entries = {
        (cell.x, cell.y): _right(cell.name, names) + ":" + _centre(face, width)
        for cell, face in faces.items()
    }
    columns = sorted({x for x, _ in entries})
    rows = sorted({y for _, y in entries}, reverse=not top_down)
    blank = " " * (names + 1 + width)
    return [" ".join(entries.get((x, y), blank) for x in columns) for y in rows]


def _listed(topology: Topology, faces: _Faces) -> list[str]:
    names = max(cell_len(cell.name) for cell in faces)
    width = max(map(cell_len, faces.values()))
    return [
        f"{_right(cell.name, names)}:{_centre(faces[cell], width)}"
        + (f" next to {cell.neighbours}" if cell.neighbours else "")
        for cell in topology.cells
    ]


def _table(rows: Sequence[tuple[str, Sequence[str]]]) -> list[str]:
    margin = max(len(label) for label, _ in rows)
    width = max(cell_len(entry) + (entry.isalnum()) for _, entries in rows for entry in entries)
    return [
        f"{label:>{margin}} " + "".join(_centre(entry, width) for entry in entries) for label, entries in rows
    ]


def _side_by_side(blocks: Sequence[Sequence[str]]) -> list[str]:
    """Blocks of one height, in bands of equal length that fit the page."""
    width = max(cell_len(line) for block in blocks for line in block)
    most = max(1, (_PAGE_WIDTH + len(_GAP)) // (width + len(_GAP)))
    bands = -(-len(blocks) // most)
    across = -(-len(blocks) // bands)
    lines: list[str] = []
    for first in range(0, len(blocks), across):
        for parts in zip(*itertools.islice(blocks, first, first + across), strict=True):
            lines.append(_GAP.join(part + " " * (width - cell_len(part)) for part in parts))
        lines.append("")
    return lines[:-1]


def _centre(text: str, width: int) -> str:
    spare = width - cell_len(text)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)


def _right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text
