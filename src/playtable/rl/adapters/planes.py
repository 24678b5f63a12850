"""An observation as a stack of planes, which is how AlphaZero and its like take a board."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Final

import numpy as np
from numpy.typing import NDArray

from playtable.rl.observing import Observer
from playtable.rules.schema.features import Part, numbered

_SMALLEST_SIDE: Final = 3
_MOST_CONSTANT_PLANES: Final = 32


def plane_indexes(observer: Observer) -> NDArray[np.intp] | None:
    """Return for each (plane, y, x) its index in the observation, or None if the game has no board.

    The board's own planes come first. Each of the next numbers fills a plane, and any that are left over are
    packed into the last planes, whose spare cells have the index `observer.size`.
    """
    parts = list(observer.parts.values())
    grids = {part.name: list(_grids_of(part, observer)) for part in parts}
    sizes = [(part.stop - part.start, part.shape[at : at + 2]) for part in parts for at in grids[part.name]]
    if not sizes:
        return None
    _, sides = max(sizes)
    planes, small, large = [], list[int](), list[int]()
    for part in parts:
        indexes = np.arange(part.start, part.stop)
        if places := [at for at in grids[part.name] if part.shape[at : at + 2] == sides]:
            moved = np.moveaxis(indexes.reshape(part.shape), (places[0], places[0] + 1), (-2, -1))
            planes.append(moved.reshape(-1, *sides))
        else:
            (small if len(small) + len(indexes) <= _MOST_CONSTANT_PLANES else large).extend(indexes.tolist())
    constant = np.broadcast_to(np.array(small, np.intp)[:, None, None], (len(small), *sides))
    packed = np.array(large + [observer.size] * (-len(large) % math.prod(sides)), np.intp)
    return np.concatenate([*planes, constant, packed.reshape(-1, *sides)])


def _grids_of(part: Part, observer: Observer) -> Iterator[int]:
    """Yield each place in a part's shape at which a board's rows and columns begin."""
    at, shape = 0, part.shape
    has_fixed_cells = len(shape) == 3 and f"{part.name}.size" not in observer.parts
    for index, labels in enumerate(part.axes):
        first = at
        at += 1
        while at < len(shape) and math.prod(shape[first:at]) < len(labels):
            at += 1
        if at - first > 1:
            yield at - 2
        elif (
            part.axes[index : index + 2] == tuple(map(numbered, shape[first : first + 2]))
            and len(shape[first : first + 2]) == 2
            and min(shape[first : first + 2]) >= _SMALLEST_SIDE
            and (has_fixed_cells or 2 * (part.stop - part.start) > observer.size)
        ):
            yield first  # A list of lists, or a grid in JSON.
