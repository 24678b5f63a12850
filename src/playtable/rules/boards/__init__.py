"""Boards: their shapes, sets of cells, pieces, walls, networks and drawing as text."""

from playtable.rules.boards.board import Board
from playtable.rules.boards.directions import (
    ABOVE,
    ANTICLOCKWISE,
    BELOW,
    CLOCKWISE,
    DIAGONALS,
    DOWN,
    DOWN_LEFT,
    DOWN_RIGHT,
    INWARD,
    LEFT,
    ORTHOGONALS,
    OUTWARD,
    RIGHT,
    UP,
    UP_LEFT,
    UP_RIGHT,
    Direction,
)
from playtable.rules.boards.graphs import Graph, Link, Links
from playtable.rules.boards.shapes import Cylinder, Floors, Grid, Hexagon, HexGrid
from playtable.rules.boards.text import draw_board
from playtable.rules.boards.topology import Cell, Cells, Line, Topology
from playtable.rules.boards.walls import Walls

__all__ = [
    "ABOVE",
    "ANTICLOCKWISE",
    "BELOW",
    "CLOCKWISE",
    "DIAGONALS",
    "DOWN",
    "DOWN_LEFT",
    "DOWN_RIGHT",
    "INWARD",
    "LEFT",
    "ORTHOGONALS",
    "OUTWARD",
    "RIGHT",
    "UP",
    "UP_LEFT",
    "UP_RIGHT",
    "Board",
    "Cell",
    "Cells",
    "Cylinder",
    "Direction",
    "Floors",
    "Graph",
    "Grid",
    "HexGrid",
    "Hexagon",
    "Line",
    "Link",
    "Links",
    "Topology",
    "Walls",
    "draw_board",
]
