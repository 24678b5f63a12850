"""Building the tables by which a topology finds cells from their names and coordinates."""

from __future__ import annotations

from collections.abc import Sequence

from playtable.compiler.primitives import Bits, bit
from playtable.errors import UsageError
from playtable.rules.boards.shifts import NOWHERE


def index_names(names: Sequence[str]) -> dict[str, int]:
    # Compiled code cannot change a string's case, so the table holds the other spellings.
    table: dict[str, int] = {}
    for index, name in enumerate(names):
        if not isinstance(name, str) or not name.strip() or not name.isprintable():
            raise UsageError(f"A cell cannot be named {name!r}. Give each a short, printable string.")
        for spelling in (name, name.lower(), name.upper()):
            if table.setdefault(spelling, index) != index:
                raise UsageError(f'Two cells are named "{name}". Names must differ by more than case.')
    return table


def slices_by(values: Sequence[int]) -> tuple[Bits, ...]:
    """For each value of one coordinate, the cells that have it."""
    slices = [0] * (max(values) + 1)
    for index, value in enumerate(values):
        slices[value] |= bit(index)
    return tuple(slices)


def index_points(points: Sequence[Sequence[int]], width: int, height: int, layers: int) -> tuple[int, ...]:
    """The cell at each point of the board's box, by layer, then row, then column."""
    table = [NOWHERE] * (width * height * layers)
    for index, (x, y, z) in enumerate(points):
        table[(z * height + y) * width + x] = index
    return tuple(table)
