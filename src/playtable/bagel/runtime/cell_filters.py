"""Ruling out most of a grid's cells at once, by where things lie."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from playtable.bagel.runtime.entities import Entity, Surface
from playtable.compiler.primitives import Bits, lowest_bit, without_lowest_bit


def sifted(group: list[Entity], sieve: Callable[[Surface], Bits]) -> Iterator[Entity]:
    """A group in its order. If it begins with all the cells of a grid, those are only the sieve's."""
    cells: Bits = 0
    rest = 0
    grid = group[0].parent if group else None
    surface = None if grid is None else grid.surface
    if grid is not None and surface is not None and surface.shape.every:
        # A grid's cells are made one after another, and a group is in the order of making.
        count = len(grid.children)
        if count <= len(group) and group[count - 1] is grid.children[-1]:
            cells, rest = sieve(surface) & surface.shape.every, count
    while cells or rest < len(group):
        place = lowest_bit(cells) if cells else rest
        rest += 0 if cells else 1
        cells = without_lowest_bit(cells)
        yield group[place]
