"""The building's shape, and where its walls go."""

from __future__ import annotations

from typing import Final

from playtable.rules import ABOVE, BELOW, DOWN, LEFT, RIGHT, UP, Cell, Cells, Floors, Game, Walls

PLAN: Final = Floors(4, 4, 3)
"""A room's `z` is its floor, counted from 0. Rooms sort in room order: A1, A2 ... D4."""

NOWHERE: Final = PLAN.no_cells
FLOORS: Final = range(3)
TOP_FLOOR: Final = 2
ROOMS_PER_FLOOR: Final = 16
OUTER_ROOMS: Final = PLAN.column(0) | PLAN.column(-1) | PLAN.row(0) | PLAN.row(-1)
COMPASS: Final = (UP, RIGHT, DOWN, LEFT)
"""North, east, south, west: the order in which equally short routes are preferred."""

WALLS_PER_FLOOR: Final = 8
BEGINNER_WALLS: Final = tuple(
    (PLAN.named(f"{floor}:{wall[:2]}"), PLAN.named(f"{floor}:{wall[3:]}"))
    for floor, walls in (
        (1, "A1-B1 A2-A3 A4-B4 B2-B3 B4-C4 C1-C2 C2-D2 D3-D4"),
        (2, "A1-B1 A4-B4 B1-C1 B2-B3 B4-C4 C1-D1 C2-C3 C4-D4"),
        (3, "A2-A3 A2-B2 A3-B3 B3-C3 C1-C2 C2-C3 C2-D2 C4-D4"),
    )
    for wall in walls.split()
)


def only(room: Cell) -> Cells:
    return NOWHERE.plus(room)


def above_and_below(room: Cell) -> Cells:
    return only(room).shifted(ABOVE) | only(room).shifted(BELOW)


def row_and_column(room: Cell) -> Cells:
    """The six other rooms in line with this one on its floor."""
    return ((PLAN.row(room.y) | PLAN.column(room.x)) & PLAN.layer(room.z)).minus(room)


def put_up_beginner_walls(walls: Walls) -> None:
    for first, second in BEGINNER_WALLS:
        walls.add(first, second)


def put_up_random_walls(game: Game, walls: Walls, floor: int) -> None:
    rooms = PLAN.layer(floor)
    while True:
        edges = list(rooms.pairs())
        game.shuffle(edges)
        for first, second in edges[:WALLS_PER_FLOOR]:
            walls.add(first, second)
        if walls.is_connected(rooms):
            return
        for first, second in edges[:WALLS_PER_FLOOR]:
            walls.remove(first, second)
